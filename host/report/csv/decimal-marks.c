/* Is 1,234 a little over one, or over a thousand? The rest of the column tells, or the user. */
#include "host/base/base.h"
#include "host/report/csv/private.h"

#include <math.h>

void decimal_marks_add(struct decimal_marks *marks, const struct figure *figure,
		       struct open_figure place, const char *text, unsigned int line)
{
	marks->whole |= figure->kind == FIGURE_WHOLE;
	marks->point |= figure->kind == FIGURE_CLEAR && figure->mark == '.';
	marks->comma |= figure->kind == FIGURE_CLEAR && figure->mark == ',';
	if (figure->kind != FIGURE_OPEN)
		return;
	place.mark = figure->mark;
	*APPEND(marks->open, marks->open_count) = place;
	if (!marks->example) {
		marks->example = xstrdup(text);
		marks->example_line = line;
	}
}

/* The decimal mark, or 0. */
static char guess(const struct decimal_marks *marks, char delimiter)
{
	char mark = marks->open[0].mark;

	if (marks->point != marks->comma)
		return marks->point ? '.' : ',';
	if (marks->point)
		return 0;
	for (size_t i = 0; i < marks->open_count; i++)
		if (marks->open[i].mark != mark)
			return 0;
	/* Where every value has three digits after its mark, no change depends on the guess. */
	if (delimiter == ';' ? marks->whole : mark != '.')
		return 0;
	return mark;
}

int decimal_marks_settle(const struct decimal_marks *marks, const char *path, char delimiter,
			 char decimal, struct study *study)
{
	if (!marks->open_count)
		return 0;
	if (!decimal) {
		decimal = guess(marks, delimiter);
		if (decimal && delimiter == ';' && !marks->point && !marks->comma)
			xaddf(&study->notes,
			      "Values such as %s are read as having three decimals; --decimal says "
			      "otherwise.",
			      marks->example);
	}
	if (!decimal)
		return fail("%s:%u: \"%s\" is ambiguous: its mark may start the decimals or group "
			    "thousands; give --decimal point or --decimal comma",
			    path, marks->example_line, marks->example);
	for (size_t i = 0; i < marks->open_count; i++) {
		double *value =
			&study->metrics[marks->open[i].metric].runs[marks->open[i].run].value;

		if (marks->open[i].mark != decimal)
			*value = round(*value * 1000);
	}
	return 0;
}
