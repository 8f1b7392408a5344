/* What the variants are: their sizes, and how each differs from the baseline. */
#include "host/base/base.h"
#include "host/report/model/private.h"
#include "host/report/sections/private.h"

#define MAX_ROWS 12
#define MAX_SYMBOLS 4

static void append_changes(char **text, const char *kind, const struct strlist *list, size_t limit)
{
	auto_free char *items = say_names(list, limit);

	if (list->count)
		xappend(text, "%s%s: %s", *text ? "; " : "", kind, items);
}

static char *say_changes(const struct section_context *context, uint32_t variant)
{
	const struct study *study = &context->comparison->study;
	CLEANUP(changes_free)
	struct changes changes = changes_between(study, study->baseline, variant);
	char *text = NULL;

	if (variant == study->baseline) {
		const char *cmdline = study->variants[variant].cmdline;

		return cmdline && *cmdline ? xasprintf("(the baseline) command line: %s", cmdline)
					   : xstrdup("(the baseline)");
	}
	/* A log has the settings only of the variants that booted. */
	if (!study->variants[variant].kernel_id != !study->variants[study->baseline].kernel_id)
		return xstrdup("not known");
	if (changes.other_build)
		xappend(&text, "another build");
	append_changes(&text, "command line", &changes.cmdline, 0);
	append_changes(&text, "settings", &changes.settings, 0);
	append_changes(&text, "config", &changes.config,
		       context->report->options.all ? 0 : MAX_SYMBOLS);
	if (!text)
		text = xstrdup(study->variants[variant].kernel_id ? "nothing" : "not known");
	append_changes(&text, "already set without the tune", &study->variants[variant].needless,
		       0);
	return text;
}

void section_variants(const struct section_context *context)
{
	static const struct column columns[] = { { "variant", false },
						 { "kernel", true },
						 { "modules", true },
						 { "differs in", false } };
	const struct study *study = &context->comparison->study;
	struct table table = TABLE_OF(columns);

	if (study->from_csv || (!context->all && study->variant_count > MAX_ROWS))
		return;
	for (uint32_t i = 0; i < study->variant_count; i++) {
		table_add(&table, TONE_PLAIN, study->variants[i].name);
		table_take(&table, TONE_PLAIN, say_bytes(study->variants[i].kernel_bytes));
		table_take(&table, TONE_PLAIN, say_bytes(study->variants[i].module_bytes));
		table_take(&table, TONE_PLAIN, say_changes(context, i));
	}
	page_heading(context->page, 2, "Variants");
	page_table(context->page, &table);
}
