#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/io.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/statfs.h>

/* A file holds the attributes and then the value: Documentation/filesystems/efivarfs.rst */
#define ATTRIBUTES_SIZE sizeof(uint32_t)
#define NON_VOLATILE_FOR_BOOT_AND_RUNTIME 7
#define SECURE_BOOT "SecureBoot-" FIRMWARE_GLOBAL_GUID

static char *path_of(const char *name)
{
	return xasprintf(FIRMWARE_VARIABLES "/%s", name);
}

bool firmware_is_uefi(void)
{
	return is_folder("/sys/firmware/efi");
}

bool firmware_secure_boot(void)
{
	uint8_t on = 0;

	return !firmware_read(SECURE_BOOT, &on, sizeof(on)) && on;
}

bool firmware_shows_variables(void)
{
	struct statfs status;

	return !statfs(FIRMWARE_VARIABLES, &status) && status.f_type == EFIVARFS_MAGIC;
}

bool firmware_takes_variables(void)
{
	return firmware_shows_variables() && !access(FIRMWARE_VARIABLES, W_OK);
}

int firmware_read(const char *name, void *value, size_t size)
{
	auto_free char *path = path_of(name), *data = NULL;
	size_t got = 0;
	int err = read_file(path, 64 * KIB, &data, &got);

	if (err || got != ATTRIBUTES_SIZE + size)
		return err ? err : -EBADMSG;
	memcpy(value, data + ATTRIBUTES_SIZE, size);
	return 0;
}

char *firmware_read_text(const char *name)
{
	auto_free char *path = path_of(name), *data = NULL;
	size_t size = 0, length = 0;

	if (read_file(path, 64 * KIB, &data, &size) || size <= ATTRIBUTES_SIZE)
		return NULL;
	for (size_t at = ATTRIBUTES_SIZE; at + 1 < size; at += 2)
		data[length++] = data[at];
	data[length] = '\0';
	return xstrdup(data);
}

/* The kernel makes each variable that it doesn't know immutable. */
static void make_mutable(const char *path)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	int flags = 0;

	if (fd >= 0)
		ioctl(fd, FS_IOC_SETFLAGS, &flags);
}

int firmware_write(const char *name, const void *value, size_t size)
{
	auto_free char *path = path_of(name), *data = xcalloc(ATTRIBUTES_SIZE + size, 1);
	auto_close int fd = -1;

	data[0] = NON_VOLATILE_FOR_BOOT_AND_RUNTIME;
	memcpy(data + ATTRIBUTES_SIZE, value, size);
	make_mutable(path);
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
	return fd < 0 ? -errno : write_all(fd, data, ATTRIBUTES_SIZE + size);
}

int firmware_write_text(const char *name, const char *ascii)
{
	size_t count = strlen(ascii) + 1;
	auto_free uint16_t *wide = xcalloc(count, sizeof(*wide));

	for (size_t i = 0; i < count; i++)
		wide[i] = (unsigned char)ascii[i];
	return firmware_write(name, wide, count * sizeof(*wide));
}

int firmware_remove(const char *name)
{
	auto_free char *path = path_of(name);

	make_mutable(path);
	return unlink(path) && errno != ENOENT ? -errno : 0;
}
