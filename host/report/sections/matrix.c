/* Machine by variant, for boot, ISA and idle. Machines that are alike share a row. */
#include "host/base/base.h"
#include "host/report/page/private.h"
#include "host/report/sections/private.h"

#include <sys/param.h>

/* More variants go on in another table. */
#define MAX_COLUMNS 5
#define MAX_ROWS 20

static const struct matrix {
	const char *title, *legend;
	struct cell_words (*say)(const struct fleet_cell *cell);
} matrices[] = {
	{ "Boot", "Each variant's worst status, and how many of its slots had it.", say_boot_cell },
	{ "ISA", "Whether the CPU has the instructions that the kernel needs.", say_isa_cell },
	{ "Idle", "The worst verdict of the idle check, and the deepest MWAIT hint.",
	  say_idle_cell },
};

/* Returns whether any cell says anything. */
static bool group_rows(const struct fleet *fleet, const struct matrix *matrix,
		       struct verdict_tally *rows)
{
	bool any = false;

	for (size_t i = 0; i < fleet->count; i++) {
		auto_free char *key = NULL;
		enum tone worst = TONE_GOOD;

		for (size_t j = 0; j < fleet->variants.count; j++) {
			struct cell_words words = matrix->say(&fleet->machines[i].cells[j]);

			xappend(&key, "%s\n", words.text ? words.text : "");
			any |= words.text != NULL;
			if (worst != TONE_BAD &&
			    (words.tone == TONE_BAD || words.tone == TONE_CAUTION))
				worst = words.tone;
			free(words.text);
		}
		tally_add(rows, &fleet->machines[i], key, worst, NULL);
	}
	return any;
}

/* Failures first, then by how many machines they stand for. */
static int compare_rows(const void *left, const void *right)
{
	static const int ranks[] = { [TONE_BAD] = 0, [TONE_CAUTION] = 1, [TONE_GOOD] = 2 };
	const struct tally_group *a = left, *b = right;

	if (a->tone != b->tone)
		return ranks[a->tone] - ranks[b->tone];
	if (a->machines.count != b->machines.count)
		return a->machines.count > b->machines.count ? -1 : 1;
	return a->first < b->first ? -1 : 1;
}

static void put_columns(const struct section_context *context, const struct matrix *matrix,
			const struct verdict_tally *rows, size_t shown, size_t first)
{
	const struct strlist *variants = &context->report->fleet.variants;
	const size_t end = MIN(variants->count, first + MAX_COLUMNS);
	struct column columns[1 + MAX_COLUMNS] = { { "machine", false } };
	struct table table = { .columns = columns, .column_count = 1 + end - first };
	auto_strlist struct strlist titles = { 0 };

	for (size_t i = first; i < end; i++) {
		auto_free char *title = printable(variants->items[i]);

		xadd(&titles, title);
		columns[1 + i - first].title = titles.items[i - first];
	}
	for (size_t row = 0; row < shown; row++) {
		table_take(&table, TONE_PLAIN, say_machines(context, &rows->groups[row]));
		for (size_t i = first; i < end; i++) {
			struct cell_words words = matrix->say(&rows->groups[row].first->cells[i]);

			table_add(&table, words.tone, words.text ? words.text : "-");
			free(words.text);
		}
	}
	page_table(context->page, &table);
}

static void put_matrix(const struct section_context *context, const struct matrix *matrix)
{
	const struct fleet *fleet = &context->report->fleet;
	auto_tally struct verdict_tally rows = { 0 };
	size_t shown, hidden = 0;

	if (!group_rows(fleet, matrix, &rows))
		return;
	qsort(rows.groups, rows.count, sizeof(*rows.groups), compare_rows);
	shown = context->all ? rows.count : MIN(rows.count, MAX_ROWS);
	page_heading(context->page, 2, "%s", matrix->title);
	page_paragraph(context->page, "%s", matrix->legend);
	for (size_t first = 0; first < fleet->variants.count; first += MAX_COLUMNS)
		put_columns(context, matrix, &rows, shown, first);
	for (size_t i = shown; i < rows.count; i++)
		hidden += rows.groups[i].machines.count;
	if (hidden)
		page_paragraph(context->page, "--all shows %zu more machine%s.", hidden,
			       PLURAL(hidden));
}

void section_matrices(const struct section_context *context)
{
	for (size_t i = 0; i < ARRAY_SIZE(matrices); i++)
		put_matrix(context, &matrices[i]);
}
