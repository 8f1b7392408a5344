#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>

#define LOCK_PATH "/run/bootvet.lock"

int ledger_lock(const char *command)
{
	static int lock = -1;

	if (lock >= 0)
		return 0;
	if (geteuid())
		return fail("%s needs root rights; run it with sudo", command);
	lock = open(LOCK_PATH, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (lock < 0)
		return fail("can't open " LOCK_PATH ": %s", strerror(errno));
	if (!flock(lock, LOCK_EX | LOCK_NB))
		return 0;
	close(lock);
	lock = -1;
	return fail("another install or uninstall is at work; wait for it");
}

static void take_record(struct ledger *ledger, const char *record)
{
	if (record_is(record, "installed") && !ledger->name) {
		record_get_u64(record, "id", &ledger->sweep);
		record_get_u32(record, "slots", &ledger->slots);
		ledger->name = record_dup(record, "name");
		ledger->loader = record_dup(record, "loader");
		ledger->boot_id = record_dup(record, "boot_id");
		ledger->armed = record_has(record, "armed", "1");
	} else if (record_is(record, "ban") && !ledger->ban) {
		ledger->ban = record_dup(record, "path");
		ledger->made_ban_folder = record_has(record, "made", "1");
	} else if (record_is(record, "folder") && !ledger->folder) {
		ledger->folder = record_dup(record, "path");
		ledger->folder_uuid = record_dup(record, "uuid");
	} else if (record_is(record, "hook") && !ledger->hook) {
		ledger->hook = record_dup(record, "path");
		ledger->made_hook = record_has(record, "made", "1");
	} else if (record_is(record, "store") && !ledger->store) {
		ledger->store = record_dup(record, "path");
		ledger->store_uuid = record_dup(record, "uuid");
	} else if (record_is(record, "place")) {
		place_parse(record, &ledger->place);
	}
}

int ledger_read(struct ledger *ledger)
{
	auto_strlist struct strlist records = { 0 };
	auto_free char *text = NULL;
	int err = read_file(LEDGER_PATH, MIB, &text, NULL);

	*ledger = (struct ledger){ 0 };
	if (err)
		return err == -ENOENT ? err
				      : fail("can't read " LEDGER_PATH ": %s", strerror(-err));
	xsplit(&records, text, "\n");
	for (size_t i = 0; i < records.count; i++)
		take_record(ledger, records.items[i]);
	if (!ledger->name || !ledger->loader || !ledger->boot_id || !ledger->folder ||
	    !streq(basename(ledger->folder), "bootvet") || !ledger->folder_uuid || !ledger->hook ||
	    !ledger->store)
		return fail(LEDGER_PATH
			    " is damaged; bootvet-install(7) tells how to uninstall by hand");
	return 0;
}

static bool add_file(char **text, const char *type, const char *path, const char *key,
		     const char *value)
{
	struct record record;

	record_start(&record, type);
	record_add(&record, "path", path);
	record_add(&record, key, value);
	xappend(text, "%s\n", record.text);
	return !record.cut;
}

int ledger_write(const struct ledger *ledger)
{
	auto_free char *text = NULL;
	struct record record;
	int err;

	record_start(&record, "installed");
	record_addf(&record, "id", "0x%016" PRIx64, ledger->sweep);
	record_add(&record, "name", ledger->name);
	record_add(&record, "loader", ledger->loader);
	record_add_u64(&record, "slots", ledger->slots);
	record_add(&record, "boot_id", ledger->boot_id);
	record_add(&record, "armed", ledger->armed ? "1" : NULL);
	xappend(&text, "%s\n", record.text);
	if (ledger->ban)
		add_file(&text, "ban", ledger->ban, "made", ledger->made_ban_folder ? "1" : "0");
	if (!add_file(&text, "folder", ledger->folder, "uuid", ledger->folder_uuid) ||
	    !add_file(&text, "hook", ledger->hook, "made", ledger->made_hook ? "1" : "0") ||
	    !add_file(&text, "store", ledger->store, "uuid", ledger->store_uuid))
		return fail("a path is too long for " LEDGER_PATH "; choose a shorter one");
	if (ledger->place.map.count) {
		place_format(&ledger->place, &record);
		xappend(&text, "%s\n", record.text);
	}
	err = make_folders(LEDGER_FOLDER);
	return err ? err : durable_put(LEDGER_PATH, text, strlen(text));
}

int ledger_tidy(void)
{
	int err = durable_remove_partial(LEDGER_PATH);

	/* It stays if it holds results. */
	rmdir(LEDGER_FOLDER);
	return err;
}

void ledger_free(struct ledger *ledger)
{
	free(ledger->name);
	free(ledger->loader);
	free(ledger->boot_id);
	free(ledger->folder);
	free(ledger->folder_uuid);
	free(ledger->hook);
	free(ledger->ban);
	free(ledger->store);
	free(ledger->store_uuid);
	*ledger = (struct ledger){ 0 };
}

char *ledger_saved_path(const struct ledger *ledger)
{
	return xasprintf(SAVED_RESULTS "/%016" PRIx64 ".store", ledger->sweep);
}

char *ledger_boot_id(void)
{
	char id[64];

	read_value("/proc/sys/kernel/random/boot_id", id, sizeof(id));
	return xstrdup(id);
}
