#include "host/base/base.h"
#include "host/report/csv/private.h"
#include "lib/io.h"

#define MAX_BYTES GIB
#define MAX_LINE MIB

static bool is_utf8(const char *text, size_t size)
{
	uint32_t code;

	for (size_t at = 0, length = 0; at < size; at += length) {
		length = utf8_decode(text + at, &code);
		if (!length)
			return false;
	}
	return true;
}

static int check_lines(const char *path, const char *text)
{
	bool warned = false;

	for (size_t line = 1; *text; line++) {
		size_t length = strcspn(text, "\r\n");

		if (length > MAX_LINE)
			return fail("%s:%zu: too long: a line of a CSV may have 1 MiB", path, line);
		if (!warned && !is_utf8(text, length)) {
			warn("%s:%zu: a byte is not UTF-8, and such bytes are shown as \"?\"; save "
			     "the file as UTF-8",
			     path, line);
			warned = true;
		}
		text += length;
		text += starts_with(text, "\r\n") ? 2 : *text != '\0';
	}
	return 0;
}

int csv_read_file(const char *path, char **text)
{
	size_t size = 0;
	int err = read_file(path, MAX_BYTES, text, &size);

	if (err)
		return fail("%s: %s", path,
			    err == -EFBIG ? "too large: a CSV may have 1 GiB" : strerror(-err));
	if (starts_with(*text, "PK\3\4") || starts_with(*text, "\xd0\xcf\x11\xe0"))
		return fail("%s is a workbook or an archive; save the sheet as CSV", path);
	err = text_decode(path, "name a CSV, saved as UTF-8", text, size);
	return err ? err : check_lines(path, *text);
}
