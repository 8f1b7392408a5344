/* Variants that leave the machine open to attacks on the CPU. Their kernels don't warn of that. */
#include "host/report/model/private.h"
#include "lib/cmdline.h"
#include "lib/record.h"

/* Documentation/admin-guide/kernel-parameters.txt, under "mitigations=". */
static const char switches[] =
	"mitigations=off nopti pti=off nospectre_v1 nospectre_v2 spectre_v2=off spectre_bhi=off "
	"spectre_v2_user=off nospec_store_bypass_disable spec_store_bypass_disable=off l1tf=off "
	"mds=off tsx_async_abort=off mmio_stale_data=off retbleed=off spec_rstack_overflow=off "
	"srbds=off gather_data_sampling=off reg_file_data_sampling=off tsa=off vmscape=off "
	"indirect_target_selection=off";

/* Of a repeated word, the last holds. */
static void find_switches(const char *cmdline, struct strlist *found)
{
	auto_strlist struct strlist words = { 0 }, known = { 0 };

	cmdline_words(cmdline ? cmdline : "", &words);
	xsplit(&known, words.count ? switches : "", " ");
	for (size_t i = 0; i < known.count; i++) {
		auto_free char *name = xstrdup(known.items[i]);
		char *wanted = name;
		const char *value = cmdline_value(&words, strsep(&wanted, "="));

		if (value && (!wanted || streq(value, wanted)))
			xadd(found, known.items[i]);
	}
}

/* The flaws that have such a state in the first of the variant's slots that names any. */
static void find_flaws(const struct results *results, uint32_t variant, const char *start,
		       struct strlist *names)
{
	for (size_t i = 0; i < results->slot_count; i++) {
		const struct strlist *records = &results->slots[i].records;

		if (results->slots[i].variant != variant || !find_record(records, "cpu"))
			continue;
		for (size_t j = 0; j < records->count; j++) {
			char state[RECORD_MAX], name[RECORD_MAX];

			if (record_is(records->items[j], "mitigation") &&
			    record_get(records->items[j], "state", state, sizeof(state)) &&
			    record_get(records->items[j], "name", name, sizeof(name)) &&
			    starts_with(state, start))
				xadd(names, name);
		}
		return;
	}
}

void add_exposure(const struct results *results, uint32_t index, struct study_variant *variant)
{
	auto_strlist struct strlist words = { 0 }, open = { 0 }, guarded = { 0 };
	auto_free char *flaws = NULL, *cause = NULL;

	find_switches(variant->cmdline, &words);
	find_flaws(results, index, "Vulnerable", &open);
	if (open.count && !words.count)
		find_flaws(results, results->plan.baseline, "Mitigation", &guarded);
	for (size_t i = 0; i < open.count; i++)
		if (words.count || strlist_has(&guarded, open.items[i]))
			xappend(&flaws, "%s%s", flaws ? ", " : "", open.items[i]);
	cause = xjoin(&words, " ");
	if (words.count)
		xaddf(&variant->cautions, "%s lowers security: it leaves the machine open to %s",
		      cause, flaws ? flaws : "attacks on the CPU, such as Spectre and Meltdown");
	else if (flaws)
		xaddf(&variant->cautions,
		      "it lowers security: it leaves the machine open to %s, and %s does not",
		      flaws, results->plan.variants[results->plan.baseline].name);
}
