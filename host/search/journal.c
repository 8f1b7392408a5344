#include "host/search/private.h"

#include <inttypes.h>
#include <time.h>

#define JOURNAL_FORMAT 1

const char *text_in(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

double number_in(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

void add_to(json_t *object, const char *key, double number)
{
	json_object_set_new(object, key, json_number(number_in(object, key) + number));
}

int put_json(const char *path, const json_t *value)
{
	auto_free char *folder = folder_of(path), *text = json_dumps(value, JSON_INDENT(1));

	xappend(&text, "\n");
	return make_folders(folder) ? failure() : durable_put(path, text, strlen(text));
}

static char *journal_path(const char *folder)
{
	return xasprintf("%s/rounds.json", folder);
}

json_t *journal_new(const char *command)
{
	return json_pack("{sisss[]s{}}", "format", JOURNAL_FORMAT, "command", command, "rounds",
			 "builds");
}

bool journal_exists(const char *folder)
{
	auto_free char *path = journal_path(folder);

	return !access(path, F_OK);
}

json_t *journal_read(const char *folder)
{
	auto_free char *path = journal_path(folder);
	json_t *journal = is_file(path) ? json_load_file(path, 0, NULL) : NULL;
	bool valid = json_integer_value(json_object_get(journal, "format")) == JOURNAL_FORMAT &&
		     json_is_string(json_object_get(journal, "command")) &&
		     json_is_array(json_object_get(journal, "rounds")) &&
		     json_is_object(json_object_get(journal, "builds"));
	const json_t *entries = json_object_get(journal, "rounds");

	for (size_t i = 0; i < json_array_size(entries); i++)
		valid &= json_is_object(json_array_get(entries, i));
	if (valid)
		return journal;
	json_decref(journal);
	return NULL;
}

int journal_write(const char *folder, const json_t *journal)
{
	auto_free char *path = journal_path(folder);

	return put_json(path, journal);
}

json_t *journal_find_armed(const json_t *journal, size_t *index)
{
	const json_t *entries = json_object_get(journal, "rounds");

	for (*index = 0; *index < json_array_size(entries); ++*index)
		if (*text_in(json_array_get(entries, *index), "armed"))
			return json_array_get(entries, *index);
	return NULL;
}

void entry_set_armed(json_t *entry, uint64_t sweep, double most_seconds)
{
	json_object_update_new(entry,
			       json_pack("{sosIso}", "armed", json_sprintf("%016" PRIx64, sweep),
					 "armed_at", (json_int_t)time(NULL), "most_seconds",
					 json_number(most_seconds)));
}

bool entry_is_of(const json_t *entry, uint64_t sweep)
{
	return sweep && strtoull(text_in(entry, "armed"), NULL, 16) == sweep;
}

/* A clock that was set back tells nothing. */
void entry_stop_clock(json_t *entry)
{
	double passed = (double)time(NULL) - number_in(entry, "armed_at");
	double most = number_in(entry, "most_seconds");

	add_to(entry, "boot_seconds", passed < 0 ? most : fmin(passed, most));
	json_object_del(entry, "armed_at");
	json_object_del(entry, "most_seconds");
}

void entry_end(json_t *entry, bool finished)
{
	json_object_del(entry, "armed");
	json_object_del(entry, "through");
	json_object_set_new(entry, "finished", json_boolean(finished));
}

char *numbered_folder(const char *folder, size_t index)
{
	return xasprintf("%s/round-%zu", folder, index + 1);
}
