#include "walkers/ipxe/cgi/request.h"

#include "lib/netboot.h"
#include "lib/number.h"

#include <ctype.h>

#define LONGEST_QUERY 512
#define USAGE "ask for " NETBOOT_CGI_NAME "?machine=NAME"

enum field {
	MACHINE,
	SLOT,
	FAILED,
	FIELDS
};

/* RFC 3986, 2.1. What is no escape, or stands for a NUL, stays; no valid value holds a '%'. */
static char *unescape(char *value)
{
	char *to = value;

	for (const char *from = value; *from; from++) {
		if (*from == '%' && isxdigit((unsigned char)from[1]) &&
		    isxdigit((unsigned char)from[2]) && !starts_with(from, "%00")) {
			*to++ = (char)strtoul((char[]){ from[1], from[2], '\0' }, NULL, 16);
			from += 2;
		} else {
			*to++ = *from;
		}
	}
	*to = '\0';
	return value;
}

static const char *split(char *query, const char *values[FIELDS])
{
	static const char *const keys[FIELDS] = { "machine", "slot", "failed" };

	while (query && *query) {
		char *value = strsep(&query, "&");
		const char *key = strsep(&value, "=");
		size_t field = 0;

		while (field < FIELDS && !streq(key, keys[field]))
			field++;
		if (field == FIELDS || !value)
			return "the query has an unknown key, or one with no value; " USAGE;
		if (values[field])
			return "the query has a key twice; " USAGE;
		values[field] = unescape(value);
	}
	return NULL;
}

const char *request_parse(const char *query, struct request *request)
{
	const char *values[FIELDS] = { 0 }, *problem;
	char copy[LONGEST_QUERY + 1];

	*request = (struct request){ .kind = REQUEST_NEXT };
	if (strlen(query) > LONGEST_QUERY)
		return "the query is too long; " USAGE;
	snprintf(copy, sizeof(copy), "%s", query);
	problem = split(copy, values);
	if (problem)
		return problem;
	if (!values[MACHINE])
		return "the query names no machine; " USAGE ", as " NETBOOT_ENTRY " does";
	if (!machine_name_is_valid(values[MACHINE]))
		return "a machine's name has " MACHINE_NAME_RULE;
	snprintf(request->machine, sizeof(request->machine), "%s", values[MACHINE]);
	if (!values[SLOT] && !values[FAILED])
		return NULL;

	if (!values[SLOT] || !values[FAILED])
		return "slot and failed go together; for the next slot, " USAGE;
	if (parse_u32(values[SLOT], &request->slot) || !request->slot)
		return "slot is a whole number from 1";
	if (streq(values[FAILED], NETBOOT_FAILED_FETCH))
		request->kind = REQUEST_FETCH_FAILED;
	else if (streq(values[FAILED], NETBOOT_FAILED_START))
		request->kind = REQUEST_START_FAILED;
	else
		return "failed is " NETBOOT_FAILED_FETCH " or " NETBOOT_FAILED_START;
	return NULL;
}
