#include "probes/tunes/tunes.h"
#include "host/search/keep/private.h"

/* tmpfiles.d takes C's escapes, and '%' starts a specifier. */
static void add_escaped(char **text, const char *value)
{
	for (; *value; value++)
		if (*value == '%')
			xappend(text, "%%%%");
		else
			xappend(text, strchr("\\\"' \t", *value) ? "\\x%02x" : "%c", *value);
}

static void add_write(void *data, const char *path, const char *value)
{
	xappend(data, "w ");
	add_escaped(data, path);
	xappend(data, " - - - - ");
	add_escaped(data, value);
	xappend(data, "\n");
}

char *tunes_as_tmpfiles(const struct variant *variant)
{
	const struct sweep_section *keys = &variant->section;
	char *text = NULL;

	/* In the order in which a slot applies them. */
	for (size_t index = 0; tune_at(index); index++) {
		for (const struct sweep_value *value = keys->values;
		     value < keys->values + keys->count; value++) {
			if (!tune_has_key(tune_at(index), value->key))
				continue;
			xappend(&text, "# %s = %s\n", value->key, value->value);
			if (!tune_list_writes(tune_at(index), value->key, value->value, add_write,
					      &text))
				xappend(&text, "# That concerns only bootvet's loads.\n");
		}
	}
	return text;
}
