/* A candidate's firmware files, and the names under which its kernel will ask for them. */
#include "host/base/base.h"
#include "host/build/private.h"

/* The kernel asks for a path below /lib/firmware: what follows "firmware/", else the last part. */
static size_t firmware_name_start(const char *path)
{
	static const char folder[] = "/firmware/";
	auto_free char *framed = xasprintf("/%s/", path);
	size_t start = (size_t)(basename(path) - path);

	for (const char *at = framed; (at = strstr(at, folder)); at++)
		start = (size_t)(at - framed) + strlen(folder) - 1;
	return start;
}

static int add_firmware(struct candidate *candidate, const char *named)
{
	auto_free char *path = xstrdup(named);
	auto_strlist struct strlist files = { 0 };
	size_t length = strlen(path), start;
	int err = 0;

	while (length > 1 && path[length - 1] == '/')
		path[--length] = '\0';
	start = firmware_name_start(path);
	if (is_folder(path))
		err = list_tree(path, &files);
	else if (is_file(path))
		xadd(&files, path);
	else
		return fail("the firmware %s does not exist; name files or folders", path);
	for (size_t i = 0; i < files.count && !err; i++) {
		const char *name = files.items[i] + start;

		if (start > strlen(files.items[i]) || strstr(name, "../"))
			return fail("can't tell where %s belongs in /lib/firmware; name it without "
				    "\"..\"",
				    path);
		if (!is_file(files.items[i]))
			continue;
		xadd(&candidate->firmware_files, files.items[i]);
		xadd(&candidate->firmware_names, name);
	}
	return err;
}

int candidate_list_firmware(struct candidate *candidate)
{
	const struct strlist *named = &candidate->variant->keys.firmware;
	int err = 0;

	for (size_t i = 0; i < named->count && !err; i++)
		err = add_firmware(candidate, named->items[i]);
	return err;
}
