#include "host/base/base.h"
#include "host/report/csv/private.h"

#include <sys/stat.h>

static bool is_used(const struct importer *importer, size_t column)
{
	for (size_t i = 0; i < importer->use_count; i++)
		if (importer->uses[i].column == column || importer->uses[i].twin == column)
			return true;
	return false;
}

static size_t spare_column(const struct importer *importer, const char *name)
{
	size_t twin, column = header_column(&importer->header.names, name, &twin);

	return column == NO_COLUMN || is_used(importer, column) ? NO_COLUMN : column;
}

static int find_columns(struct importer *importer, const struct strlist *wanted)
{
	static const char *const guards[] = { "host",	 "hostname", "machine",	   "sweep", "jobs",
					      "threads", "work",     "accounting", "unit" };

	for (size_t i = 0; i < wanted->count; i++) {
		struct column_use use = { .name = wanted->items[i] };

		use.column = header_column(&importer->header.names, use.name, &use.twin);
		if (is_used(importer, use.column))
			return fail("%s: column \"%s\" is given for two things", importer->path,
				    use.name);
		*APPEND(importer->uses, importer->use_count) = use;
	}
	importer->unit = spare_column(importer, "unit");
	importer->better = spare_column(importer, "better");
	importer->role = spare_column(importer, "role");
	importer->left_out = spare_column(importer, "left_out");
	for (size_t i = 0; i < ARRAY_SIZE(guards); i++)
		if (spare_column(importer, guards[i]) != NO_COLUMN)
			*APPEND(importer->guards, importer->guard_count) =
				spare_column(importer, guards[i]);
	return 0;
}

static void note_skipped(struct importer *importer, struct skipped *skipped, const char *why)
{
	auto_free char *lines = xjoin(&skipped->lines, ", ");
	const char *plural = skipped->count == 1 ? "" : "s";

	if (skipped->count)
		xaddf(&importer->study->warnings, "left out %zu row%s of %s %s (line%s %s%s)",
		      skipped->count, plural, importer->path, why, plural, lines,
		      skipped->count > skipped->lines.count ? " and more" : "");
	strlist_free(&skipped->lines);
	skipped->count = 0;
}

static void end_file(struct importer *importer)
{
	note_skipped(importer, &importer->empty, "with no value");
	note_skipped(importer, &importer->remarks, "with only a remark");
	note_skipped(importer, &importer->totals, "with a total, a mean, a stdev or the like");
	strlist_free(&importer->header.names);
	strlist_free(&importer->first_row);
	free(importer->marks.open);
	free(importer->marks.example);
	importer->marks = (struct decimal_marks){ 0 };
	importer->use_count = importer->guard_count = 0;
	importer->file++;
}

bool is_copy(struct index *contents, struct strlist *paths, const char *path, const char *text,
	     struct study *study)
{
	struct fingerprint fingerprint = { 0 };
	auto_free char *key = NULL;
	uint32_t place;

	fingerprint_add_text(&fingerprint, text);
	key = fingerprint_text(&fingerprint);
	place = index_find(contents, key);
	if (place < paths->count) {
		xaddf(&study->warnings, "left out %s, which holds the same as %s", path,
		      paths->items[place]);
		return true;
	}
	index_add(contents, key, paths->count);
	xadd(paths, path);
	return false;
}

static int read_one(struct importer *importer, const struct strlist *wanted)
{
	auto_free char *text = NULL;
	unsigned int open_quote = 0;
	int err;

	if (csv_read_file(importer->path, &text))
		return -EINVAL;
	if (is_copy(&importer->contents, &importer->paths, importer->path, text, importer->study))
		return 0;
	if (header_find(importer->path, text, wanted, &importer->header) ||
	    find_columns(importer, wanted))
		return -EINVAL;
	err = each_row(text, importer->header.delimiter, import_row, importer, &open_quote);
	message_place(NULL, 0);
	if (err)
		return err;
	if (open_quote)
		return fail("%s:%u: a quote opens here and never closes", importer->path,
			    open_quote);
	return decimal_marks_settle(&importer->marks, importer->path, importer->header.delimiter,
				    importer->options->decimal, importer->study);
}

static bool is_repeat(const struct strlist *paths, size_t index)
{
	struct stat own, other;

	for (size_t i = 0; i < index && stat(paths->items[index], &own) == 0; i++)
		if (stat(paths->items[i], &other) == 0 && own.st_dev == other.st_dev &&
		    own.st_ino == other.st_ino)
			return true;
	return false;
}

int choose_baseline(struct study *study, const char *name)
{
	struct suggestion suggestion = { .word = name };

	study->baseline = name ? index_find(&study->variant_index, name) : 0;
	if (study->baseline != NOWHERE)
		return 0;
	for (uint32_t i = 0; i < study->variant_count; i++)
		suggest(&suggestion, study->variants[i].name);
	return fail("--baseline: there is no variant \"%s\"; %s", name,
		    suggestion_or(&suggestion, "a report without --baseline lists them"));
}

static void note_assumptions(const struct importer *importer)
{
	struct study *study = importer->study;

	if (!importer->options->boot)
		xadd(&study->notes,
		     "Each row is taken as an independent sample, as if it had a boot of its own. "
		     "If rows share a boot, the intervals are too narrow and verdicts come too "
		     "easily: name the column that tells boots apart with --boot.");
	if (importer->lower_inferred)
		xadd(&study->notes, "Lower is taken as better for a time or a cost; --better "
				    "higher says otherwise.");
	if (importer->higher_inferred)
		xadd(&study->notes,
		     "Higher is taken as better for a rate; --better lower says otherwise.");
}

static int read_all(struct importer *importer, const struct strlist *paths)
{
	const struct csv_options *options = importer->options;
	auto_strlist struct strlist wanted = { 0 };
	int err = 0;

	xadd(&wanted, options->variant);
	xadd(&wanted, options->value);
	if (options->boot)
		xadd(&wanted, options->boot);
	for (size_t i = 0; i < options->metrics.count; i++)
		xadd(&wanted, options->metrics.items[i]);
	for (size_t i = 0; i < paths->count && !err; i++) {
		if (is_repeat(paths, i))
			continue;
		importer->path = paths->items[i];
		xappend(&importer->study->title, "%s%s", i ? ", " : "", basename(importer->path));
		err = read_one(importer, &wanted);
		end_file(importer);
	}
	if (!err && !importer->study->boot_count)
		return fail("%s has no row with a value in column \"%s\"", importer->path,
			    options->value);
	return err;
}

int csv_import(const struct strlist *paths, const struct csv_options *options, struct study *study)
{
	struct importer importer = { .options = options, .study = study };
	int err;

	*study = (struct study){ .from_csv = true,
				 .margin = DEFAULT_MARGIN,
				 .drift_limit = DEFAULT_DRIFT_LIMIT };
	err = read_all(&importer, paths);
	if (!err)
		err = choose_baseline(study, options->baseline);
	if (!err) {
		xadd(&study->sweeps, study->title);
		note_assumptions(&importer);
		warn_of_like_names(study);
		order_boots(&importer);
	}
	index_free(&importer.contents);
	strlist_free(&importer.paths);
	index_free(&importer.boots);
	index_free(&importer.tallies);
	index_free(&importer.conditions);
	strlist_free(&importer.condition_values);
	free(importer.boot_numbers);
	free(importer.rows);
	free(importer.uses);
	free(importer.guards);
	return err;
}
