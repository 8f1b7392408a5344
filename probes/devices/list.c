#include "lib/io.h"
#include "probes/devices/devices.h"

#include <glob.h>
#include <limits.h>

#define MOST_NAMED 6

static void add_variable(struct record *record, const char *key, const char *uevent,
			 const char *start)
{
	const char *value = strstr(uevent, start);

	if (value) {
		value += strlen(start);
		record_addf(record, key, "%.*s", (int)strcspn(value, "\n"), value);
	}
}

/* The path is SYSFS/bus/BUS/devices/NAME/uevent, and inside points at its BUS. */
static int add_device(const char *path, char *inside, struct strlist *devices)
{
	char uevent[4096] = "\n";
	struct record record;

	/* A CPU's alias lists its features, which differ from kernel to kernel. */
	if (starts_with(inside, "cpu/") || read_value(path, uevent + 1, sizeof(uevent) - 1) ||
	    !strstr(uevent, "\nMODALIAS="))
		return 0;
	record_start(&record, "device");
	record_add(&record, "bus", strsep(&inside, "/"));
	strsep(&inside, "/");
	record_add(&record, "name", strsep(&inside, "/"));
	add_variable(&record, "alias", uevent, "\nMODALIAS=");
	add_variable(&record, "driver", uevent, "\nDRIVER=");
	return strlist_add(devices, record.text);
}

int devices_survey(const char *sysfs, struct strlist *devices)
{
	char pattern[PATH_MAX];
	glob_t paths;
	int err = 0;

	snprintf(pattern, sizeof(pattern), "%s/bus/*/devices/*/uevent", sysfs);
	if (glob(pattern, 0, NULL, &paths))
		return 0;
	for (size_t i = 0; i < paths.gl_pathc && !err; i++)
		err = add_device(paths.gl_pathv[i],
				 paths.gl_pathv[i] + strlen(sysfs) + strlen("/bus/"), devices);
	globfree(&paths);
	return err;
}

enum device_state device_state(const char *device, const struct strlist *present)
{
	enum device_state state = DEVICE_ABSENT;
	char alias[RECORD_MAX], driver[64];

	if (!record_get(device, "alias", alias, sizeof(alias)))
		return state;
	for (size_t i = 0; i < present->count; i++) {
		if (!record_has(present->items[i], "alias", alias))
			continue;
		if (record_get(present->items[i], "driver", driver, sizeof(driver)))
			return DEVICE_DRIVEN;
		state = DEVICE_DRIVERLESS;
	}
	return state;
}

void device_names_add(struct device_names *names, const char *device)
{
	char bus[16] = "", name[40] = "", driver[32] = "";
	size_t used = strlen(names->text);

	if (names->count++ >= MOST_NAMED)
		return;
	record_get(device, "bus", bus, sizeof(bus));
	record_get(device, "name", name, sizeof(name));
	if (!record_get(device, "module", driver, sizeof(driver)))
		record_get(device, "driver", driver, sizeof(driver));
	snprintf(names->text + used, sizeof(names->text) - used, "%s%s %s (%s)", used ? ", " : "",
		 bus, name, driver);
}

const char *device_names_end(struct device_names *names)
{
	size_t used = strlen(names->text);

	if (names->count > MOST_NAMED)
		snprintf(names->text + used, sizeof(names->text) - used, " and %zu more",
			 names->count - MOST_NAMED);
	return names->text;
}
