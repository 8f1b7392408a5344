#include "host/results/results.h"

#include <ctype.h>
#include <sys/param.h>

#define CRC_DIGITS 8
#define HEX "0123456789abcdef"
/* The mark, the sweep, the slot, the sequence number and the record's type have no '='. */
#define BARE_WORDS 5
/* Each place that is tried is one more chance in 2^32 of a false match, so they are few. */
#define MOST_CUTS 96

bool has_frame_end(const char *text, size_t size)
{
	const char *end = text + size;

	for (const char *star = text; (star = memchr(star, '*', (size_t)(end - star))); star++) {
		const char *at = star + 1;

		while (at < end && at - star <= CRC_DIGITS + 1 && isxdigit((unsigned char)*at))
			at++;
		if (at - star == CRC_DIGITS + 1 && (star == text || star[-1] == ' '))
			return true;
	}
	return false;
}

void split_frame_start(struct split_frame *split, const char *line, const char *head)
{
	split->indent = (size_t)(head - line);
	split->first = split->length = strnlen(head, FRAME_MAX);
	memcpy(split->text, head, split->first);
}

/* The first piece ends by the end of the first word that is no field. */
static size_t latest_cut(const struct split_frame *split)
{
	size_t words = 0;
	bool is_field = false;

	for (size_t i = 0; i < split->first; i++) {
		is_field |= split->text[i] == '=';
		if (split->text[i] != ' ')
			continue;
		if (++words > BARE_WORDS && !is_field)
			return i;
		is_field = false;
	}
	return split->first;
}

static bool try_join(const struct split_frame *split, size_t cut, const char *tail,
		     struct frame *frame, char record[RECORD_MAX])
{
	size_t length = strnlen(tail, FRAME_MAX);
	char joined[sizeof(split->text) + FRAME_MAX];

	memcpy(joined, split->text, cut);
	memcpy(joined + cut, tail, length);
	return frame_parse(joined, cut + length, frame, record) > 0;
}

static bool try_tail(const struct split_frame *split, const char *tail, struct frame *frame,
		     char record[RECORD_MAX])
{
	size_t length = strlen(tail), last;

	if (!has_frame_end(tail, length) &&
	    (!length || length > CRC_DIGITS || strspn(tail, HEX) < length))
		return false;
	if (try_join(split, split->length, tail, frame, record))
		return true;
	last = latest_cut(split);
	for (size_t cut = last; cut > 0 && last - cut < MOST_CUTS; cut--)
		if (try_join(split, cut, tail, frame, record))
			return true;
	return false;
}

bool split_frame_mend(struct split_frame *split, const char *line, struct frame *frame,
		      char record[RECORD_MAX])
{
	const char *fragment = strstr(line, "ncfrag="), *piece = line;
	size_t length;

	/* The logger has put as much before this line as before the first, or else nothing. */
	if (fragment && strchr(fragment, ';'))
		piece = strchr(fragment, ';') + 1;
	else if (strlen(line) >= split->indent)
		piece += split->indent;
	if (try_tail(split, piece, frame, record) ||
	    (piece != line && try_tail(split, line, frame, record)))
		return true;
	length = MIN(strlen(piece), sizeof(split->text) - split->length);
	memcpy(split->text + split->length, piece, length);
	split->length += length;
	return false;
}
