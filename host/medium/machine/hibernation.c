#include "host/base/base.h"
#include "host/medium/machine/private.h"

/* systemd sets it when it hibernates, also to a file, and clears it at the next boot. */
#define HIBERNATE_LOCATION "HibernateLocation-8cf2644b-4b0b-428f-9387-6d876050dc67"
#define BAN_FILE "/systemd/sleep.conf.d/bootvet.conf"
#define SHUT_WINDOWS_DOWN "start Windows, and leave it by Restart"

int hibernation_check(void)
{
	auto_strlist struct strlist nodes = { 0 };

	devices_list(&nodes);
	for (size_t i = 0; i < nodes.count; i++) {
		auto_free char *type = device_tag(nodes.items[i], "TYPE");

		if (type && streq(type, "swsuspend"))
			return fail("%s holds a hibernation image, and bootvet would change disks "
				    "under it; resume that system and shut it down first",
				    nodes.items[i]);
	}
	if (firmware_has(HIBERNATE_LOCATION))
		return fail("the UEFI variable HibernateLocation tells of a hibernation image; "
			    "resume that system and shut it down first");
	return 0;
}

char *hibernation_objection(const struct volume *volume, bool windows_is_off)
{
	auto_free char *why = NULL;
	enum windows_state state = windows_mounts(volume) ? windows_state(&why) : WINDOWS_OFF;

	if (state == WINDOWS_OFF || (state == WINDOWS_UNKNOWN && windows_is_off))
		return NULL;
	return xasprintf("%s is in use by Windows too, and %s; " SHUT_WINDOWS_DOWN "%s",
			 volume->folder, why,
			 state == WINDOWS_UNKNOWN ? ", and then add --windows-is-off" : "");
}

/* Other systems share only FAT. */
int hibernation_check_file(const char *path)
{
	auto_free char *folder = folder_of(path), *objection = NULL;
	auto_volume struct volume volume = { 0 };

	if (volume_open(folder, &volume) || !streq(volume.type, "vfat"))
		return 0;
	objection = hibernation_objection(&volume, true);
	return objection ? fail("%s", objection) : hibernation_check();
}

const char *hibernation_ban_path(bool lasting)
{
	return !is_folder("/run/systemd/system") ? NULL
	       : lasting			 ? "/etc" BAN_FILE
						 : "/run" BAN_FILE;
}

/* systemd reads it anew whenever it is to sleep: systemd-sleep.conf(5). */
int hibernation_ban(const struct ledger *ledger)
{
	static const char text[] = "# A sweep is armed. \"bootvet uninstall\" removes this file.\n"
				   "[Sleep]\nAllowHibernation=no\nAllowHybridSleep=no\n"
				   "AllowSuspendThenHibernate=no\n";
	auto_free char *folder = ledger->ban ? folder_of(ledger->ban) : NULL;
	int err = folder ? make_folders(folder) : 0;

	return err || !folder ? err : durable_put(ledger->ban, text, strlen(text));
}

int hibernation_allow(const struct ledger *ledger)
{
	auto_free char *folder = ledger->ban ? folder_of(ledger->ban) : NULL;
	int err = folder ? durable_remove(ledger->ban) : 0;

	if (!err && folder && ledger->made_ban_folder)
		rmdir(folder);
	return err;
}
