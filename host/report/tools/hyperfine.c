/* "hyperfine --export-json": the time of each run of each command. */
#include "host/report/tools/tools.h"

#include <math.h>

static bool recognise(const char *text)
{
	return strstr(text, "\"results\"") && strstr(text, "\"command\"");
}

static int read_result(const char *path, const json_t *result, struct measurements *list)
{
	const char *command = json_string_value(json_object_get(result, "command"));
	const json_t *times = json_object_get(result, "times");
	const json_t *codes = json_object_get(result, "exit_codes");

	if (!command || !json_array_size(times))
		return fail(
			"%s: a result has no \"command\" or no \"times\"; give what \"hyperfine "
			"--export-json\" wrote",
			path);
	for (size_t i = 0; i < json_array_size(times); i++) {
		const json_t *time = json_array_get(times, i), *code = json_array_get(codes, i);
		double seconds = json_number_value(time);

		if (!json_is_number(time) || seconds < 0 || seconds > 1e9)
			return fail("%s: one of the \"times\" is no number of seconds", path);
		/* The code is null if a signal ended the command. */
		measurements_add(list, round(seconds * 1e12) / 1e12, "s", "%s", command)->left_out =
			code && (!json_is_number(code) || json_number_value(code) != 0)
				? "the command failed"
				: NULL;
	}
	return 0;
}

static int read_json(const char *path, char *text, struct measurements *list)
{
	const char *key = strstr(text, "\"results\"");
	const char *start = key ? memrchr(text, '{', (size_t)(key - text)) : NULL;
	json_error_t error;
	json_t *root = json_loads(start ? start : text, JSON_DISABLE_EOF_CHECK, &error);
	const json_t *results = json_object_get(root, "results");
	int err = root ? 0 : fail("%s: hyperfine's JSON is damaged or cut short", path);

	if (!err && start && strstr(start + error.position, "\"results\""))
		err = fail("%s holds two of hyperfine's exports; put each in its own file", path);
	for (size_t i = 0; !err && i < json_array_size(results); i++)
		err = read_result(path, json_array_get(results, i), list);
	json_decref(root);
	return err;
}

const struct tool tool_hyperfine = { "hyperfine", recognise, read_json };
