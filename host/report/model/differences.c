/* How one variant of a sweep differs from another, for the parts outside the report. */
#include "host/report/model/private.h"
#include "lib/record.h"

static void add_all(struct strlist *lines, const char *label, const struct strlist *items)
{
	for (size_t i = 0; i < items->count; i++)
		xaddf(lines, "%s: %s%s", label, *items->items[i] == '-' ? "without " : "",
		      items->items[i] + (*items->items[i] == '-'));
}

static void add_build(struct strlist *lines, const struct study_variant both[2], const char *key)
{
	auto_free char *from = both[0].build ? record_dup(both[0].build, key) : NULL;
	auto_free char *to = both[1].build ? record_dup(both[1].build, key) : NULL;

	if (from && to && !streq(from, to))
		xaddf(lines, "%s: %s, in place of %s", key, to, from);
}

void variant_differences(const struct results *results, uint32_t from, uint32_t to,
			 struct strlist *lines)
{
	struct study_variant both[2];
	const struct study study = { .variants = both, .variant_count = 2 };
	struct changes changes;

	describe_variant(results, from, &both[0]);
	describe_variant(results, to, &both[1]);
	changes = changes_between(&study, 0, 1);
	if (changes.other_build)
		xadd(lines, "kernel: another build");
	add_build(lines, both, "compiler");
	add_build(lines, both, "flags");
	add_all(lines, "command line", &changes.cmdline);
	add_all(lines, "key", &changes.settings);
	add_all(lines, "config", &changes.config);
	changes_free(&changes);
	study_variant_free(&both[0]);
	study_variant_free(&both[1]);
}
