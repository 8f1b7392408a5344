#include "init/private.h"
#include "lib/io.h"
#include "lib/recovery.h"
#include "lib/skip.h"
#include "lib/slot-variables.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

struct boot_files {
	const char *bytes;
	size_t size;
	const char *files; /* after the records */
	char record[RECORD_MAX];
};

static uint32_t next_slot(const struct record_queue *queue)
{
	const struct plan *plan = &queue->boot->plan;
	struct store_block table;

	if (store_read_block(&queue->disks->store, STORE_SKIP_BLOCK, &table))
		return 0;
	for (uint32_t slot = queue->boot->slot + 1; slot <= plan->slot_count; slot++)
		if (slot <= skip_table_get(&table, plan->order[slot - 1]))
			return slot;
	return 0;
}

/* It stays mapped: this process is about to end. */
static int open_boot_files(uint32_t variant, struct boot_files *boot_files)
{
	auto_close int fd = open(BOOT_FILES_PATH, O_RDONLY | O_CLOEXEC);
	struct stat status;
	char start[32];
	const char *line;

	if (fstat(fd, &status))
		return -ENODATA;
	boot_files->size = (size_t)status.st_size;
	boot_files->bytes = mmap(NULL, boot_files->size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (boot_files->bytes == MAP_FAILED)
		return -errno;
	boot_files->files = memchr(boot_files->bytes, '\0', boot_files->size);
	snprintf(start, sizeof(start), "files variant=%u ", variant);
	line = boot_files->files ? strstr(boot_files->bytes, start) : NULL;
	if (!line)
		return -ENODATA;
	boot_files->files++;
	snprintf(boot_files->record, sizeof(boot_files->record), "%.*s", (int)strcspn(line, "\n"),
		 line);
	return 0;
}

static int unpack(const struct boot_files *boot_files, const char *key, const char *size_key,
		  int fd)
{
	uint64_t at = 0, size = 0,
		 room = boot_files->size - (size_t)(boot_files->files - boot_files->bytes);

	if (fd < 0)
		return -errno;
	if (!record_get_u64(boot_files->record, key, &at) ||
	    !record_get_u64(boot_files->record, size_key, &size) || at > room || size > room - at)
		return -ENODATA;
	return write_all(fd, boot_files->files + at, size);
}

/* As one more member of the archive: Documentation/driver-api/early-userspace/buffer-format.rst */
static int pass_boot_files_on(const struct boot_files *boot_files, int fd)
{
	static const char zeros[3];
	char header[160] = "";
	int length =
		snprintf(header, sizeof(header), "070701%08x%08x%016x%08x%08x%08zx%032x%08zx%08x%s",
			 1, S_IFREG | 0644, 0, 1, 0, boot_files->size, 0,
			 sizeof(BOOT_FILES_PATH) - 1, 0, &BOOT_FILES_PATH[1]);
	int err = write_all(fd, header, ((size_t)length + 4) & ~(size_t)3);

	if (!err)
		err = write_all(fd, boot_files->bytes, boot_files->size);
	return err ? err : write_all(fd, zeros, -boot_files->size & 3);
}

static int load(const struct boot_files *boot_files, uint32_t slot)
{
	static const char *const paths[] = { "/bootvet/next-kernel", "/bootvet/next-archive" };
	static char own[RECORD_MAX], arguments[RECORD_MAX], cmdline[2 * RECORD_MAX + 64];
	int files[2], err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		auto_close int fd = open(paths[i], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

		if (!err)
			err = i ? unpack(boot_files, "archive", "archive_bytes", fd)
				: unpack(boot_files, "kernel", "kernel_bytes", fd);
		if (!err && i)
			err = pass_boot_files_on(boot_files, fd);
		/* The kernel takes no file that is open for writing. */
		files[i] = open(paths[i], O_RDONLY | O_CLOEXEC);
	}
	record_get(boot_files->record, "cmdline", own, sizeof(own));
	record_get(boot_files->record, "arguments", arguments, sizeof(arguments));
	snprintf(cmdline, sizeof(cmdline), "%s " KEXEC_WORD " bootvet.slot=%u%s", own, slot,
		 arguments);
	if (!err &&
	    syscall(SYS_kexec_file_load, files[0], files[1], strlen(cmdline) + 1, cmdline, 0UL))
		err = -errno;
	close_fd(&files[0]);
	close_fd(&files[1]);
	return err;
}

uint32_t kexec_load_next(struct record_queue *queue)
{
	const struct boot *boot = queue->boot;
	struct boot_files boot_files = { 0 };
	uint32_t slot;
	int err;

	if (!streq(boot->plan.loader, "kexec") || !queue->disks)
		return 0;
	slot = next_slot(queue);
	if (!slot)
		return 0;
	err = open_boot_files(boot->plan.order[slot - 1], &boot_files);
	/* Only the firmware's loader can arm the watchdog, or be sure to disarm it. */
	if (!err && record_has(boot_files.record, "armed", "1") != boot->armed)
		return 0;
	if (!err)
		err = load(&boot_files, slot);
	if (err)
		record_queue_note(
			queue, "the next slot boots through the firmware, since kexec failed: %s",
			err == -ENOSYS ? "it needs CONFIG_KEXEC_FILE" : strerror(-err));
	return err ? 0 : slot;
}

bool kexec_commit(const struct record_queue *queue, uint32_t slot)
{
	const struct boot *boot = queue->boot;

	if (!queue->disks || slot_variable_write(&queue->disks->store, RESUME_VARIABLE, slot + 1))
		return false;
	for (uint32_t i = boot->slot + 1; i <= slot; i++)
		console_frame(&(struct frame){ boot->sweep, i, SEQUENCE_LOADER,
					       i == slot ? "try" : "pass" });
	return true;
}
