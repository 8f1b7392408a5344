#include "init/private.h"
#include "lib/io.h"
#include "lib/marks.h"
#include "lib/recovery.h"
#include "lib/skip.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

struct cargo {
	const char *bytes;
	size_t size;
	const char *files; /* after the records */
	char record[RECORD_MAX];
};

static uint32_t next_slot(const struct journal *journal)
{
	const struct plan *plan = &journal->boot->plan;
	struct store_block table;

	if (store_read_block(&journal->disks->store, STORE_SKIP_BLOCK, &table))
		return 0;
	for (uint32_t slot = journal->boot->slot + 1; slot <= plan->slot_count; slot++)
		if (slot <= skip_table_get(&table, plan->order[slot - 1]))
			return slot;
	return 0;
}

/* It stays mapped: this process is about to end. */
static int open_cargo(uint32_t variant, struct cargo *cargo)
{
	auto_close int fd = open(CARGO_PATH, O_RDONLY | O_CLOEXEC);
	struct stat status;
	char start[32];
	const char *line;

	if (fstat(fd, &status))
		return -ENODATA;
	cargo->size = (size_t)status.st_size;
	cargo->bytes = mmap(NULL, cargo->size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (cargo->bytes == MAP_FAILED)
		return -errno;
	cargo->files = memchr(cargo->bytes, '\0', cargo->size);
	snprintf(start, sizeof(start), "cargo variant=%u ", variant);
	line = cargo->files ? strstr(cargo->bytes, start) : NULL;
	if (!line)
		return -ENODATA;
	cargo->files++;
	snprintf(cargo->record, sizeof(cargo->record), "%.*s", (int)strcspn(line, "\n"), line);
	return 0;
}

static int unpack(const struct cargo *cargo, const char *key, const char *size_key, int fd)
{
	uint64_t at = 0, size = 0, room = cargo->size - (size_t)(cargo->files - cargo->bytes);

	if (fd < 0)
		return -errno;
	if (!record_get_u64(cargo->record, key, &at) ||
	    !record_get_u64(cargo->record, size_key, &size) || at > room || size > room - at)
		return -ENODATA;
	return write_all(fd, cargo->files + at, size);
}

/* As one more member of the archive: Documentation/driver-api/early-userspace/buffer-format.rst */
static int pass_cargo_on(const struct cargo *cargo, int fd)
{
	static const char zeros[3];
	char header[160] = "";
	int length = snprintf(header, sizeof(header),
			      "070701%08x%08x%016x%08x%08x%08zx%032x%08zx%08x%s", 1, S_IFREG | 0644,
			      0, 1, 0, cargo->size, 0, sizeof(CARGO_PATH) - 1, 0, &CARGO_PATH[1]);
	int err = write_all(fd, header, ((size_t)length + 4) & ~(size_t)3);

	if (!err)
		err = write_all(fd, cargo->bytes, cargo->size);
	return err ? err : write_all(fd, zeros, -cargo->size & 3);
}

static int load(const struct cargo *cargo, uint32_t slot)
{
	static const char *const paths[] = { "/bootvet/next-kernel", "/bootvet/next-archive" };
	static char own[RECORD_MAX], arguments[RECORD_MAX], cmdline[2 * RECORD_MAX + 64];
	int files[2], err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		auto_close int fd = open(paths[i], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

		if (!err)
			err = i ? unpack(cargo, "archive", "archive_bytes", fd)
				: unpack(cargo, "kernel", "kernel_bytes", fd);
		if (!err && i)
			err = pass_cargo_on(cargo, fd);
		/* The kernel takes no file that is open for writing. */
		files[i] = open(paths[i], O_RDONLY | O_CLOEXEC);
	}
	record_get(cargo->record, "cmdline", own, sizeof(own));
	record_get(cargo->record, "arguments", arguments, sizeof(arguments));
	snprintf(cmdline, sizeof(cmdline), "%s " KEXEC_WORD " bootvet.slot=%u%s", own, slot,
		 arguments);
	if (!err &&
	    syscall(SYS_kexec_file_load, files[0], files[1], strlen(cmdline) + 1, cmdline, 0UL))
		err = -errno;
	close_fd(&files[0]);
	close_fd(&files[1]);
	return err;
}

uint32_t kexec_load_next(struct journal *journal)
{
	const struct boot *boot = journal->boot;
	struct cargo cargo = { 0 };
	uint32_t slot;
	int err;

	if (!streq(boot->plan.loader, "kexec") || !journal->disks)
		return 0;
	slot = next_slot(journal);
	if (!slot)
		return 0;
	err = open_cargo(boot->plan.order[slot - 1], &cargo);
	/* Only the firmware's loader can arm the watchdog, or be sure to disarm it. */
	if (!err && record_has(cargo.record, "armed", "1") != boot->armed)
		return 0;
	if (!err)
		err = load(&cargo, slot);
	if (err)
		journal_note(journal,
			     "the next slot boots through the firmware, since kexec failed: %s",
			     err == -ENOSYS ? "it needs CONFIG_KEXEC_FILE" : strerror(-err));
	return err ? 0 : slot;
}

bool kexec_commit(const struct journal *journal, uint32_t slot)
{
	const struct boot *boot = journal->boot;

	if (!journal->disks || mark_write(&journal->disks->store, MARK_RESUME, slot + 1))
		return false;
	for (uint32_t i = boot->slot + 1; i <= slot; i++)
		console_frame(&(struct frame){ boot->sweep, i, SEQUENCE_LOADER,
					       i == slot ? "try" : "pass" });
	return true;
}
