#include "host/report/csv/private.h"
#include "lib/macro.h"
#include "lib/number.h"

#include <ctype.h>
#include <math.h>

#define MAX_LENGTH 400
#define DIGITS "0123456789"
/* Squares of squares of anything within these are finite, and not 0. */
#define LARGEST 1e60
#define SMALLEST 1e-60

static bool is_missing(const char *text)
{
	static const char *const words[] = { "",    "-",    "--",   "\xe2\x80\x93", "\xe2\x80\x94",
					     "?",   "na",   "n/a",  "n.a.",	    "#n/a",
					     "nan", "-nan", "null", "none",	    "\\n" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (strcasecmp(text, words[i]) == 0)
			return true;
	return false;
}

/* Spells the minus sign and the many spaces and apostrophes that group digits in ASCII. */
static void to_ascii(const char *text, char *out)
{
	static const char *const spellings[][2] = {
		{ "\xe2\x88\x92", "-" }, { "\xc2\xa0", " " },	  { "\xe2\x80\xaf", " " },
		{ "\xe2\x80\x89", " " }, { "\xe2\x80\x99", " " }, { "'", " " },
	};

	/* What makes a spreadsheet keep a number as text. */
	text += *text == '\'';
	while (*text) {
		size_t i = isdigit((unsigned char)*text) ? ARRAY_SIZE(spellings) : 0;

		while (i < ARRAY_SIZE(spellings) && !starts_with(text, spellings[i][0]))
			i++;
		if (i < ARRAY_SIZE(spellings)) {
			*out++ = spellings[i][1][0];
			text += strlen(spellings[i][0]);
		} else {
			*out++ = *text++;
		}
	}
	*out = '\0';
}

/* The end of the whole part, if its digits stand in groups such as 1,234,567; else NULL. */
static char *skip_groups(char *digits)
{
	size_t lead = strspn(digits, DIGITS);
	char *at = digits + lead, separator = *at;

	if (lead < 1 || lead > 3 || digits[0] == '0' || !separator || !strchr("., ", separator))
		return NULL;
	while (*at == separator && strspn(at + 1, DIGITS) == 3)
		at += 4;
	return at == digits + lead || *at == separator ? NULL : at;
}

static char other_mark(char mark)
{
	return mark == '.' ? ',' : '.';
}

/* Rewrites the digits in C's form, and says what their marks show. */
static struct figure normalise(char *digits)
{
	struct figure figure = { .kind = FIGURE_WHOLE };
	char *first = digits + strspn(digits, DIGITS), *end = skip_groups(digits);

	if (end == first + 4 && *first != ' ' && !*end) {
		figure = (struct figure){ .kind = FIGURE_OPEN, .mark = *first };
	} else if (end && tolower((unsigned char)*end) != 'e') {
		char separator = *first, *out = first;

		if (separator != ' ')
			figure = (struct figure){ .kind = FIGURE_CLEAR,
						  .mark = other_mark(separator) };
		for (const char *at = first; at < end; at++)
			if (*at != separator)
				*out++ = *at;
		first = memmove(out, end, strlen(end) + 1);
	}
	if (*first == '.' || *first == ',') {
		if (figure.kind == FIGURE_WHOLE)
			figure = (struct figure){ .kind = FIGURE_CLEAR, .mark = *first };
		*first = '.';
	}
	return figure;
}

/* [H:]M:SS[.F], as GNU time writes it, or MmS.Fs, as the shell's time does. */
static struct figure read_clock(const char *text)
{
	struct figure figure = { .kind = FIGURE_WHOLE, .clock = true }, invalid = { 0 };
	bool shell = strchr(text, 'm');
	char seconds[32];
	double last = 0;
	size_t length;

	for (int parts = 0; text[length = strspn(text, DIGITS)] == (shell ? 'm' : ':'); parts++) {
		if (!length || length > 6 || parts == (shell ? 1 : 2) ||
		    (parts && strtod(text, NULL) >= 60))
			return invalid;
		figure.value = 60 * (figure.value + strtod(text, NULL));
		text += length + 1;
	}
	length = strspn(text, DIGITS ".,");
	if (length >= sizeof(seconds) || !streq(text + length, shell ? "s" : "") ||
	    (!shell && strspn(text, DIGITS) != 2))
		return invalid;
	snprintf(seconds, sizeof(seconds), "%.*s", (int)length, text);
	text_replace(seconds, ",", ".");
	if (parse_double(seconds, &last) || last >= 60)
		return invalid;
	figure.value += last;
	return figure;
}

struct figure read_figure(const char *text)
{
	char plain[MAX_LENGTH + 1];
	struct figure figure;

	if (!isdigit((unsigned char)*text) && is_missing(text))
		return (struct figure){ .kind = FIGURE_MISSING };
	if (strlen(text) > MAX_LENGTH)
		return (struct figure){ .kind = FIGURE_INVALID };
	if (isdigit((unsigned char)*text) && strpbrk(text, ":m"))
		return read_clock(text);
	to_ascii(text, plain);
	figure = normalise(plain + (*plain == '-' || *plain == '+'));
	if (plain[strspn(plain, DIGITS "+-.eE")] || parse_double(plain, &figure.value) ||
	    fabs(figure.value) > LARGEST || (figure.value != 0 && fabs(figure.value) < SMALLEST))
		figure.kind = FIGURE_INVALID;
	return figure;
}
