#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/scan/private.h"
#include "host/target/target.h"

/* Lines of a config that "bootvet cpu" never advises, so the table of -march names lacks them. */
static const struct {
	const char *line;
	const char *march; /* NULL: whatever CPU built the kernel */
} other_lines[] = {
	{ "CONFIG_X86_NATIVE_CPU=y", NULL },	    { "CONFIG_MNATIVE=y", NULL },
	{ "CONFIG_MNATIVE_INTEL=y", NULL },	    { "CONFIG_MNATIVE_AMD=y", NULL },
	{ "CONFIG_GENERIC_CPU2=y", "x86-64-v2" },   { "CONFIG_GENERIC_CPU3=y", "x86-64-v3" },
	{ "CONFIG_GENERIC_CPU4=y", "x86-64-v4" },   { "CONFIG_X86_64_VERSION=1", "x86-64" },
	{ "CONFIG_X86_64_VERSION=4", "x86-64-v4" }, { "CONFIG_MICELAKE=y", "icelake-client" },
	{ "CONFIG_MINTEL_CPU_V2=y", "x86-64-v2" },  { "CONFIG_MAMD_CPU_V2=y", "x86-64-v2" },
	{ "CONFIG_MINTEL_CPU_V3=y", "x86-64-v3" },  { "CONFIG_MAMD_CPU_V3=y", "x86-64-v3" },
	{ "CONFIG_MINTEL_CPU_V4=y", "x86-64-v4" },  { "CONFIG_MAMD_CPU_V4=y", "x86-64-v4" },
	{ "CONFIG_GENERIC_CPU_V2=y", "x86-64-v2" }, { "CONFIG_GENERIC_CPU_V3=y", "x86-64-v3" },
	{ "CONFIG_GENERIC_CPU_V4=y", "x86-64-v4" },
};

/* The line's symbol, in new memory, if the config has that line; else NULL. */
static char *symbol_if_set(const char *config, const char *line)
{
	size_t length = strcspn(line, "=");
	auto_free char *symbol = xasprintf("%.*s", (int)length, line);
	auto_free char *value = config_value(config, symbol);

	return value && streq(value, line + length + 1) ? xstrdup(symbol) : NULL;
}

/* CONFIG_GENERIC_CPU declares nothing: it is also what KCFLAGS and most patches leave behind. */
static const struct march *find_march(const char *config, char **symbol)
{
	const struct march *generic = march_find("x86-64");

	for (size_t i = 0; i < ARRAY_SIZE(other_lines); i++) {
		*symbol = symbol_if_set(config, other_lines[i].line);
		if (*symbol)
			return other_lines[i].march ? march_find(other_lines[i].march) : NULL;
	}
	for (const struct march *march = march_table; march->name; march++) {
		*symbol = march->kconfig && march != generic ? symbol_if_set(config, march->kconfig)
							     : NULL;
		if (*symbol)
			return march;
	}
	return generic;
}

static char *compare(const struct scan_declared *declared, struct feature_set allowed,
		     struct feature_set needs)
{
	struct feature_set beyond = feature_set_minus(needs, allowed);
	struct feature_text text;

	if (!feature_set_is_empty(beyond) && !declared->symbol)
		return xasprintf(
			"the config asks for no more than x86-64-v1, but the code needs %s",
			feature_set_format(beyond, &text));
	if (!feature_set_is_empty(beyond))
		return xasprintf("%s means x86-64-v%u, but the code needs %s", declared->symbol,
				 declared->level, feature_set_format(beyond, &text));
	/* Level 2 may leave no trace in a kernel, but BMI2 always does. */
	if (feature_set_has(allowed, FEATURE_BMI2) && !feature_set_has(needs, FEATURE_BMI2))
		return xasprintf("%s means x86-64-v%u, but the code was not compiled for it",
				 declared->symbol, declared->level);
	return NULL;
}

struct scan_declared declared_read(const char *config, const struct feature_set *needs)
{
	struct scan_declared declared = { 0 };
	const struct march *march = find_march(config, &declared.symbol);

	if (march && declared.symbol) {
		declared.allows = march_features(march);
		declared.level = feature_set_level_met(declared.allows);
	}
	if (march && needs)
		declared.disagreement = compare(&declared, march_features(march), *needs);
	return declared;
}
