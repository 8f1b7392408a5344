#include "lib/io.h"
#include "lib/macro.h"
#include "lib/number.h"
#include "probes/payload/payload.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <tar.h>

#define CHUNK (256 * KIB)
#define GNU_LONG_NAME 'L'
#define GNU_LONG_TARGET 'K'

struct tar_header {
	char name[100], mode[8], owners[16], size[12], time[12], sum[8], type, target[100];
	char rest[255];
};
_Static_assert(sizeof(struct tar_header) == TAR_BLOCK, "a header is a block");

struct reader {
	int fd;
	uint64_t offset, left, digest;
	char *chunk;
	size_t used, filled;
};

struct member {
	char *name, target[PATH_MAX];
	char type;
	mode_t mode;
	uint64_t size;
};

uint64_t payload_digest(uint64_t digest, const void *data, size_t size)
{
	for (size_t i = 0; i + sizeof(uint64_t) <= size; i += sizeof(uint64_t)) {
		uint64_t word;

		memcpy(&word, (const char *)data + i, sizeof(word));
		digest = ((digest ^ word) + 1) * UINT64_C(0x9e3779b97f4a7c15);
		digest ^= digest >> 32;
	}
	return digest;
}

int payload_image_parse(const char *text, struct payload_image *image)
{
	uint64_t *const fields[] = { &image->offset, &image->size, &image->digest };
	char copy[80], *rest = copy;

	snprintf(copy, sizeof(copy), "%s", text);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (!rest || parse_u64(strsep(&rest, ":"), fields[i]))
			return -EINVAL;
	return rest || image->size % TAR_BLOCK ? -EINVAL : 0;
}

/* Gives the next whole blocks: as many as are at hand, up to those that hold wanted bytes. */
static int take(struct reader *reader, uint64_t wanted, const char **data, size_t *size)
{
	if (reader->used == reader->filled) {
		size_t more = MIN(reader->left, CHUNK);
		int err = more ? pread_all(reader->fd, reader->chunk, more, reader->offset)
			       : -EBADMSG;

		if (err)
			return err == -ENODATA ? -EBADMSG : err;
		reader->digest = payload_digest(reader->digest, reader->chunk, more);
		reader->offset += more;
		reader->left -= more;
		reader->used = 0;
		reader->filled = more;
	}
	*data = reader->chunk + reader->used;
	*size = MIN(wanted, reader->filled - reader->used);
	reader->used += roundup(*size, TAR_BLOCK);
	return 0;
}

/* Passes that many bytes to memory if it is given, to a file if that is, or else over. */
static int pass(struct reader *reader, uint64_t bytes, char *memory, int file)
{
	for (uint64_t done = 0; done < bytes;) {
		const char *data = NULL;
		size_t size = 0;
		int err = take(reader, bytes - done, &data, &size);

		if (!err && memory)
			memcpy(memory + done, data, size);
		if (!err && file >= 0)
			err = write_all(file, data, size);
		if (err)
			return err;
		done += size;
	}
	return 0;
}

static uint64_t octal(const char *field, size_t width)
{
	uint64_t value = 0;

	for (size_t i = 0; i < width && field[i] >= '0' && field[i] <= '7'; i++)
		value = value * 8 + (uint64_t)(field[i] - '0');
	return value;
}

/* At the archive's end, the name is empty. */
static int read_member(struct reader *reader, struct member *member)
{
	struct tar_header header;

	member->name[0] = member->target[0] = '\0';
	for (;;) {
		int err = pass(reader, sizeof(header), (char *)&header, -1);
		char *text;

		if (err)
			return err;
		member->size = octal(header.size, sizeof(header.size));
		if (header.type != GNU_LONG_NAME && header.type != GNU_LONG_TARGET)
			break;
		text = header.type == GNU_LONG_NAME ? member->name : member->target;
		err = member->size < PATH_MAX ? pass(reader, member->size, text, -1) : -EBADMSG;
		if (err)
			return err;
		text[member->size] = '\0';
	}
	if (!member->name[0])
		snprintf(member->name, PATH_MAX, "%.*s", (int)sizeof(header.name), header.name);
	if (!member->target[0])
		snprintf(member->target, PATH_MAX, "%.*s", (int)sizeof(header.target),
			 header.target);
	member->type = header.type;
	member->mode = (mode_t)octal(header.mode, sizeof(header.mode));
	return 0;
}

static void make_parents(char *name)
{
	for (char *slash = name; (slash = strchr(slash + 1, '/')) && slash[1];) {
		*slash = '\0';
		mkdir(name, 0755);
		*slash = '/';
	}
}

/* Returns as the system call does. A regular file is left open. */
static int create(const struct member *member)
{
	switch (member->type) {
	case REGTYPE:
		return open(member->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, member->mode);
	case DIRTYPE:
		return mkdir(member->name, member->mode);
	case SYMTYPE:
		return symlink(member->target, member->name);
	case LNKTYPE:
		return link(member->target, member->name);
	default:
		errno = EBADMSG;
		return -1;
	}
}

static int unpack_member(struct reader *reader, const struct member *member)
{
	/* The order of unpacking must not tell make what is out of date. */
	static const struct timespec dates[2] = { { .tv_sec = 1 }, { .tv_sec = 1 } };
	auto_close int file = -1;
	int result = create(member), err;

	if (result < 0 && errno == ENOENT) {
		make_parents(member->name);
		result = create(member);
	}
	if (result < 0 && errno != EEXIST)
		return -errno;
	if (member->type == REGTYPE)
		file = result;
	err = pass(reader, member->size, NULL, file);
	if (file >= 0)
		futimens(file, dates);
	return err;
}

int payload_image_unpack(int fd, const struct payload_image *image, char name[PATH_MAX])
{
	auto_free char *chunk = malloc(CHUNK);
	struct reader reader = { fd, image->offset, image->size, .chunk = chunk };
	struct member member = { .name = name };
	mode_t mask = umask(0);
	int err = chunk ? 0 : -ENOMEM;

	name[0] = '\0';
	while (!err && !(err = read_member(&reader, &member)) && name[0])
		err = unpack_member(&reader, &member);
	umask(mask);
	if (!err)
		err = pass(&reader, reader.left + reader.filled - reader.used, NULL, -1);
	return !err && reader.digest != image->digest ? -EBADMSG : err;
}
