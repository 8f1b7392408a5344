#include "host/base/base.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"
#include "host/sweep/sweep.h"
#include "lib/number.h"

#include <strings.h>

#define BLANKS " \t"
#define PREFIX "CONFIG_"
#define FIRST_OF "first-of:"
#define LOWERS_SECURITY "lowers-security:"

char *option_symbol(const char *option)
{
	return xasprintf("%.*s", (int)strcspn(option, "="), option);
}

bool option_holds(const char *option, const char *config)
{
	auto_free char *symbol = option_symbol(option);
	auto_free char *wanted = config_value(option, symbol),
		       *found = config_value(config, symbol);
	uint64_t numbers[2] = { 0, 0 };

	if (!wanted || !found)
		return !(wanted && *wanted) && !(found && *found);
	if (!parse_u64(wanted, &numbers[0]) && !parse_u64(found, &numbers[1]))
		return numbers[0] == numbers[1];
	return streq(wanted, found);
}

void option_append(char **config, const char *option)
{
	auto_free char *symbol = option_symbol(option);

	if (streq(option + strlen(symbol), "=n"))
		xappend(config, "\n# %s is not set\n", symbol);
	else
		xappend(config, "\n%s\n", option);
}

static char *find_shipped(const char *word, const char *beside)
{
	auto_free char *folder = find_part("fragments"), *name = short_name(word);
	auto_strlist struct strlist paths = { 0 }, names = { 0 };
	struct suggestion suggestion = { .word = name };
	auto_free char *advice = NULL;

	if (!folder || list_tree(folder, &paths))
		return NULL;
	for (size_t i = 0; i < paths.count && !strchr(word, '/'); i++) {
		auto_free char *shipped = short_name(paths.items[i]);

		if (strcasecmp(shipped, name) == 0)
			return xstrdup(paths.items[i]);
		xadd(&names, shipped);
		suggest(&suggestion, names.items[i]);
	}
	advice = xasprintf("the shipped ones are in %s", folder);
	fail("the fragment %s is neither a file nor shipped with bootvet; %s", beside,
	     suggestion_or(&suggestion, advice));
	return NULL;
}

static int read_first_of(const char *text, struct layer *layer)
{
	auto_strlist struct strlist words = { 0 };
	auto_free char *lines = NULL;

	split_outside_quotes(text, BLANKS, &words);
	for (size_t i = 0; i < words.count; i++) {
		auto_free char *option = option_parse(words.items[i]);

		if (!option)
			return fail(
				"\"%.60s\" is no option; write CONFIG_NAME=VALUE for each, with "
				"=n to turn one off",
				words.items[i]);
		if (i == 0)
			xadd(&layer->options, option);
		xappend(&lines, "%s\n", option);
	}
	if (!lines)
		return fail(FIRST_OF " names no option; list them after it, the best one first");
	xadd(&layer->fallbacks, lines);
	return 0;
}

static int read_line(const char *line, struct layer *layer)
{
	auto_free char *option = option_parse(line);
	const char *comment = line + strspn(line, "#" BLANKS);

	if (option) {
		xadd(&layer->options, option);
	} else if (*line == '#' && strncasecmp(comment, FIRST_OF, strlen(FIRST_OF)) == 0) {
		return read_first_of(comment + strlen(FIRST_OF), layer);
	} else if (*line == '#' &&
		   strncasecmp(comment, LOWERS_SECURITY, strlen(LOWERS_SECURITY)) == 0) {
		comment += strlen(LOWERS_SECURITY);
		xappend(&layer->lowers_security, "%s%s", layer->lowers_security ? " " : "",
			comment + strspn(comment, BLANKS));
	} else if (*line && *line != '#') {
		return fail(
			"\"%.60s\" is no option; write CONFIG_NAME=VALUE or \"# CONFIG_NAME is not "
			"set\", one to a line",
			line);
	}
	return 0;
}

int fragment_read(const char *word, const char *folder, struct layer *layer)
{
	auto_free char *beside = resolve_path(word, folder);
	auto_free char *path = is_file(beside) ? xstrdup(beside) : find_shipped(word, beside);
	auto_strlist struct strlist lines = { 0 };
	int err = path ? text_read_lines(path, "fragment", &lines) : failure();

	for (size_t i = 0; i < lines.count && !err; i++) {
		message_place(path, (unsigned int)i + 1);
		err = read_line(lines.items[i], layer);
	}
	message_place(NULL, 0);
	return err;
}
