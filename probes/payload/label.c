#include "lib/io.h"
#include "lib/record.h"
#include "probes/payload/payload.h"

#include <inttypes.h>

#define LABEL_TYPE "bootvet-partition"
/* s_volume_name, in Documentation/filesystems/ext4/super.rst */
#define VOLUME_NAME_OFFSET (1024 + 0x78)

const char *payload_use_name(enum payload_use use)
{
	return use == USE_PAYLOADS ? "payload" : "scratch";
}

static uint64_t label_offset(const struct payload_area *area, enum payload_use use)
{
	return area->offset + (use == USE_PAYLOADS ? 0 : area->size - PAYLOAD_LABEL_BYTES);
}

int payload_label_write(const struct payload_area *area, enum payload_use use, uint64_t sweep)
{
	char block[PAYLOAD_LABEL_BYTES] = "";

	snprintf(block, sizeof(block), LABEL_TYPE " use=%s sweep=0x%016" PRIx64 " size=%" PRIu64,
		 payload_use_name(use), sweep, area->size);
	return pwrite_all(area->fd, block, sizeof(block), label_offset(area, use));
}

bool payload_area_is_blank(const struct payload_area *area, uint64_t start)
{
	auto_free char *bytes = malloc(MIB);

	return bytes && start + MIB <= area->size &&
	       !pread_all(area->fd, bytes, MIB, area->offset + start) && !bytes[0] &&
	       memcmp(bytes, bytes + 1, MIB - 1) == 0;
}

/* Not every mkfs clears the last block, so the start must be bootvet's too. */
static bool starts_as_scratch(const struct payload_area *area)
{
	char name[sizeof(PAYLOAD_VOLUME_NAME)];

	if (pread_all(area->fd, name, sizeof(name), area->offset + VOLUME_NAME_OFFSET))
		return false;
	return memcmp(name, PAYLOAD_VOLUME_NAME, sizeof(name)) == 0 ||
	       payload_area_is_blank(area, 0);
}

bool payload_label_read(const struct payload_area *area, enum payload_use use, uint64_t *sweep)
{
	char block[PAYLOAD_LABEL_BYTES + 1] = "";
	uint64_t size = 0;

	if (area->size < MIB ||
	    pread_all(area->fd, block, PAYLOAD_LABEL_BYTES, label_offset(area, use)))
		return false;
	return record_is(block, LABEL_TYPE) && record_has(block, "use", payload_use_name(use)) &&
	       record_get_u64(block, "size", &size) && size == area->size &&
	       record_get_u64(block, "sweep", sweep) &&
	       (use == USE_PAYLOADS || starts_as_scratch(area));
}
