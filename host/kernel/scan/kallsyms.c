/*
 * scripts/kallsyms.c in the kernel's source writes these arrays into .rodata, each aligned:
 *
 *	count, names, markers, [sequences], token table, token index
 *
 * and the addresses (offsets, then their base) before them all or, since Linux 6.4, after.
 * Nothing points to them, so the search starts from the tokens for the ten digits.
 */
#include "host/kernel/scan/private.h"

#include <sys/param.h>

#define TOKENS 256
#define TOKEN_INDEX_SIZE (TOKENS * sizeof(uint16_t))
#define NAMES_A_MARKER 256
#define FEWEST_SYMBOLS 256
#define LONGEST_NAME 512
/* No kernel's names take more, and no honest .rodata has more places that look like a start. */
#define SEARCH_SPAN (32 * MIB)
#define MOST_STEPS (64 * MIB)
#define MOST_TOKEN_TABLES 16

static const char digit_tokens[] = "0\0001\0002\0003\0004\0005\0006\0007\0008\0009";

struct tables {
	struct bytes rodata;
	const char *tokens[TOKENS];
	size_t token_table, token_index, count_at, names; /* offsets in rodata */
	size_t count;
	size_t steps;
};

enum encoding {
	UP_FROM_BASE,
	DOWN_FROM_BASE, /* CONFIG_KALLSYMS_ABSOLUTE_PERCPU: -1 is the base, -2 the next byte */
	FROM_OWN_PLACE, /* since Linux 7.0, which has no base */
};

struct addresses {
	size_t offsets;
	uint64_t base; /* or the address of the offsets */
	enum encoding encoding;
};

static size_t align(size_t offset, size_t unit)
{
	return (offset + unit - 1) / unit * unit;
}

static size_t skip_token(struct bytes rodata, size_t at)
{
	for (size_t i = 0; i < LONGEST_NAME && bytes_number(rodata, at, 1); i++)
		at++;
	return at + 1;
}

static bool index_fits(struct tables *tables, size_t digits, size_t index)
{
	struct bytes rodata = tables->rodata;
	size_t at = digits - bytes_number(rodata, index + '0' * sizeof(uint16_t), 2);

	tables->token_table = at;
	tables->token_index = index;
	for (size_t i = 0; i < TOKENS; i++) {
		if (at >= rodata.size ||
		    at != tables->token_table + bytes_number(rodata, index + 2 * i, 2))
			return false;
		tables->tokens[i] = (const char *)rodata.data + at;
		at = skip_token(rodata, at);
		if (at > rodata.size || rodata.data[at - 1])
			return false;
	}
	return true;
}

static bool find_tokens(struct tables *tables)
{
	struct bytes rodata = tables->rodata, rest = rodata;

	for (int tries = 0; tries < MOST_TOKEN_TABLES && rest.data; tries++) {
		const uint8_t *hit =
			memmem(rest.data, rest.size, digit_tokens, sizeof(digit_tokens));
		size_t digits, end;

		if (!hit)
			return false;
		end = digits = (size_t)(hit - rodata.data);
		for (size_t i = '0'; i < TOKENS; i++)
			end = skip_token(rodata, end);
		if (index_fits(tables, digits, align(end, 8)) ||
		    index_fits(tables, digits, align(end, 4)))
			return true;
		rest = bytes_from(rodata, digits + 1);
	}
	return false;
}

/* A name is its tokens, after their number in ULEB128. */
static struct bytes next_name(struct bytes rodata, size_t *at)
{
	size_t length = bytes_number(rodata, (*at)++, 1);

	if (length & 0x80)
		length = (length & 0x7f) | bytes_number(rodata, (*at)++, 1) << 7;
	*at += length;
	return bytes_part(rodata, *at - length, length);
}

static bool markers_fit(const struct tables *tables, size_t markers, size_t last_marker)
{
	size_t last = markers + (tables->count - 1) / NAMES_A_MARKER * 4;

	return bytes_number(tables->rodata, markers, 4) == 0 &&
	       bytes_number(tables->rodata, last, 4) == last_marker;
}

/* Whether so many names start here, each with a symbol's type, and their markers follow. */
static bool names_fit(struct tables *tables)
{
	size_t at = tables->names, last_marker = 0;

	for (size_t i = 0; i < tables->count; i++, tables->steps++) {
		struct bytes name;

		if (i % NAMES_A_MARKER == 0)
			last_marker = at - tables->names;
		name = next_name(tables->rodata, &at);
		if (!name.size || name.size > LONGEST_NAME || at > tables->token_table ||
		    !strchr("AaBbDdRrTtVvWw?", tables->tokens[name.data[0]][0]))
			return false;
	}
	return markers_fit(tables, align(at, 8), last_marker) ||
	       markers_fit(tables, align(at, 4), last_marker);
}

static bool find_names(struct tables *tables)
{
	size_t end = tables->token_table & ~(size_t)3;

	for (size_t back = 8; back <= MIN(end, SEARCH_SPAN) && tables->steps < MOST_STEPS;
	     back += 4) {
		size_t at = end - back;

		tables->count_at = at;
		tables->count = bytes_number(tables->rodata, at, 4);
		if (tables->count <= FEWEST_SYMBOLS || tables->count > back / 2)
			continue;
		tables->names = at + (bytes_number(tables->rodata, at + 4, 4) ? 4 : 8);
		if (names_fit(tables))
			return true;
	}
	return false;
}

static uint64_t address_of(const struct tables *tables, struct addresses addresses, size_t index)
{
	int64_t offset = (int32_t)bytes_number(tables->rodata, addresses.offsets + 4 * index, 4);

	if (addresses.encoding == FROM_OWN_PLACE)
		return addresses.base + 4 * index + (uint64_t)offset;
	if (addresses.encoding == UP_FROM_BASE)
		return addresses.base + (uint32_t)offset;
	return offset >= 0 ? (uint64_t)offset : addresses.base - 1 - (uint64_t)offset;
}

static struct addresses based_addresses(const struct tables *tables, size_t offsets)
{
	size_t end = offsets + 4 * tables->count;
	bool down = (int32_t)bytes_number(tables->rodata, end - 4, 4) < 0;

	return (struct addresses){ offsets, bytes_number(tables->rodata, align(end, 8), 8),
				   down ? DOWN_FROM_BASE : UP_FROM_BASE };
}

/* They must rise, from the kernel's code. */
static bool addresses_fit(const struct tables *tables, const struct object *object,
			  struct addresses addresses)
{
	bool based = addresses.encoding != FROM_OWN_PLACE;

	if (!object_code_at(object, based ? addresses.base : address_of(tables, addresses, 0)))
		return false;
	for (size_t i = 1; i < tables->count; i++)
		if (address_of(tables, addresses, i) < address_of(tables, addresses, i - 1))
			return false;
	return true;
}

static bool find_addresses(const struct tables *tables, const struct object *object,
			   uint64_t rodata_address, struct addresses *addresses)
{
	size_t after = tables->token_index + TOKEN_INDEX_SIZE;
	const struct addresses candidates[] = {
		based_addresses(tables, after),
		based_addresses(tables, tables->count_at - 8 - align(4 * tables->count, 8)),
		{ after, rodata_address + after, FROM_OWN_PLACE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(candidates); i++) {
		*addresses = candidates[i];
		if (addresses_fit(tables, object, *addresses))
			return true;
	}
	return false;
}

/* Writes the name, type first, to a buffer of LONGEST_NAME + 1 bytes. Returns its length. */
static size_t expand(const struct tables *tables, struct bytes name, char *text)
{
	size_t length = 0;

	for (size_t i = 0; i < name.size; i++)
		for (const char *c = tables->tokens[name.data[i]]; *c && length < LONGEST_NAME; c++)
			text[length++] = *c;
	text[length] = '\0';
	return length;
}

static void add_symbols(const struct tables *tables, struct addresses addresses,
			struct object *object)
{
	/* Tokens halve the names' size. What no kernel would need is left out. */
	size_t room = 8 * (tables->token_table - tables->names) + LONGEST_NAME + 1;
	size_t at = tables->names, used = 0;

	object->kallsyms_names = xcalloc(room, 1);
	for (size_t i = 0; i < tables->count && used + LONGEST_NAME < room; i++) {
		char *text = object->kallsyms_names + used;
		size_t length = expand(tables, next_name(tables->rodata, &at), text);

		if (length < 2)
			continue;
		array_add(&object->symbols,
			  (struct symbol){ address_of(tables, addresses, i), 0, text + 1 });
		used += length + 1;
	}
}

void kallsyms_read(struct object *object)
{
	const struct section *rodata = object_data(object, ".rodata");
	struct tables tables = { 0 };
	struct addresses addresses;

	if (!rodata)
		return;
	tables.rodata = rodata->bytes;
	if (find_tokens(&tables) && find_names(&tables) &&
	    find_addresses(&tables, object, rodata->address, &addresses))
		add_symbols(&tables, addresses, object);
}
