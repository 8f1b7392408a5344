#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/private.h"

#include <elf.h>
#include <zlib.h>

#define SECTOR 512
#define AGAIN "copy or build it again"

/* Offsets in the setup header. */
enum {
	SETUP_SECTS = 0x1f1,
	SYSSIZE = 0x1f4,
	PROTOCOL = 0x206,
	KERNEL_VERSION = 0x20e,
	XLOADFLAGS = 0x236,
	CMDLINE_SIZE = 0x238,
	PAYLOAD_OFFSET = 0x248,
	PAYLOAD_LENGTH = 0x24c,
};

#define PROTOCOL_WITH_PAYLOAD 0x208
#define PROTOCOL_WITH_XLOADFLAGS 0x20c
#define XLF_KERNEL_64 1
#define FIRST_WITHOUT_CRC "6.15"

/* Offsets from the PE signature of what signing changes. */
#define PE_CHECKSUM 88
#define PE_CERTIFICATES 168

static int refuse_32_bit(const char *name)
{
	return fail("%s is a 32-bit x86 kernel; bootvet needs one built with CONFIG_64BIT=y", name);
}

/*
 * Whether the CRC at the end proves a change. Newer kernels have none. Signing breaks it, so a
 * signed image proves nothing.
 */
static bool crc_differs(struct bytes image, const char *release)
{
	size_t pe = pe_header(image);
	uint32_t stored = (uint32_t)bytes_number(image, image.size - 4, 4);

	if (!release || strverscmp(release, FIRST_WITHOUT_CRC) >= 0)
		return false;
	if (pe && (bytes_number(image, pe + PE_CHECKSUM, 4) ||
		   bytes_number(image, pe + PE_CERTIFICATES, 8)))
		return false;
	return stored && stored != (uint32_t)~crc32_z(0, image.data, image.size - 4);
}

static int check_elf(const char *name, struct bytes elf)
{
	struct file_identity identity = format_identify(elf);

	if (identity.format == FORMAT_VMLINUX)
		return 0;
	if (bytes_have(elf, 0, ELFMAG) && bytes_number(elf, EI_CLASS, 1) == ELFCLASS32)
		return refuse_32_bit(name);
	return fail("%s is damaged: what it unpacks to is %s; " AGAIN, name, identity.what);
}

/* Kbuild ends each payload with its unpacked size. For gzip, that is part of the stream. */
static int unpack(const char *name, struct bytes payload, struct kernel_image *image)
{
	size_t promised = bytes_number(payload, payload.size - 4, 4);
	int error;

	image->codec = codec_detect(payload);
	if (image->codec && !streq(image->codec->name, "gzip"))
		payload.size -= 4;
	error = decompress_quietly(payload, KERNEL_SIZE_MAX, &image->elf);
	if (error == -ENOTSUP)
		return 0;
	if (error)
		return decompress_explain(name, payload, KERNEL_SIZE_MAX,
					  error == -ENODATA ? -EBADMSG : error);
	if (image->elf.size != promised)
		return fail("%s is damaged: it unpacks to %zu bytes, not %zu; " AGAIN, name,
			    image->elf.size, promised);
	return check_elf(name, blob_bytes(&image->elf));
}

int bzimage_read(const char *name, struct bytes file, struct kernel_image *image)
{
	size_t sectors = bytes_number(file, SETUP_SECTS, 1);
	size_t setup = ((sectors ? sectors : 4) + 1) * SECTOR;
	size_t size = setup + bytes_number(file, SYSSIZE, 4) * 16;
	size_t protocol = bytes_number(file, PROTOCOL, 2);
	size_t version = bytes_number(file, KERNEL_VERSION, 2);
	struct bytes payload = bytes_part(file, setup + bytes_number(file, PAYLOAD_OFFSET, 4),
					  bytes_number(file, PAYLOAD_LENGTH, 4));

	/* The size is in 16-byte units, rounded up. */
	if (file.size < setup || file.size + 15 < size)
		return fail("%s is truncated: it has %zu of %zu bytes; " AGAIN, name, file.size,
			    size);
	if (protocol < PROTOCOL_WITH_PAYLOAD)
		return fail("%s has boot protocol %zu.%02zu, so it is older than Linux 2.6.26 or "
			    "not Linux; name a newer kernel",
			    name, protocol >> 8, protocol & 0xff);
	if (protocol >= PROTOCOL_WITH_XLOADFLAGS &&
	    !(bytes_number(file, XLOADFLAGS, 2) & XLF_KERNEL_64))
		return refuse_32_bit(name);
	if (payload.size < 16)
		return fail("%s is damaged: its header points to no kernel inside it; " AGAIN,
			    name);
	if (unpack(name, payload, image))
		return failure();
	image->release = version ? bytes_text(bytes_from(file, SECTOR + version), " /") : NULL;
	if (crc_differs(bytes_part(file, 0, size), image->release)) {
		if (image->elf.data && !image->codec->checksum)
			return fail("%s is damaged: its CRC is wrong; " AGAIN, name);
		warn("%s was changed after it was built: its CRC is wrong", name);
	}

	image->has_bzimage = true;
	image->cmdline_max = (uint32_t)bytes_number(file, CMDLINE_SIZE, 4);
	image->efi_stub = pe_header(file) != 0;
	return 0;
}
