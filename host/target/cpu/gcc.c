/*
 * What "gcc -march=native -Q --help=target" prints, or the lines of it that grep kept:
 *
 *	-march=		ivybridge
 *	-mavx2		[disabled]
 */
#include "host/base/base.h"
#include "host/target/cpu/formats.h"

/* Other options differ from the feature's name only in '_', '.' and '-'. */
static const char *const other_names[][2] = {
	{ "bmi", "bmi1" },     { "pclmul", "pclmulqdq" }, { "rdrnd", "rdrand" },
	{ "sahf", "lahf_lm" }, { "prfchw", "prefetchw" }, { "3dnowa", "3dnowext" },
	{ "kl", "keylocker" }, { "apxf", "apx" },
};

static bool spelt_alike(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, "_.-");
		b += strspn(b, "_.-");
		if (*a != *b || !*a)
			return *a == *b;
	}
}

static enum feature feature_of(const char *option)
{
	for (size_t i = 0; i < ARRAY_SIZE(other_names); i++)
		if (streq(option, other_names[i][0]))
			return feature_find(other_names[i][1]);
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
		if (spelt_alike(option, feature_name(feature)))
			return feature;
	return FEATURE_NONE;
}

struct options {
	struct feature_set enabled, disabled;
	char march[32];
};

static void read_line(const char *line, struct options *options)
{
	const char *start = starts_with(line, "-m") ? line : strstr(line, " -m");
	char option[32], value[32];

	if (!start || sscanf(start, " -m%31s %31s", option, value) != 2)
		return;
	/* A later line lists the "valid arguments for -march= option". */
	if (streq(option, "arch=") && !options->march[0])
		memcpy(options->march, value, sizeof(value));
	else if (streq(value, "[enabled]"))
		feature_set_add(&options->enabled, feature_of(option));
	else if (streq(value, "[disabled]"))
		feature_set_add(&options->disabled, feature_of(option));
}

/* GCC gives a Pentium the name of its kind and then turns features off, so a name proves none. */
static void use_name(const struct options *options, struct cpu *cpu)
{
	const struct march *march = march_find(options->march);
	unsigned int level;

	cpu->partial = !cpu_level(cpu, &level);
	if (!march)
		return;
	snprintf(cpu->processor.model, sizeof(cpu->processor.model), "GCC's %s", march->name);
	if (cpu->partial || level != feature_set_level_met(march_features(march)) ||
	    !march_is_not_ruled_out(march, &cpu->processor))
		return;
	cpu->named = march;
	snprintf(cpu->processor.vendor, sizeof(cpu->processor.vendor), "%s", march_vendor(march));
}

int cpu_read_gcc(const char *path, const char *text, struct cpu *cpu)
{
	struct processor *processor = &cpu->processor;
	auto_free char *lines = xstrdup(text);
	struct options options = { 0 };
	bool has_v2;

	for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
		read_line(line, &options);
	if (!options.march[0] &&
	    feature_set_is_empty(feature_set_or(options.enabled, options.disabled)))
		return -ENOMSG;
	if (starts_with(options.march, "x86-64"))
		return fail(
			"%s shows the compiler's default and no CPU; run \"gcc -march=native -Q "
			"--help=target\"",
			path);
	if (!feature_set_is_empty(feature_set_and(options.enabled, options.disabled)))
		return fail("%s has an option both enabled and disabled; give one machine's output",
			    path);
	/* Every CPU with AVX or SSE4.2 has the rest of level 2. */
	has_v2 = feature_set_has(options.enabled, FEATURE_AVX) ||
		 feature_set_has(options.enabled, FEATURE_SSE4_2);
	processor->cores = 1;
	processor->has = processor->on_some = feature_set_minus(
		feature_set_or(options.enabled, feature_set_of_level(has_v2 ? 2 : 1)),
		options.disabled);
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
		if (!feature_set_has(feature_set_or(processor->has, options.disabled), feature))
			feature_set_add(&processor->unknown, feature);
	use_name(&options, cpu);
	return 0;
}
