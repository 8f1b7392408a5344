#include "probes/loads/frame/private.h"

#include <fcntl.h>

#define NAME_BYTES 17

/* Without printf(), which would cost a tenth of what is being timed. */
static const char *name_of(uint64_t number, char name[NAME_BYTES])
{
	size_t length = 0;

	do
		name[length++] = (char)('a' + number % 16);
	while (number /= 16);
	name[length] = '\0';
	return name;
}

int files_create(struct load_run *run, uint64_t count)
{
	static const char data[PAGE_BYTES];
	char name[NAME_BYTES];
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++) {
		auto_close int fd = open(name_of(i, name), O_WRONLY | O_CREAT | O_EXCL, 0600);

		err = fd < 0 ? load_error(run, "open") : load_send(run, fd, data, run->part->bytes);
	}
	return err;
}

int files_delete(struct load_run *run, uint64_t count)
{
	char name[NAME_BYTES];

	for (uint64_t i = 0; i < count; i++)
		if (unlink(name_of(i, name)) < 0)
			return load_error(run, "unlink");
	return 0;
}
