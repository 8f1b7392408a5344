#include "lib/machine/line.h"

#include "lib/machine.h"

#include <ctype.h>
#include <errno.h>

#define DIGITS "0123456789"
#define NAME_LETTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.-"

/* Takes out what terminals and grep's colours put in. */
static void make_plain(char *text)
{
	char *out = text;

	while (*text) {
		if (*text >= ' ' && *text <= '~') {
			*out++ = *text++;
		} else if (text[0] == '\033' && text[1] == '[') {
			text += 2 + strspn(text + 2, DIGITS ";?");
			text += isalpha((unsigned char)*text) != 0;
		} else if (*text == '\r') {
			text += strspn(text, "\r");
			text += *text == '\n';
			*out++ = '\n';
		} else {
			if (!iscntrl((unsigned char)*text) || *text == '\n' || *text == '\t')
				*out++ = *text;
			text++;
		}
	}
	*out = '\0';
}

int capture_clean(const char *bytes, size_t size, char **text)
{
	if (memchr(bytes, '\0', size))
		return -EILSEQ;
	*text = strndup(bytes, size);
	if (!*text)
		return -ENOMEM;
	make_plain(*text);
	return 0;
}

/*
 * Folders of sysfs may have colons in their names, as 0000:00:02.0 and intel-rapl:0 do. So a colon
 * is a part of the path if the rest of such a name follows, then a slash, and later a colon.
 */
static char *find_separator(char *line)
{
	char *colon = line + strspn(line, NAME_LETTERS "/@+,");

	while (*colon == ':' && starts_with(line, "/sys/")) {
		char *slash = colon + strspn(colon, NAME_LETTERS ":");
		char *next = slash + strspn(slash, NAME_LETTERS "/@+,");

		if (*slash != '/' || slash == colon + 1 || *next != ':')
			break;
		colon = next;
	}
	return *colon == ':' ? colon : NULL;
}

static bool starts_with_numbered(const char *path, const char *prefix)
{
	size_t digits = starts_with(path, prefix) ? strspn(path + strlen(prefix), DIGITS) : 0;

	return digits && path[strlen(prefix) + digits] == '/';
}

/* Where grep must have run to print this path; NULL if that can't be told. */
static const char *folder_of(const char *path)
{
	if (starts_with(path, "/sys/") || starts_with(path, "/proc/") || starts_with(path, "/dev/"))
		return "";
	if (starts_with_numbered(path, "state"))
		return SYSFS_CPU "/cpu0/cpuidle/";
	if (starts_with_numbered(path, "cpuidle/state"))
		return SYSFS_CPU "/cpu0/";
	if (starts_with_numbered(path, "cpu") || starts_with(path, "cpuidle/") ||
	    starts_with(path, "vulnerabilities/") || streq(path, "online"))
		return SYSFS_CPU "/";
	if (starts_with(path, "current_driver") || starts_with(path, "current_governor"))
		return SYSFS_CPU "/cpuidle/";
	return NULL;
}

/* Drops doubled slashes and "./". */
static void tidy_path(char *path)
{
	char *out = path;

	for (const char *in = path; *in;) {
		bool at_name = out == path || out[-1] == '/';

		if (at_name && in[0] == '.' && in[1] == '/')
			in += 1 + strspn(in + 1, "/");
		else if (at_name && out != path && in[0] == '/')
			in++;
		else
			*out++ = *in++;
	}
	*out = '\0';
}

enum capture_line capture_split(char *line, char *path, size_t size, const char **value)
{
	static const char by_bus[] = "/sys/bus/cpu/devices/";
	const char *folder;
	char *colon;

	/* Mail quotes with '>', and Markdown indents or fences. */
	line += strspn(line, " \t>");
	if (!*line || *line == '#' || starts_with(line, "```"))
		return CAPTURE_BLANK;
	colon = find_separator(line);
	if (!colon)
		return CAPTURE_STRAY;
	*colon = '\0';
	*value = colon + 1;
	tidy_path(line);
	if (starts_with(line, by_bus))
		line += strlen(by_bus);
	folder = folder_of(line);
	if (!folder || (size_t)snprintf(path, size, "%s%s", folder, line) >= size)
		return CAPTURE_STRAY;
	return CAPTURE_VALUE;
}
