/* The keys of a profile-guided round: "profile", "autofdo" and "propeller" (docs/build.md). */
#include "host/base/base.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"
#include "probes/profile/profile.h"

/* The releases of Clang are those of the kernel's Documentation/dev-tools. */
struct method {
	const char *name, *symbol;
	unsigned long first_clang;
};

static const struct method autofdo_method = { "AutoFDO", "CONFIG_AUTOFDO_CLANG", 17 };
static const struct method propeller_method = { "Propeller", "CONFIG_PROPELLER_CLANG", 19 };

static int need_clang(struct build *build, const struct method *method)
{
	const char *version = build->toolchain.version;

	if (build->toolchain.clang &&
	    strtoul(strchr(version, ' '), NULL, 10) >= method->first_clang)
		return 0;
	return build_fail(build,
			  "%s needs Clang %lu or later, and the compiler is %s; install one with "
			  "its lld and llvm, and write \"compiler = clang\"",
			  method->name, method->first_clang, version);
}

static int turn_on(struct build *build, const struct method *method)
{
	if (!build_has_symbol(build, method->symbol))
		return build_fail(build, "this tree has no %s (%s); use Linux 6.13 or later",
				  method->name, method->symbol);
	build_add_option(build, "%s=y", method->symbol);
	/* ThinLTO names static functions by a hash that would else take in each build's folder. */
	if (method == &propeller_method)
		build_add_cflag(build, "-fdebug-compilation-dir=.");
	return 0;
}

/* Returns its absolute path in new memory, or refuses with NULL. */
static char *add_profile(struct build *build, const char *path)
{
	char *whole = is_file(path) ? build_add_file(build, path) : NULL;

	if (!is_file(path))
		build_fail(build,
			   "%s is no file; sweep a variant with \"profile = %s\", and give its "
			   "results to \"bootvet profile\"",
			   path, build->key);
	if (!whole || !strpbrk(whole, " \t\n:;&|<>()$#'\"`\\*?"))
		return whole;
	build_fail(build,
		   "the kernel's Makefile can't pass on the path %s; move the profile to one "
		   "without spaces or special characters",
		   whole);
	free(whole);
	return NULL;
}

static int choose_autofdo(struct build *build, const char *path)
{
	auto_free char *whole =
		need_clang(build, &autofdo_method) ? NULL : add_profile(build, path);

	if (!whole)
		return -EINVAL;
	build_add_argument(build, "CLANG_AUTOFDO_PROFILE=%s", whole);
	return 0;
}

static int prepare_autofdo(struct build *build, const char *path)
{
	(void)path;
	return turn_on(build, &autofdo_method);
}

static int choose_propeller(struct build *build, const char *prefix)
{
	static const char *const endings[] = { PROPELLER_FOR_COMPILER, PROPELLER_FOR_LINKER };
	auto_free char *folder = folder_of(prefix), *real = realpath(folder, NULL);
	auto_free char *whole = xasprintf("%s/%s", real ? real : folder, basename(prefix));

	if (need_clang(build, &propeller_method))
		return -EINVAL;
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		auto_free char *path = xasprintf("%s%s", whole, endings[i]);
		auto_free char *added = add_profile(build, path);

		if (!added)
			return -EINVAL;
	}
	build_add_argument(build, "CLANG_PROPELLER_PROFILE_PREFIX=%s", whole);
	return 0;
}

static int prepare_propeller(struct build *build, const char *prefix)
{
	(void)prefix;
	return turn_on(build, &propeller_method);
}

static const struct method *method_of(const char *name)
{
	return streq(name, "propeller") ? &propeller_method : &autofdo_method;
}

/* No refusal, since the kernel may be for another machine. */
static void warn_without_sampling(const struct build *build)
{
	struct branch_source sources[PMU_MAX];
	size_t count = branch_sources(machine_live(), sources);

	if (!count)
		warn("variant %s: this machine offers no branch sampling. Use \"bootvet run "
		     "--measure count\", or run the sweep on " BRANCH_SAMPLING_CPUS,
		     build->variant->name);
	while (count)
		cpu_list_free(&sources[--count].cpus);
}

static int choose_training(struct build *build, const char *name)
{
	if (streq(name, "none"))
		return 0;
	if (streq(name, "propeller") && *build->variant->keys.propeller)
		return build_fail(build,
				  "a kernel that is built with a Propeller profile has no map "
				  "of its blocks to make another; write \"propeller = none\"");
	if (!streq(name, "bolt") && need_clang(build, method_of(name)))
		return -EINVAL;
	warn_without_sampling(build);
	return 0;
}

static bool leaves_out_amd(const struct build *build)
{
	bool out = build->base_text && config_turns_off(build->base_text, "CONFIG_CPU_SUP_AMD");

	for (size_t i = 0; i < build->layer_count; i++)
		out |= strlist_has(&build->layers[i].options, "CONFIG_CPU_SUP_AMD=n");
	return out;
}

static int prepare_training(struct build *build, const char *name)
{
	if (streq(name, "none"))
		return 0;
	build_add_option(build, "CONFIG_KALLSYMS=y");
	if (!leaves_out_amd(build))
		build_add_option(build, "CONFIG_PERF_EVENTS_AMD_BRS=y");
	return streq(name, "bolt") ? 0 : turn_on(build, method_of(name));
}

static const struct ingredient training = { PROFILE_KEY, choose_training, prepare_training };
static const struct ingredient autofdo = { "autofdo", choose_autofdo, prepare_autofdo };
static const struct ingredient propeller = { "propeller", choose_propeller, prepare_propeller };
INGREDIENT_REGISTER(training);
INGREDIENT_REGISTER(autofdo);
INGREDIENT_REGISTER(propeller);
