#include "host/base/base.h"

#include <fcntl.h>
#include <inttypes.h>

/* FNV-1a */
#define FNV_OFFSET UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

void fingerprint_add(struct fingerprint *fingerprint, const void *data, size_t size)
{
	uint64_t hash = fingerprint->bytes ? fingerprint->hash : FNV_OFFSET;

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const uint8_t *)data)[i]) * FNV_PRIME;
	fingerprint->hash = hash;
	fingerprint->bytes += size;
}

void fingerprint_add_text(struct fingerprint *fingerprint, const char *text)
{
	fingerprint_add(fingerprint, text, strlen(text) + 1);
}

int fingerprint_add_file(struct fingerprint *fingerprint, const char *path)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	uint8_t chunk[65536];
	ssize_t got = -1;

	while (fd >= 0 && (got = read(fd, chunk, sizeof(chunk))) > 0)
		fingerprint_add(fingerprint, chunk, (size_t)got);
	return got < 0 ? fail("can't read %s: %s", path, strerror(errno)) : 0;
}

int fingerprint_add_tree(struct fingerprint *fingerprint, const char *folder)
{
	auto_strlist struct strlist paths = { 0 };
	int err = list_tree(folder, &paths);

	for (size_t i = 0; i < paths.count && !err; i++)
		if (is_file(paths.items[i]))
			err = fingerprint_add_file(fingerprint, paths.items[i]);
	return err;
}

char *fingerprint_text(const struct fingerprint *fingerprint)
{
	return xasprintf("%016" PRIx64, fingerprint->hash);
}
