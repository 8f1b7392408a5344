#include "host/base/base.h"
#include "host/kernel/kernel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define LONGEST_TEXT 1024

struct bytes bytes_find(struct bytes bytes, const char *text)
{
	const uint8_t *found =
		bytes.data ? memmem(bytes.data, bytes.size, text, strlen(text)) : NULL;

	return found ? bytes_from(bytes, (size_t)(found - bytes.data)) : (struct bytes){ 0 };
}

char *bytes_text(struct bytes bytes, const char *stops)
{
	size_t length = 0;

	while (length < bytes.size && length < LONGEST_TEXT && bytes.data[length] >= ' ' &&
	       bytes.data[length] <= '~' && !strchr(stops, bytes.data[length]))
		length++;
	return length ? xasprintf("%.*s", (int)length, (const char *)bytes.data) : NULL;
}

int blob_map(const char *path, struct blob *blob)
{
	/* Without O_NONBLOCK, opening a named pipe waits for a writer. */
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	void *data;

	if (fd < 0 || fstat(fd, &status))
		return fail("%s: %s; check the path and its permissions", path, strerror(errno));
	if (!S_ISREG(status.st_mode))
		return fail("%s is %s; name a file", path,
			    S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe");
	if (status.st_size == 0)
		return fail("%s is empty; copy or build it again", path);
	data = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_NORESERVE, fd, 0);
	if (data == MAP_FAILED)
		return fail("%s: can't map it: %s; copy it to a local disk", path, strerror(errno));
	*blob = (struct blob){ data, (size_t)status.st_size, true };
	return 0;
}

void blob_free(struct blob *blob)
{
	if (blob->mapped)
		munmap(blob->data, blob->size);
	else
		free(blob->data);
	*blob = (struct blob){ 0 };
}

void blob_move(struct blob *to, struct blob *from)
{
	blob_free(to);
	*to = *from;
	*from = (struct blob){ 0 };
}
