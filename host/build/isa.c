#include "host/base/base.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"

#define BASELINE "x86-64"
#define RUST_CPU "-Ctarget-cpu="

bool isa_is_native(const struct build *build)
{
	const char *value = build->variant->keys.march;

	return strcasecmp(value, "native") == 0 || streq(value, "-march=native");
}

/* A name that the table lacks may be one that a newer compiler has. */
static char *compiler_name(const char *value)
{
	auto_free char *level = xasprintf(BASELINE "-%s", value);
	const struct march *march = march_find(value) ? march_find(value) : march_find(level);

	if (strcasecmp(value, "generic") == 0 || (march && streq(march->name, BASELINE "-v1")))
		return xstrdup(BASELINE);
	return xstrdup(march ? march->name : value);
}

static int choose_native(struct build *build)
{
	struct feature_text features;
	struct cpu host;

	build->march = toolchain_native(&build->toolchain);
	if (!build->march || cpu_open(NULL, &host))
		return build_fail(build,
				  "%s doesn't tell what -march=native stands for; give a name",
				  build->toolchain.cc);
	build_add_input(build, build->march);
	build_add_input(build, feature_set_format(host.processor.has, &features));
	return 0;
}

static int choose(struct build *build, const char *value)
{
	struct suggestion suggestion = { .word = value };
	auto_free char *flag = NULL;

	if (isa_is_native(build))
		return choose_native(build);
	build->march = compiler_name(value);
	flag = xasprintf("-march=%s", build->march);
	if (toolchain_accepts(&build->toolchain, flag))
		return 0;
	suggest(&suggestion, "native");
	for (const struct march *march = march_table; march->name; march++)
		suggest(&suggestion, march->name);
	return build_fail(build, "%s has no %s; %s", build->toolchain.version, flag,
			  march_find(build->march)
				  ? "name another compiler"
				  : suggestion_or(&suggestion, "\"bootvet cpu\" gives a name"));
}

/* Newer trees keep a symbol such as CONFIG_MATOM for 32-bit kernels alone. */
static bool add_if_known(struct build *build, const char *option)
{
	auto_free char *name = option ? option_symbol(option) : NULL;
	const struct kconfig_symbol *symbol =
		name ? kconfig_find(build_kconfig(build), name) : NULL;

	if (!symbol || strlist_has(&symbol->depends, "X86_32"))
		return false;
	build_add_option(build, "%s", option);
	return true;
}

static bool select_native(struct build *build)
{
	struct cpu host;
	bool amd = !cpu_open(NULL, &host) && streq(host.processor.vendor, "AuthenticAMD");

	return add_if_known(build, "CONFIG_X86_NATIVE_CPU=y") ||
	       add_if_known(build, amd ? "CONFIG_MNATIVE_AMD=y" : "CONFIG_MNATIVE_INTEL=y") ||
	       add_if_known(build, "CONFIG_MNATIVE=y");
}

/* Patch sets have had a symbol for each level, and then one number for them all. */
static bool select_named(struct build *build)
{
	const struct march *march = march_find(build->march);
	const char *option = march ? march->kconfig : NULL;
	auto_free char *older = NULL;

	add_if_known(build, "CONFIG_X86_NATIVE_CPU=n");
	if (!starts_with(build->march, BASELINE "-v"))
		return !streq(build->march, BASELINE) && add_if_known(build, option);
	older = xasprintf("CONFIG_GENERIC_CPU%s=y", build->march + strlen(BASELINE "-v"));
	if (add_if_known(build, older))
		return true;
	if (!add_if_known(build, option))
		return false;
	add_if_known(build, "CONFIG_GENERIC_CPU=y");
	return true;
}

/* The Makefile's own -Ctarget-feature turns off the vector registers, whatever the CPU. */
static void use_rust_flags(struct build *build, const char *name)
{
	auto_free char *flag = xasprintf("-march=%s", name);

	build_add_rustflag(build, RUST_CPU "%s", name);
	if (!starts_with(name, BASELINE))
		build_add_rustflag(build, "-Ztune-cpu=%s", name);
	/* Older releases of rustc don't know the feature, so it is named only where it must be. */
	if (toolchain_defines(&build->toolchain, flag, "__APX_F__"))
		build_add_rustflag(build, "-Ctarget-feature=-apxf");
	if (toolchain_defines(&build->toolchain, flag, "__TBM__"))
		build_add_rustflag(build, "-Ctarget-feature=-tbm");
}

static void use_flags(struct build *build, const char *name)
{
	/* The base config's own choice of CPU must not stay. */
	add_if_known(build, "CONFIG_GENERIC_CPU=y");
	add_if_known(build, "CONFIG_X86_64_VERSION=1");
	if (streq(name, BASELINE))
		return;
	use_rust_flags(build, name);
	build_add_cflag(build, "-march=%s", name);
	/* The Makefile's -mtune=generic would outrank the tuning that comes with a name. */
	if (!starts_with(name, BASELINE))
		build_add_cflag(build, "-mtune=%s", name);
	/* The kernel saves no vector registers, so these must have the last word. */
	build_add_cflag(build, "-mno-mmx");
	build_add_cflag(build, "-mno-sse");
	build_add_cflag(build, "-mno-avx");
}

static int prepare(struct build *build, const char *value)
{
	bool native = isa_is_native(build);
	auto_free char *flag = xasprintf("-march=%s", native ? "native" : build->march);

	(void)value;
	if (!(native ? select_native(build) : select_named(build)))
		use_flags(build, native ? "native" : build->march);
	/* objtool can't decode TBM before Linux 6.18. */
	if (toolchain_defines(&build->toolchain, flag, "__TBM__"))
		build_add_cflag(build, "-mno-tbm");
	/* The kernel doesn't save APX's registers. */
	if (!starts_with(build->march, BASELINE) &&
	    toolchain_accepts(&build->toolchain, "-mno-apxf"))
		build_add_cflag(build, "-mno-apxf");
	return 0;
}

static const struct ingredient march = { .key = "march", .choose = choose, .prepare = prepare };
INGREDIENT_REGISTER(march);

int isa_check_rust(struct build *build)
{
	auto_free char *flag = xasprintf(RUST_CPU "%s", build->march ? build->march : "");
	auto_strlist struct strlist words = { 0 };
	auto_free char *output = NULL;

	if (!strlist_has(&build->rustflags, flag) ||
	    !config_is_built_in(build->config, "CONFIG_RUST"))
		return 0;
	if (!tool_ask((const char *[]){ "rustc", "--print", "target-cpus", NULL }, &output))
		xsplit(&words, output, " \n");
	if (strlist_has(&words, build->march))
		return 0;
	return build_fail(build,
			  "the config has Rust, and rustc doesn't know the CPU %s; install a newer "
			  "one, or write \"options = RUST=n\" under [sweep]",
			  build->march);
}

static int confirm_no_vectors(struct build *build, const struct scan_result *scan)
{
	auto_free char *evidence = NULL;

	if (!scan->vector_leak.instructions)
		return 0;
	evidence = scan_evidence_text(&scan->vector_leak, "vector");
	if (!scan->vector_leak.module)
		return build_fail(build,
				  "vector code got into the kernel (%s), which would corrupt "
				  "programs; check the compiler and the patches",
				  evidence);
	build_caution(build, "vector code got into the module %s (%s)",
		      basename(scan->vector_leak.module), evidence);
	return 0;
}

static int confirm_features(struct build *build, struct feature_set needs)
{
	const struct march *named = march_find(build->march);
	struct feature_set allowed = named ? march_features(named) : needs;
	struct feature_text names;
	struct cpu host;

	if (isa_is_native(build) && !cpu_open(NULL, &host))
		allowed = host.processor.has;
	if (!feature_set_covers(allowed, needs))
		return build_fail(build,
				  "the kernel needs %s, which %s lacks; the tree or its patches "
				  "set a -march of their own",
				  feature_set_format(feature_set_minus(needs, allowed), &names),
				  build->march);
	/* Given BMI2, both compilers use it for most shifts by a variable. */
	if (feature_set_has(allowed, FEATURE_BMI2) && !feature_set_has(needs, FEATURE_BMI2))
		return build_fail(build,
				  "march %s did not take effect: the kernel's code has no BMI2; "
				  "check whether the tree sets a -march of its own",
				  build->march);
	if (feature_set_is_empty(needs) && !streq(build->march, BASELINE))
		build_caution(build, "with march %s the compiler used no instruction above x86-64",
			      build->march);
	return 0;
}

int isa_confirm(struct build *build, const char *kernel, const char *modules)
{
	const struct scan_request request = { kernel, .modules = build->march ? modules : NULL };
	auto_scan_result struct scan_result scan = { 0 };
	struct feature_set needs;
	struct feature_text names;
	int err;

	if (scan_run(&request, &scan))
		return build_fail(build, "what was built can't be scanned; see %s", build->log);
	if (scan.unknown) {
		build_caution(build, "its instructions are not confirmed: %s", scan.unknown);
		return 0;
	}
	needs = needs_without_hints(scan.kernel_needs);
	build_note(build, "the scan finds that it needs %s",
		   feature_set_is_empty(needs) ? "nothing above x86-64"
					       : feature_set_format(needs, &names));
	if (scan.objtool || scan.module_objtool)
		return build_fail(build, "objtool gave up on %s (%s); " OBJTOOL_FIX "; see %s",
				  scan.objtool ? "the kernel" : "a module",
				  scan.objtool ? scan.objtool : scan.module_objtool, build->log);
	err = confirm_no_vectors(build, &scan);
	return err || !build->march ? err : confirm_features(build, needs);
}
