/* The machine's devices and their drivers, at home and in a slot. */
#pragma once

#include "probes/probe.h"

/* list.c */

/*
 * Adds a "device" record for each device that has a modalias, with its bus, name, alias and, if it
 * has one, driver. sysfs is where that is mounted.
 */
int devices_survey(const char *sysfs, struct strlist *devices);

/* From the worst to the best. */
enum device_state {
	DEVICE_ABSENT,
	DEVICE_DRIVERLESS,
	DEVICE_DRIVEN,
};

/* Goes by the alias, since names, buses and drivers differ from kernel to kernel. */
enum device_state device_state(const char *device, const struct strlist *present);

/* Names with commas between, as many as a finding should hold. All zero is the empty list. */
struct device_names {
	size_t count;
	char text[640];
};

/* Adds "pci 0000:00:02.0 (i915)". */
void device_names_add(struct device_names *names, const char *device);
const char *device_names_end(struct device_names *names);

/* judge.c */

/* Emits a "devices" record, and findings for home's devices that have no driver here. */
void devices_judge(struct probe_context *context, const struct strlist *home,
		   const struct strlist *present);
