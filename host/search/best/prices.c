#include "host/search/best/private.h"

#include <fnmatch.h>

#define MOST_NAMED 12

/* Documentation/admin-guide/kernel-parameters.txt, and the sysctls of the same kind. */
static bool lowers_security(const char *word)
{
	static const char patterns[] =
		"mitigations=off nopti pti=off nospectre_v[12] spectre_v2*=off spectre_bhi=off "
		"nospec_store_bypass_disable spec_store_bypass_disable=off "
		"spec_rstack_overflow=off retbleed=off mds=off l1tf=off tsx_async_abort=off "
		"mmio_stale_data=off srbds=off gather_data_sampling=off reg_file_data_sampling=off "
		"indirect_target_selection=off tsa=off vmscape=off nokaslr norandmaps nosmap "
		"nosmep noexec=off ibt=off cfi=off rodata=off init_on_alloc=0 init_on_free=0 "
		"hardened_usercopy=off randomize_kstack_offset=off randomize_kstack_offset=0 "
		"page_alloc.shuffle=0 selinux=0 apparmor=0 enforcing=0 audit=0 iommu=off iommu=pt "
		"iommu.passthrough=1 iommu.strict=0 intel_iommu=off amd_iommu=off vsyscall=emulate "
		"tune.sysctl.kernel.randomize_va_space=[01] tune.sysctl.net.core.bpf_jit_harden=0";
	auto_strlist struct strlist list = { 0 };

	xsplit(&list, patterns, " ");
	for (size_t i = 0; i < list.count; i++)
		if (!fnmatch(list.items[i], word, 0))
			return true;
	return false;
}

static void price_item(const struct sweep_section *factor, const char *key, const char *item,
		       const struct study_variant *winner, struct strlist *prices)
{
	auto_free char *option = streq(key, "options") ? option_parse(item) : NULL;
	auto_free char *name = short_name(item);
	auto_free char *caution = xasprintf("the fragment %s lowers security", name);

	if (streq(key, "cmdline") && lowers_security(item))
		xaddf(prices, "%s lowers security with %s", factor->name, item);
	if (option && streq(strchr(option, '='), "=n"))
		xaddf(prices, "%s turns off %.*s", factor->name, (int)strcspn(option, "="), option);
	for (size_t i = 0; i < winner->cautions.count; i++)
		if (starts_with(winner->cautions.items[i], caution))
			xaddf(prices, "%s: %s", factor->name, winner->cautions.items[i]);
}

static void price_factor(const struct sweep_section *factor, const struct study_variant *winner,
			 struct strlist *prices)
{
	for (const struct sweep_value *value = factor->values;
	     value < factor->values + factor->count; value++) {
		auto_free char *whole = xasprintf("%s=%s", value->key, value->value);
		auto_strlist struct strlist items = { 0 };

		if (!value_items(value->key, value->value, &items) && lowers_security(whole))
			xaddf(prices, "%s lowers security with %s", factor->name, whole);
		for (size_t i = 0; i < items.count; i++)
			price_item(factor, value->key, items.items[i], winner, prices);
	}
}

static bool has_on(const struct strlist *config, const char *line)
{
	auto_free char *built_in = xasprintf("%.*s=y", (int)strcspn(line, "="), line);
	auto_free char *module = xasprintf("%.*s=m", (int)strcspn(line, "="), line);

	return strlist_has(config, built_in) || strlist_has(config, module);
}

void find_prices(const struct sweep *sweep, uint64_t mix, const struct study_variant *baseline,
		 const struct study_variant *winner, struct strlist *prices)
{
	auto_free char *names = NULL;
	size_t lost = 0;

	for (uint32_t i = 0; i < sweep->factor_count; i++)
		if (mix & FACTOR_BIT(i))
			price_factor(&sweep->factors[i], winner, prices);
	for (size_t i = 0; i < baseline->config.count && winner->has_config; i++) {
		const char *line = baseline->config.items[i];

		if (has_on(&baseline->config, line) && !has_on(&winner->config, line) &&
		    ++lost <= MOST_NAMED)
			xappend(&names, " %.*s", (int)strcspn(line, "="), line);
	}
	if (lost)
		xaddf(prices, "the winner lacks %zu of the baseline's options:%s%s", lost, names,
		      lost > MOST_NAMED ? " ..." : "");
}
