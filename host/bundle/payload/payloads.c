#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/bundle/payload/private.h"
#include "lib/io.h"

#include <fcntl.h>
#include <sys/param.h>

#define DEFAULT_EXT4_SPACE_MIB 256
/* With an eighth of the rest: for the journal, the tables and busybox. */
#define EXT4_SPARE_MIB 64
#define BYTES_AN_INODE (16 * KIB)

/* The size comes from the sweep alone, so the file system is the same on any partition. */
static void size_ext4(struct payloads *payloads, const struct payload *load,
		      const struct payload_bulk *bulk, struct sweep_section *settings)
{
	uint64_t space =
		section_has(&load->section, "space") ? load->keys.space : DEFAULT_EXT4_SPACE_MIB;
	uint64_t mib = howmany(bulk->bytes, MIB) + space;

	mib += mib / 8 + EXT4_SPARE_MIB;
	section_set_number(settings, "ext4_mib", mib);
	section_set_number(settings, "ext4_inodes",
			   bulk->files + (space + EXT4_SPARE_MIB) * MIB / BYTES_AN_INODE);
	/* The last MiB has the label. */
	payloads->scratch_bytes = MAX(payloads->scratch_bytes, (mib + 1) * MIB);
}

static int gather_load(struct payloads *payloads, int fd, const struct sweep *sweep, size_t index)
{
	const struct payload *load = &sweep->payloads[index];
	struct packed_load *packed = &payloads->loads[index];
	struct payload_bulk bulk = { 0 };
	int err = payload_images_write(payloads, fd, sweep, index, &bulk);

	packed->ram_mib = load->keys.memory;
	if (streq(load->keys.scratch, "ext4"))
		size_ext4(payloads, load, &bulk, &packed->settings);
	else
		packed->ram_mib += howmany(bulk.bytes, MIB) + load->keys.space;
	if (packed->ram_mib)
		section_set_number(&packed->settings, "ram_mib", packed->ram_mib);
	return err;
}

int payloads_gather(struct payloads *payloads, const struct sweep *sweep, const char *scratch)
{
	auto_close int fd = -1;
	int err = 0;

	payloads->load_count = sweep->payload_count;
	payloads->loads = xcalloc(payloads->load_count, sizeof(*payloads->loads));
	payloads->path = xasprintf("%s/payloads", scratch);
	fd = open(payloads->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	if (fd < 0)
		return fail("can't write %s: %s", payloads->path, strerror(errno));
	for (size_t i = 0; i < sweep->payload_count && !err; i++)
		if (sweep_runs_payload(sweep, &sweep->payloads[i]))
			err = gather_load(payloads, fd, sweep, i);
	message_place(NULL, 0);
	if (!err && ftruncate(fd, (off_t)payloads->bytes))
		return fail("can't write %s: %s", payloads->path, strerror(errno));
	return err;
}

uint64_t payloads_partition_bytes(const struct payloads *payloads, enum payload_use use)
{
	if (use == USE_SCRATCH)
		return payloads->scratch_bytes;
	if (payloads->in_archives || !payloads->bytes)
		return 0;
	return roundup(PAYLOAD_LABEL_BYTES + payloads->bytes, MIB);
}

static int copy_images(const struct payloads *payloads, const struct payload_area *area)
{
	auto_close int fd = open(payloads->path, O_RDONLY | O_CLOEXEC);
	int err = fd < 0 ? -errno : 0;
	auto_free char *chunk = xcalloc(MIB, 1);

	for (uint64_t done = 0; done < payloads->bytes && !err; done += MIB) {
		size_t size = MIN(MIB, payloads->bytes - done);

		err = stop_asked() ? -EINTR : pread_all(fd, chunk, size, done);
		if (!err)
			err = pwrite_all(area->fd, chunk, size,
					 area->offset + PAYLOAD_LABEL_BYTES + done);
	}
	return err;
}

int payloads_write(const struct payloads *payloads, const struct payload_area *area,
		   enum payload_use use, uint64_t sweep)
{
	auto_free char *zeros = xcalloc(MIB, 1);
	/* The label first: a partition that is left half written is still known as bootvet's. */
	int err = payload_label_write(area, use, sweep);

	if (err)
		return err;
	return use == USE_PAYLOADS ? copy_images(payloads, area)
				   : pwrite_all(area->fd, zeros, MIB, area->offset);
}

void payloads_free(struct payloads *payloads)
{
	for (size_t i = 0; i < payloads->load_count; i++)
		section_free(&payloads->loads[i].settings);
	free(payloads->loads);
	free(payloads->path);
	free(payloads->images);
	*payloads = (struct payloads){ 0 };
}
