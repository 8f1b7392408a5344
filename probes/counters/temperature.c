#include "lib/number.h"
#include "probes/counters/private.h"

#include <fnmatch.h>
#include <math.h>

/* A class of devices in sysfs, some of which measure the CPU. */
struct sensor_class {
	const char *folder;
	const char *label; /* the file that says what a device is */
	const char *kinds[4];
	const char *values; /* a pattern for its files of millidegrees */
};

static const struct sensor_class classes[] = {
	{ "/sys/class/hwmon", "name", { "coretemp", "k10temp", "zenpower" }, "temp*_input" },
	{ "/sys/class/thermal", "type", { "x86_pkg_temp" }, "temp" },
};

static bool measures_cpu(const struct machine *machine, const struct sensor_class *class,
			 const char *device)
{
	char kind[32];

	machine_value(machine, kind, sizeof(kind), "%s/%s/%s", class->folder, device, class->label);
	for (const char *const *known = class->kinds; *known; known++)
		if (streq(kind, *known))
			return true;
	return false;
}

static double hottest_of(const struct machine *machine, const struct sensor_class *class,
			 const char *device)
{
	auto_strlist struct strlist files = { 0 };
	double hottest = NAN;

	machine_list(machine, &files, "%s/%s", class->folder, device);
	for (size_t i = 0; i < files.count; i++) {
		double millidegrees = NAN;
		char text[32];

		if (fnmatch(class->values, files.items[i], 0) == 0 &&
		    !machine_value(machine, text, sizeof(text), "%s/%s/%s", class->folder, device,
				   files.items[i]))
			parse_double(text, &millidegrees);
		hottest = fmax(hottest, millidegrees / 1000);
	}
	return hottest;
}

double cpu_temperature(const struct machine *machine)
{
	double hottest = NAN;

	for (size_t i = 0; i < ARRAY_SIZE(classes) && isnan(hottest); i++) {
		auto_strlist struct strlist devices = { 0 };

		machine_list(machine, &devices, "%s", classes[i].folder);
		for (size_t j = 0; j < devices.count; j++)
			if (measures_cpu(machine, &classes[i], devices.items[j]))
				hottest = fmax(hottest,
					       hottest_of(machine, &classes[i], devices.items[j]));
	}
	return hottest;
}
