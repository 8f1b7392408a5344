/* What this folder gives to the rest of host/report. */
#pragma once

#include "host/report/report.h"
#include "lib/strlist.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_VARIANTS 1000
#define MAX_METRICS 2000
#define MAX_VALUES 10000000
#define MAX_NAME 500

/*
 * direction.c
 *
 * Whether large values are good.
 */

/* "lower" for a unit or a name such as "ms", "higher" for one such as "MB/s", or else NULL. */
const char *direction_of(const char *text);

/*
 * file.c
 *
 * The text of a CSV file.
 */

/* Says what is wrong with a file that is no CSV, and warns of bytes that are not UTF-8. */
int csv_read_file(const char *path, char **text);

/*
 * figure.c
 *
 * A number as people write it: 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5 or 1.2345e3. A time
 * may be 1:19.74 or 1m19.74s, and is then in seconds.
 */

enum figure_kind {
	FIGURE_INVALID,
	FIGURE_MISSING, /* empty, NA and the like */
	FIGURE_WHOLE,	/* has no point and no comma */
	FIGURE_CLEAR,	/* shows what the decimal mark is */
	FIGURE_OPEN,	/* 1,234 or 1.234: a thousand times more if that is no decimal mark */
};

struct figure {
	enum figure_kind kind;
	double value;
	char mark;  /* the decimal mark that the value assumes */
	bool clock; /* it is written as a time */
};

struct figure read_figure(const char *text);

/*
 * rows.c
 *
 * The rows of a CSV, with their line numbers.
 */

struct row {
	const char **cells; /* without the spaces around them */
	size_t count;	    /* up to the last that holds something */
	unsigned int line;
};

/* Returns 0 to go on. */
typedef int (*row_handler)(const struct row *row, void *context);

/*
 * Hands over each row that isn't empty, and returns what stopped it. A space as the delimiter
 * stands for any run of blanks. If a quote is never closed, *open_quote gets its row's line.
 */
int each_row(const char *text, char delimiter, row_handler handler, void *context,
	     unsigned int *open_quote);

/* Empty past the row's end. */
static inline const char *cell_of(const struct row *row, size_t column)
{
	return column < row->count ? row->cells[column] : "";
}

/*
 * header.c
 *
 * Finds a CSV's delimiter and its header, by the names of the columns that the user asked for.
 */

#define NO_COLUMN SIZE_MAX

struct header {
	char delimiter;
	unsigned int line;
	struct strlist names;
};

/* Says which column is missing, and which there are. */
int header_find(const char *path, const char *text, const struct strlist *wanted,
		struct header *header);
/*
 * The column of that name, or "#3" for the third; NO_COLUMN if there is none. Case, and the spaces,
 * hyphens and underscores in a name, count only to tell two columns apart. *twin gets a later
 * column that fits as well, or NO_COLUMN.
 */
size_t header_column(const struct strlist *names, const char *name, size_t *twin);
/* Whether the row repeats the header, as it does where files were joined. */
bool header_is(const struct header *header, const struct row *row);

/*
 * What the parts of csv_import() share.
 */

struct column_use {
	const char *name;
	size_t column;
	size_t twin; /* another column of that name, which must hold the same */
};

/* A value whose mark may turn out to group thousands. */
struct open_figure {
	uint32_t metric;
	uint32_t run;
	char mark;
};

/* What one file's values have shown of its decimal mark. */
struct decimal_marks {
	bool point, comma, whole;
	struct open_figure *open;
	size_t open_count;
	char *example; /* the first open value */
	unsigned int example_line;
};

void decimal_marks_add(struct decimal_marks *marks, const struct figure *figure,
		       struct open_figure place, const char *text, unsigned int line);
/* Corrects the open values, or says that they are ambiguous. */
int decimal_marks_settle(const struct decimal_marks *marks, const char *path, char delimiter,
			 char decimal, struct study *study);

/* Rows that were not read, for one reason. */
struct skipped {
	size_t count;
	struct strlist lines; /* the first few */
};

struct importer {
	const struct csv_options *options;
	struct study *study;
	struct index boots;   /* by variant and label */
	double *boot_numbers; /* each boot's label as a number, or NAN */
	struct index tallies; /* by metric and variant: a place in rows */
	uint32_t *rows;	      /* how many each has had */
	size_t tally_count;
	struct index conditions; /* by metric and column: a place in condition_values */
	struct strlist condition_values;
	size_t values;			      /* of all files */
	bool lower_inferred, higher_inferred; /* from a unit or a name */
	struct index contents;		      /* see is_copy() */
	struct strlist paths;

	/* Of the file that is being read. */
	const char *path;
	size_t file;
	struct header header;
	struct column_use *uses; /* variant, value, then boot and the metric's, if given */
	size_t use_count;
	size_t unit, better, role, left_out; /* columns that are taken if they are there */
	size_t *guards;			     /* columns that must not change within a metric */
	size_t guard_count;
	struct strlist first_row; /* that has a value */
	struct decimal_marks marks;
	struct skipped empty, remarks, totals;
};

enum {
	USE_VARIANT,
	USE_VALUE,
	USE_BOOT
};

/* Whether an earlier file had the same text, which the study is warned of. Else notes this one. */
bool is_copy(struct index *contents, struct strlist *paths, const char *path, const char *text,
	     struct study *study);
/* NULL is the first variant. Says what is wrong. */
int choose_baseline(struct study *study, const char *name);
int import_row(const struct row *row, void *context);
void warn_of_like_names(struct study *study);
/* Puts the boots in the order of time, if the file tells it. */
void order_boots(const struct importer *importer);
