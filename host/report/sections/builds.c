/* How the variants that bootvet built were built, and what to beware of in them. */
#include "host/base/base.h"
#include "host/report/sections/private.h"
#include "lib/record.h"

char *say_build(const char *record)
{
	static const char *const texts[] = { "compiler", "flags", "march", "revision", "config" };
	static const char *const sizes[] = { "text", "image", "modules" };
	char value[RECORD_MAX], *text = NULL;

	for (size_t i = 0; record && i < ARRAY_SIZE(texts); i++)
		if (record_get(record, texts[i], value, sizeof(value)) && *value)
			xappend(&text, "%s%s: %s", text ? "; " : "", texts[i], value);
	for (size_t i = 0; record && i < ARRAY_SIZE(sizes); i++) {
		auto_free char *size = NULL;
		double bytes = 0;

		if (!record_get_double(record, sizes[i], &bytes))
			continue;
		size = say_bytes(bytes);
		xappend(&text, "%s%s: %s", text ? "; " : "", sizes[i], size);
	}
	return text;
}

struct mention {
	const char *variant, *text;
};

struct mentions {
	struct mention *items;
	size_t count;
};

static void mention_once(struct mentions *mentions, struct index *seen, struct mention mention)
{
	auto_free char *key = xasprintf("%s\n%s", mention.variant, mention.text);

	if (index_find(seen, key) == NOWHERE)
		*APPEND(mentions->items, mentions->count) = mention;
	index_add(seen, key, 0);
}

/* Of the context's comparison; with none, of all. With several machines they stand only there. */
static struct mentions gather(const struct section_context *context, bool cautions)
{
	const struct report *report = context->report;
	const struct comparison *first =
		context->comparison ? context->comparison : report->comparisons;
	size_t count = context->comparison ? !has_many_machines(report) : report->comparison_count;
	struct mentions mentions = { 0 };
	struct index seen = { 0 };

	for (size_t i = 0; i < count; i++) {
		for (uint32_t j = 0; j < first[i].study.variant_count; j++) {
			const struct study_variant *variant = &first[i].study.variants[j];

			if (!cautions && variant->build)
				mention_once(&mentions, &seen,
					     (struct mention){ variant->name, variant->build });
			for (size_t k = 0; cautions && k < variant->cautions.count; k++)
				mention_once(&mentions, &seen,
					     (struct mention){ variant->name,
							       variant->cautions.items[k] });
		}
	}
	index_free(&seen);
	return mentions;
}

void answer_cautions(const struct section_context *context)
{
	struct mentions cautions = gather(context, true);

	for (size_t i = 0; i < cautions.count; i++)
		page_item(context->page, TONE_CAUTION, "caution", "%s: %s",
			  cautions.items[i].variant, cautions.items[i].text);
	free(cautions.items);
}

void section_builds(const struct section_context *context)
{
	static const struct column columns[] = { { "variant", false }, { "build", false } };
	struct mentions builds = gather(context, false);
	struct table table = TABLE_OF(columns);

	for (size_t i = 0; i < builds.count; i++) {
		table_add(&table, TONE_PLAIN, builds.items[i].variant);
		table_take(&table, TONE_PLAIN, say_build(builds.items[i].text));
	}
	if (builds.count)
		page_heading(context->page, 2, "Builds");
	page_table(context->page, &table);
	free(builds.items);
}
