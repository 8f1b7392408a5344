#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/gpt.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

/* hiberfil.sys starts so, in either case, until Windows has resumed from it. */
#define SIGNATURE "hibr"

/* The file is as large as the memory, so ntfscat is stopped once its start has come. */
static enum windows_state read_hiberfil(const char *node, char **why)
{
	auto_close int quiet = open("/dev/null", O_WRONLY | O_CLOEXEC);
	struct process process = { (const char *[]){ "ntfscat", "--force", node, "hiberfil.sys",
						     NULL },
				   .errors = quiet };
	auto_free char *listing = NULL;
	char start[sizeof(SIGNATURE)] = "";
	ssize_t got = -1;
	int err = tool_ask((const char *[]){ "ntfsls", "--force", "--all", node, NULL }, &listing);

	if (!err && !strcasestr(listing, "hiberfil.sys"))
		return WINDOWS_OFF;
	if (!err && !process_start(&process)) {
		while (!(got = process_read(&process, start, strlen(SIGNATURE))))
			;
		kill(process.pid, SIGKILL);
		process_wait(&process);
	}
	if (got > 0 && strcasecmp(start, SIGNATURE) != 0)
		return WINDOWS_OFF;
	if (got > 0)
		*why = xasprintf("Windows on %s is hibernated", node);
	else
		*why = xasprintf("Windows on %s may be hibernated, %s", node,
				 err == -ENOENT ? "and the package ntfs-3g is not there to tell"
						: "and its files can't be read");
	return got > 0 ? WINDOWS_HIBERNATED : WINDOWS_UNKNOWN;
}

enum windows_state windows_state_of(const char *node, char **why)
{
	auto_free char *type = device_tag(node, "TYPE");

	if (type && streq(type, "ntfs"))
		return read_hiberfil(node, why);
	if (!type || !streq(type, "BitLocker"))
		return WINDOWS_OFF;
	*why = xasprintf("Windows on %s may be hibernated, which BitLocker hides", node);
	return WINDOWS_UNKNOWN;
}

enum windows_state windows_state(char **why)
{
	auto_strlist struct strlist nodes = { 0 };
	enum windows_state worst = WINDOWS_OFF;

	devices_list(&nodes);
	for (size_t i = 0; i < nodes.count && worst != WINDOWS_HIBERNATED; i++) {
		auto_free char *own = NULL;
		enum windows_state state = windows_state_of(nodes.items[i], &own);

		if (state <= worst)
			continue;
		worst = state;
		free(*why);
		*why = xstrdup(own);
	}
	return worst;
}

bool windows_mounts(const struct volume *volume)
{
	const int root = (int)(strlen(volume->folder) - strlen(volume->inside));
	auto_free char *its_own = xasprintf("%.*s/EFI/Microsoft", root, volume->folder);

	if (!streq(volume->type, "vfat") || volume_has_type(volume, GPT_TYPE_XBOOTLDR))
		return false;
	return !volume_has_type(volume, GPT_TYPE_ESP) || is_folder(its_own);
}
