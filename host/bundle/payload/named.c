#include "host/base/base.h"
#include "host/bundle/bundle.h"

#include <fcntl.h>
#include <sys/stat.h>

static const char *const keys[] = {
	[USE_PAYLOADS] = "payload_partition",
	[USE_SCRATCH] = "scratch_partition",
};

const char *payloads_partition(const struct sweep *sweep, enum payload_use use)
{
	return use == USE_PAYLOADS ? sweep->keys.payload_partition : sweep->keys.scratch_partition;
}

/* Every format keeps its signature in the first or the last MiB. */
static bool is_free(const struct payload_area *area, enum payload_use use)
{
	uint64_t earlier = 0;

	return payload_label_read(area, use, &earlier) ||
	       (payload_area_is_blank(area, 0) && payload_area_is_blank(area, area->size - MIB));
}

/* Leaves the descriptor, if there is one, to the caller. */
static int open_named(const struct payloads *payloads, const struct sweep *sweep,
		      enum payload_use use, int access, struct payload_area *area)
{
	uint64_t needed = payloads_partition_bytes(payloads, use);
	const char *path = payloads_partition(sweep, use);
	struct stat status;
	off_t size;

	sweep_place(sweep, &sweep->section, keys[use]);
	if (!*path)
		return fail(
			"scratch = ext4 needs a partition; name an empty one of %llu MiB or more "
			"with \"scratch_partition = DEVICE\" under [sweep]",
			needed / MIB);
	if (stat(path, &status) || !S_ISBLK(status.st_mode))
		return fail("%s is no block device; name a partition", path);
	/* O_EXCL fails for a device that is mounted or otherwise held. */
	area->fd = open(path, access | O_EXCL | O_CLOEXEC);
	size = area->fd < 0 ? -1 : lseek(area->fd, 0, SEEK_END);
	if (size < 0)
		return fail("can't open %s: %s; name a partition that nothing uses", path,
			    strerror(errno));
	area->size = (uint64_t)size;
	if (area->size < needed)
		return fail("%s has %llu MiB, and this sweep needs %llu there; name a larger one",
			    path, area->size / MIB, needed / MIB);
	if (!is_free(area, use))
		return fail("%s holds data, so it stays as it is; if none of that is needed, fill "
			    "it with zeros (blkdiscard -z)",
			    path);
	return 0;
}

static int check_named(const struct payloads *payloads, const struct sweep *sweep,
		       enum payload_use use)
{
	struct payload_area area = { .fd = -1 };
	int err = payloads_partition_bytes(payloads, use)
			  ? open_named(payloads, sweep, use, O_RDONLY, &area)
			  : 0;

	close_fd(&area.fd);
	return err;
}

static bool same_device(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && S_ISBLK(first.st_mode) &&
	       first.st_rdev == second.st_rdev;
}

int payloads_check_diskless(const struct sweep *sweep, const struct target *target)
{
	for (size_t i = 0; target->loader.diskless && i < sweep->payload_count; i++) {
		const struct payload *load = &sweep->payloads[i];

		if (!sweep_runs_payload(sweep, load) || !streq(load->keys.scratch, "ext4"))
			continue;
		sweep_place(sweep, &load->section, "scratch");
		return fail("the load %s needs a scratch partition, and a diskless slot touches no "
			    "disk; remove \"scratch = ext4\", or leave the load out",
			    load->name);
	}
	return 0;
}

int payloads_choose_home(struct payloads *payloads, const struct sweep *sweep,
			 const struct target *target)
{
	const bool this_machine = target->place == TARGET_THIS_MACHINE;
	int err = 0;

	payloads->in_archives =
		target->loader.diskless ||
		(!*sweep->keys.payload_partition &&
		 (this_machine || section_has(&sweep->section, keys[USE_PAYLOADS])));
	sweep_place(sweep, &sweep->section, keys[USE_SCRATCH]);
	if (this_machine && same_device(payloads_partition(sweep, USE_PAYLOADS),
					payloads_partition(sweep, USE_SCRATCH)))
		err = fail("payload_partition and scratch_partition are one device; name two");
	for (enum payload_use use = USE_PAYLOADS; use <= USE_SCRATCH && !err; use++) {
		sweep_place(sweep, &sweep->section, keys[use]);
		if (this_machine)
			err = check_named(payloads, sweep, use);
		else if (*payloads_partition(sweep, use))
			warn("%s is for \"bootvet install\"; %s", keys[use],
			     target->loader.diskless ? "a diskless slot touches no disk"
						     : "a packed disk has its own");
	}
	message_place(NULL, 0);
	return err;
}

static int write_named(const struct payloads *payloads, const struct sweep *sweep,
		       enum payload_use use, uint64_t id)
{
	struct payload_area area = { .fd = -1 };
	int err = open_named(payloads, sweep, use, O_RDWR, &area);
	auto_close int fd = area.fd;

	if (err)
		return err;
	err = payloads_write(payloads, &area, use, id);
	if (!err && fsync(fd))
		err = -errno;
	return err ? fail("can't write %s: %s", payloads_partition(sweep, use), strerror(-err)) : 0;
}

int payloads_write_named(const struct payloads *payloads, const struct sweep *sweep, uint64_t id)
{
	int err = 0;

	for (enum payload_use use = USE_PAYLOADS; use <= USE_SCRATCH && !err; use++)
		if (payloads_partition_bytes(payloads, use))
			err = write_named(payloads, sweep, use, id);
	message_place(NULL, 0);
	return err;
}
