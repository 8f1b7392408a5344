#include "init/private.h"
#include "lib/diskless.h"
#include "lib/io.h"

#include <limits.h>

#define ID_SIZE 64
#define NO_ADDRESS "00:00:00:00:00:00"
/* Documentation/ABI/testing/sysfs-class-net: the address is the hardware's own. */
#define PERMANENT_ADDRESS "0"

static bool read_attribute(const char *interface, const char *attribute, char value[ID_SIZE])
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/class/net/%s/%s", interface, attribute);
	return !read_value(path, value, ID_SIZE);
}

/* The lowest, since the interfaces' names and order differ from kernel to kernel. */
static void find_address(char lowest[ID_SIZE])
{
	auto_closedir DIR *all = opendir("/sys/class/net");
	const struct dirent *interface;
	char value[ID_SIZE];

	lowest[0] = '\0';
	while (all && (interface = readdir(all)))
		if (read_attribute(interface->d_name, "addr_assign_type", value) &&
		    streq(value, PERMANENT_ADDRESS) &&
		    read_attribute(interface->d_name, "address", value) &&
		    strlen(value) == strlen(NO_ADDRESS) && !streq(value, NO_ADDRESS) &&
		    (!lowest[0] || strcmp(value, lowest) < 0))
			memcpy(lowest, value, ID_SIZE);
}

void identity_add(const struct boot *boot, struct record *record)
{
	char id[ID_SIZE];

	if (boot->machine) {
		record_add(record, "machine", boot->machine);
		return;
	}
	if (read_value("/sys/class/dmi/id/product_uuid", id, sizeof(id)) ||
	    !machine_uuid_is_real(id))
		find_address(id);
	record_add(record, "machine_id", id[0] ? id : NULL);
}
