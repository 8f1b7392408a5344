#include "host/base/base.h"
#include "host/sweep/private.h"

#include <inttypes.h>

const struct sweep_value *section_find(const struct sweep_section *section, const char *key)
{
	for (size_t i = 0; i < section->count; i++)
		if (streq(section->values[i].key, key))
			return &section->values[i];
	return NULL;
}

bool section_has(const struct sweep_section *section, const char *key)
{
	return section_find(section, key);
}

const char *section_get(const struct sweep_section *section, const char *key, const char *fallback)
{
	const struct sweep_value *found = section_find(section, key);

	return found ? found->value : fallback;
}

struct sweep_value *section_set(struct sweep_section *section, const char *key, const char *value)
{
	struct sweep_value *entry = (struct sweep_value *)section_find(section, key);
	char *copy = xstrdup(value);

	if (!entry) {
		entry = APPEND(section->values, section->count);
		*entry = (struct sweep_value){ .key = xstrdup(key) };
	}
	free(entry->value);
	entry->value = copy;
	return entry;
}

void section_set_number(struct sweep_section *section, const char *key, uint64_t number)
{
	auto_free char *text = xasprintf("%" PRIu64, number);

	section_set(section, key, text);
}

void section_copy_value(struct sweep_section *section, const struct sweep_value *value)
{
	struct sweep_value *copy = section_set(section, value->key, value->value);

	copy->line = value->line;
	copy->host_only = value->host_only;
	copy->adds = value->adds;
}

void section_copy(struct sweep_section *section, const struct sweep_section *other)
{
	for (size_t i = 0; i < other->count; i++)
		section_copy_value(section, &other->values[i]);
}

void section_remove(struct sweep_section *section, const char *key)
{
	struct sweep_value *entry = (struct sweep_value *)section_find(section, key);

	if (!entry)
		return;
	free(entry->key);
	free(entry->value);
	section->count--;
	memmove(entry, entry + 1,
		(size_t)(section->values + section->count - entry) * sizeof(*entry));
}

void section_free(struct sweep_section *section)
{
	for (size_t i = 0; i < section->count; i++) {
		free(section->values[i].key);
		free(section->values[i].value);
	}
	free(section->values);
	free(section->name);
	*section = (struct sweep_section){ 0 };
}
