#include "probes/payload/payload.h"
#include "probes/payload/private.h"

#include <strings.h>

#define BLANKS " \t"
#define FORM "write UNIT, then lower or higher, then a pattern, as in: MB/s higher rate ([0-9.]+)"

static const char *next_word(const char *text, char *word, size_t size)
{
	size_t length = strcspn(text, BLANKS);

	snprintf(word, size, "%.*s", length < size ? (int)length : 0, text);
	return text + length + strspn(text + length, BLANKS);
}

const char *payload_figure_parse(const char *value, struct payload_figure *figure)
{
	char better[8];
	const char *pattern = next_word(next_word(value, figure->unit, sizeof(figure->unit)),
					better, sizeof(better));

	figure->better = strcasecmp(better, "higher") == 0 ? BETTER_HIGHER : BETTER_LOWER;
	if (!figure->unit[0] || !*pattern ||
	    (figure->better == BETTER_LOWER && strcasecmp(better, "lower") != 0))
		return FORM;
	/* The host's C library and the target's would not read these alike. */
	for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
		if (strchr("dD123456789", at[1]))
			return "a POSIX extended pattern has no \\d and no \\1; write [0-9]";
	if (!expansion_fits(pattern))
		return "the pattern has over 2000 items once its repeats are spelt out, or over 20 "
		       "levels of parentheses; write * for a large count";
	if (regcomp(&figure->pattern, pattern, REG_EXTENDED))
		return "the pattern is no POSIX extended regular expression; check its brackets";
	if (figure->pattern.re_nsub)
		return NULL;
	regfree(&figure->pattern);
	return "put parentheses round the pattern's number, as in: rate ([0-9.]+)";
}

static void find_in_line(struct payload_figure *figure, const char *line)
{
	regmatch_t groups[2];

	if (regexec(&figure->pattern, line, ARRAY_SIZE(groups), groups, 0) || groups[1].rm_so < 0)
		return;
	figure->matched = true;
	snprintf(figure->text, sizeof(figure->text), "%.*s",
		 (int)(groups[1].rm_eo - groups[1].rm_so), line + groups[1].rm_so);
}

void payload_figures_find(struct payload_figure *figures, size_t count, FILE *output)
{
	auto_free char *line = NULL;
	size_t room = 0;

	for (size_t i = 0; i < count; i++)
		figures[i].matched = false;
	rewind(output);
	while (count && getline(&line, &room, output) > 0)
		for (char *rest = line, *part; (part = strsep(&rest, "\r\n"));)
			for (size_t i = 0; *part && i < count; i++)
				find_in_line(&figures[i], part);
}
