#include "host/search/home/private.h"
#include "lib/io.h"

#include <signal.h>
#include <utmpx.h>

static bool has_option(const char *options, const char *start)
{
	auto_strlist struct strlist list = { 0 };

	xsplit(&list, options, ",");
	for (size_t i = 0; i < list.count; i++)
		if (starts_with(list.items[i], start))
			return true;
	return false;
}

/* crypttab(5): NAME DEVICE [KEY [OPTIONS]]. With "nofail" the boot goes on without the volume. */
char *volume_that_asks(const char *crypttab)
{
	auto_strlist struct strlist lines = { 0 };

	xsplit(&lines, crypttab, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		auto_strlist struct strlist fields = { 0 };
		const char *key, *options;

		xsplit(&fields, lines.items[i], " \t");
		if (fields.count < 2 || *fields.items[0] == '#')
			continue;
		key = fields.count > 2 ? fields.items[2] : "none";
		options = fields.count > 3 ? fields.items[3] : "";
		if (has_option(options, "noauto") || has_option(options, "nofail") ||
		    (has_option(options, "tpm2-device=") && !has_option(options, "tpm2-pin")))
			continue;
		if (streq(key, "none") || streq(key, "-"))
			return xstrdup(fields.items[0]);
	}
	return NULL;
}

static char *why_it_asks(void)
{
	auto_free char *crypttab = NULL, *cmdline = NULL, *name = NULL;
	auto_volume struct volume root = { 0 };

	if (!read_file("/etc/crypttab", MIB, &crypttab, NULL))
		name = volume_that_asks(crypttab);
	if (name)
		return xasprintf("it waits for the passphrase of %s at each boot", name);
	/*
	 * An initramfs may unlock the root by words of the command line, with no line in that file.
	 */
	read_file("/proc/cmdline", MIB, &cmdline, NULL);
	if (volume_open("/", &root) || !root.encrypted ||
	    (crypttab && strstr(crypttab, "tpm2-device=")) ||
	    (cmdline && strstr(cmdline, "tpm2-device=")))
		return NULL;
	return xstrdup("it waits for the passphrase of its root file system at each boot");
}

char *why_it_goes(const char *path)
{
	auto_free char *folder = is_folder(path) ? xstrdup(path) : folder_of(path);
	auto_volume struct volume volume = { 0 };

	if (volume_open(folder, &volume))
		return NULL;
	if (streq(volume.type, "ecryptfs") || starts_with(volume.type, "fuse."))
		return xasprintf("%s can be read only after a login", volume.folder);
	if (streq(volume.type, "tmpfs") || streq(volume.folder, "/tmp") ||
	    starts_with(volume.folder, "/tmp/"))
		return xasprintf("%s does not outlast a reboot", volume.folder);
	return NULL;
}

char *why_by_hand(const struct rounds *rounds)
{
	auto_free char *program = own_program();
	const char *const paths[] = { program, ".", rounds->sweep->path };
	char *reason = why_it_asks();

	if (reason)
		return reason;
	if (!is_folder("/run/systemd/system"))
		return xstrdup("it does not run systemd");
	if (!program || strpbrk(program, "\"'\\%$\n"))
		return xstrdup("systemd can't start bootvet by the path that it has");
	for (size_t i = 0; i < ARRAY_SIZE(paths) && !reason; i++)
		reason = why_it_goes(paths[i]);
	return reason;
}

/* The files that sd_session_get_class(3) reads. A greeter or a cron job has another class. */
static char *user_of_session(const char *folder, const char *name)
{
	auto_free char *path = xasprintf("%s/%s", folder, name), *text = NULL;
	const char *user;

	/* Beside each lies a FIFO. */
	if (!is_file(path) || read_file(path, MIB, &text, NULL) || !strstr(text, "\nCLASS=user"))
		return NULL;
	user = strstr(text, "\nUSER=");
	user = user ? user + strlen("\nUSER=") : "someone";
	return xasprintf("%.*s", (int)strcspn(user, "\n"), user);
}

char *someone_logged_in(const char *sessions, const char *utmp)
{
	auto_closedir DIR *entries = opendir(sessions);
	char *user = NULL;

	for (const struct dirent *entry; entries && !user && (entry = readdir(entries));)
		user = user_of_session(sessions, entry->d_name);
	/* A login that does not go through pam_systemd shows only here. */
	if (user || utmpxname(utmp))
		return user;
	setutxent();
	for (const struct utmpx *line; !user && (line = getutxent());)
		if (line->ut_type == USER_PROCESS && (!kill(line->ut_pid, 0) || errno == EPERM))
			user = xasprintf("%.*s", (int)sizeof(line->ut_user), line->ut_user);
	endutxent();
	return user;
}
