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

void torn_start(struct torn *torn, const char *line, const char *head)
{
	torn->indent = (size_t)(head - line);
	torn->first = torn->length = strnlen(head, FRAME_MAX);
	memcpy(torn->text, head, torn->first);
}

/* The first piece ends by the end of the first word that is no field. */
static size_t latest_cut(const struct torn *torn)
{
	size_t words = 0;
	bool is_field = false;

	for (size_t i = 0; i < torn->first; i++) {
		is_field |= torn->text[i] == '=';
		if (torn->text[i] != ' ')
			continue;
		if (++words > BARE_WORDS && !is_field)
			return i;
		is_field = false;
	}
	return torn->first;
}

static bool try_join(const struct torn *torn, size_t cut, const char *tail, struct frame *frame,
		     char record[RECORD_MAX])
{
	size_t length = strnlen(tail, FRAME_MAX);
	char joined[sizeof(torn->text) + FRAME_MAX];

	memcpy(joined, torn->text, cut);
	memcpy(joined + cut, tail, length);
	return frame_parse(joined, cut + length, frame, record) > 0;
}

static bool try_tail(const struct torn *torn, const char *tail, struct frame *frame,
		     char record[RECORD_MAX])
{
	size_t length = strlen(tail), last;

	if (!has_frame_end(tail, length) &&
	    (!length || length > CRC_DIGITS || strspn(tail, HEX) < length))
		return false;
	if (try_join(torn, torn->length, tail, frame, record))
		return true;
	last = latest_cut(torn);
	for (size_t cut = last; cut > 0 && last - cut < MOST_CUTS; cut--)
		if (try_join(torn, cut, tail, frame, record))
			return true;
	return false;
}

bool torn_mend(struct torn *torn, const char *line, struct frame *frame, char record[RECORD_MAX])
{
	const char *fragment = strstr(line, "ncfrag="), *piece = line;
	size_t length;

	/* The logger has put as much before this line as before the first, or else nothing. */
	if (fragment && strchr(fragment, ';'))
		piece = strchr(fragment, ';') + 1;
	else if (strlen(line) >= torn->indent)
		piece += torn->indent;
	if (try_tail(torn, piece, frame, record) ||
	    (piece != line && try_tail(torn, line, frame, record)))
		return true;
	length = MIN(strlen(piece), sizeof(torn->text) - torn->length);
	memcpy(torn->text + torn->length, piece, length);
	torn->length += length;
	return false;
}
