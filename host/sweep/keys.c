#include "host/sweep/private.h"
#include "lib/netboot.h"
#include "lib/netconsole.h"
#include "lib/plan.h"
#include "lib/recovery.h"
#include "lib/store.h"
#include "probes/idle/idle.h"
#include "probes/loads/loads.h"
#include "probes/payload/payload.h"
#include "probes/profile/profile.h"

#include <ctype.h>

#define QUOTED(number) #number
#define TEXT_OF(number) QUOTED(number)
#define ROW(scope, members, member, type, name, help, ...) \
	{ name, help, scope, KEY_##type, .offset = offsetof(struct members, member), __VA_ARGS__ },

const struct key key_table[] = {
#define SWEEP_KEY(...) ROW(KEY_OF_SWEEP, sweep_keys, __VA_ARGS__)
#define VARIANT_KEY(...) ROW(KEY_OF_VARIANT, variant_keys, __VA_ARGS__)
#define LOAD_KEY(...) ROW(KEY_OF_LOAD, load_keys, __VA_ARGS__)
#include "host/sweep/keys.def"
	{ 0 },
};

bool key_allowed_in(const struct key *row, enum key_scope scope)
{
	return row->scope == scope || (scope == KEY_OF_SWEEP && row->scope == KEY_OF_VARIANT);
}

bool key_matches(const struct key *row, const char *key)
{
	size_t length = 0;

	for (; row->name[length]; length++)
		if (tolower((unsigned char)key[length]) != row->name[length] &&
		    !(key[length] == '-' && row->name[length] == '_'))
			return false;
	return row->type == KEY_FAMILY ? key[length] != '\0' : key[length] == '\0';
}

const struct key *key_find(const char *key, enum key_scope scope)
{
	for (const struct key *row = key_table; row->name; row++)
		if (key_allowed_in(row, scope) && key_matches(row, key))
			return row;
	return NULL;
}

bool is_build_key(const char *key)
{
	const struct key *row = key_find(key, KEY_OF_VARIANT);

	return row && row->builds;
}

bool takes_shell_text(const char *key)
{
	const struct key *row = key_find(key, KEY_OF_LOAD);

	row = row ? row : key_find(key, KEY_OF_SWEEP);
	return row && row->shell_text;
}
