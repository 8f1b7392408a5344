#include "init/private.h"
#include "lib/io.h"
#include "lib/recovery.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <time.h>

#define FOLDER "/sys/fs/pstore"
#define LARGEST_DUMP (1 * MIB)
#define LONGEST_LINE 200
#define MOST_LINES 48
/* For a dead slot and the firmware after it. */
#define SECONDS_A_SLOT 300

static void take_lines(struct record_queue *queue, char *dump, uint64_t clock)
{
	static const char *const signs[] = { "Kernel panic - not syncing: ", "RIP: 0010:",
					     " Comm: " };
	static unsigned int kept;

	while (dump) {
		const char *line = strsep(&dump, "\n");
		struct record record;

		for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
			/* The panic's own line is kept however many came before it. */
			if (!strstr(line, signs[i]) || kept >= (i ? MOST_LINES : 2 * MOST_LINES))
				continue;
			record_start(&record, "pstore");
			record_add_u64(&record, "clock", clock);
			record_addf(&record, "text", "%.*s", LONGEST_LINE, line);
			if (!strlist_has(&queue->records, record.text)) {
				record_queue_add(queue, record.text);
				kept++;
			}
		}
	}
}

/* Adds the names of the dumps that it has read. */
static void read_dumps(struct record_queue *queue, DIR *folder, time_t since, struct strlist *names)
{
	const struct dirent *entry;

	while ((entry = readdir(folder))) {
		auto_close int fd = openat(dirfd(folder), entry->d_name, O_RDONLY | O_CLOEXEC);
		auto_free char *dump = NULL;
		struct stat status;

		/* ".enc.z" is one that this kernel could not unpack; a later one may. */
		if (!starts_with(entry->d_name, "dmesg-") || strstr(entry->d_name, ".enc.z") ||
		    fstat(fd, &status) || status.st_mtime < since ||
		    status.st_mtime >= queue->boot->clock ||
		    read_stream(fd, LARGEST_DUMP, &dump, NULL))
			continue;
		take_lines(queue, dump, (uint64_t)status.st_mtime);
		strlist_add(names, entry->d_name);
	}
}

void pstore_collect(struct record_queue *queue, struct origin origin)
{
	const struct boot *boot = queue->boot;
	/* Until a slot has reached the store, nothing tells the sweep's start from home's end. */
	time_t since = origin.slot ? (time_t)origin.clock
				   : boot->clock - (time_t)(boot->slot - 1) * SECONDS_A_SLOT;
	auto_strlist struct strlist names = { 0 };
	auto_closedir DIR *folder = NULL;

	if (!access("/sys/firmware/efi", F_OK))
		modules_load(PSTORE_MODULE);
	if (mount("pstore", FOLDER, "pstore", 0, NULL))
		return;
	folder = opendir(FOLDER);
	if (folder)
		read_dumps(queue, folder, since, &names);
	if (!folder || !names.count)
		return;
	record_queue_flush(queue);
	for (size_t i = 0; i < names.count && origin.slot && queue->disks; i++)
		unlinkat(dirfd(folder), names.items[i], 0);
}
