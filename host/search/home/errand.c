#include "host/search/home/private.h"

#include <fnmatch.h>

#define ERRAND_PATH ROUNDS_FOLDER "/errand.json"

/* Paths and arguments need not be UTF-8, so each byte stands as the character of that number. */
static json_t *json_of_bytes(const char *bytes)
{
	auto_free char *text = xstrdup("");

	for (const unsigned char *byte = (const unsigned char *)bytes; *byte; byte++)
		if (*byte < 0x80)
			xappend(&text, "%c", *byte);
		else
			xappend(&text, "%c%c", 0xc0 | *byte >> 6, 0x80 | (*byte & 0x3f));
	return json_string(text);
}

char *bytes_of_json(const json_t *value)
{
	const char *text = json_is_string(value) ? json_string_value(value) : "";
	char *bytes = xstrdup("");

	for (uint32_t code = 0; *text;) {
		text += utf8_decode(text, &code);
		xappend(&bytes, "%c", (int)code);
	}
	return bytes;
}

char *errand_path(const json_t *errand, const char *key)
{
	return bytes_of_json(json_object_get(errand, key));
}

/* Those that say where programs, caches and the caller's repository are. No secret is kept. */
static json_t *variables_to_keep(void)
{
	static const char *const patterns[] = { "PATH=*",	    "HOME=*",
						"SUDO_UID=*",	    "SUDO_USER=*",
						"BOOTVET_CACHE=*",  "CCACHE_DIR=*",
						"XDG_CACHE_HOME=*", "KBUILD_BUILD_*=*" };
	json_t *kept = json_array();

	for (char **variable = environ; *variable; variable++)
		for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
			if (!fnmatch(patterns[i], *variable, 0))
				json_array_append_new(kept, json_of_bytes(*variable));
	return kept;
}

static char *hash_file(const char *path)
{
	struct fingerprint hash = { 0 };

	if (is_file(path))
		fingerprint_add_file(&hash, path);
	return fingerprint_text(&hash);
}

static json_t *json_of_path(const char *path)
{
	auto_free char *whole = realpath(path, NULL);

	return json_of_bytes(whole ? whole : path);
}

json_t *errand_of(const struct rounds *rounds)
{
	auto_free char *hash = hash_file(rounds->sweep->path);
	json_t *words = json_array();

	for (char *const *word = rounds->asked->words; *word; word++)
		json_array_append_new(words, json_of_bytes(*word));
	return json_pack(
		"{ss so so so so so so ss sI sI}", "command", rounds->asked->words[0], "name",
		json_text(rounds->sweep->keys.name), "folder", json_of_path(rounds->options.folder),
		"words", words, "here", json_of_path("."), "variables", variables_to_keep(),
		"sweep", json_of_path(rounds->sweep->path), "hash", hash, "wait",
		(json_int_t)rounds->sweep->keys.home_wait, "served", (json_int_t)rounds->served);
}

json_t *errand_read(void)
{
	return json_load_file(ERRAND_PATH, 0, NULL);
}

int errand_write(const json_t *errand)
{
	return put_json(ERRAND_PATH, errand);
}

int errand_set_state(json_t *errand, const char *state, const char *reason)
{
	json_object_update_new(errand,
			       json_pack("{ssso}", "state", state, "reason", json_text(reason)));
	return errand_write(errand);
}

int errand_remove(void)
{
	return durable_remove(ERRAND_PATH);
}

bool errand_has_changed(const json_t *errand)
{
	auto_free char *path = errand_path(errand, "sweep"), *hash = hash_file(path);

	return !streq(hash, text_in(errand, "hash"));
}

bool errand_prepare(const void *errand)
{
	const json_t *variables = json_object_get(errand, "variables");
	auto_free char *here = errand_path(errand, "here");

	for (size_t i = 0; i < json_array_size(variables); i++)
		putenv(bytes_of_json(json_array_get(variables, i)));
	return !setenv(UNATTENDED_VARIABLE, "1", 1) && !chdir(here);
}
