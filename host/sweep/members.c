/* A section's values as the typed members that keys.def declares. */
#include "host/base/base.h"
#include "host/sweep/private.h"
#include "lib/image.h"
#include "lib/number.h"

static bool has_family(const struct sweep_section *section, const char *prefix)
{
	for (size_t i = 0; i < section->count; i++)
		if (starts_with(section->values[i].key, prefix))
			return true;
	return false;
}

static void fill_member(const struct sweep_section *section, const struct key *key, void *member)
{
	const char *text = section_get(section, key->name, key->preset ? key->preset : "");

	switch (key->type) {
	case KEY_INTEGER:
		parse_u32(text, member);
		break;
	case KEY_NUMBER:
		parse_double(text, member);
		break;
	case KEY_SWITCH:
		*(bool *)member = streq(text, "on");
		break;
	case KEY_FAMILY:
		*(bool *)member = has_family(section, key->name);
		break;
	case KEY_PATHS:
	case KEY_WORDS:
		xsplit(member, text, "\n");
		break;
	case KEY_NAMES:
		xsplit(member, text, MODULE_SEPARATORS);
		break;
	default:
		*(const char **)member = text;
	}
}

void members_fill(const struct sweep_section *section, enum key_scope scope, void *members)
{
	for (const struct key *key = key_table; key->name; key++)
		if (key->scope == scope)
			fill_member(section, key, (char *)members + key->offset);
}

void members_free(enum key_scope scope, void *members)
{
	for (const struct key *key = key_table; key->name; key++)
		if (key->scope == scope &&
		    (key->type == KEY_PATHS || key->type == KEY_WORDS || key->type == KEY_NAMES))
			strlist_free((void *)((char *)members + key->offset));
}
