/* Devices that may keep the package awake: those without a driver, and USB disks. */
#include "probes/idle/idle.h"

#define PCI_DEVICES "/sys/bus/pci/devices"
#define USB_DEVICES "/sys/bus/usb/devices"
#define USB_MASS_STORAGE "08"

/* By the PCI base class and subclass. NULL for parts of the CPU and chipset that need no driver. */
static const char *class_name(unsigned long class)
{
	static const char *const names[] = {
		[0x01] = "storage", [0x02] = "network", [0x03] = "display",  [0x04] = "multimedia",
		[0x06] = "bridge",  [0x0c] = "bus",	[0x0d] = "wireless", [0x12] = "accelerator",
	};
	unsigned long base = class >> 8;

	/*
	 * Memory, host and ISA bridges, the uncore's registers and counters, and instrumentation.
	 */
	if (base == 0x05 || class == 0x0600 || class == 0x0601 || class == 0x0800 ||
	    class == 0x0880 || class == 0x1101 || base == 0x13)
		return NULL;
	if (class == 0x0c03)
		return "USB";
	return base < ARRAY_SIZE(names) && names[base] ? names[base] : "other";
}

const char *uevent_value(const char *uevent, const char *key)
{
	for (const char *line = uevent; line; line = strchr(line, '\n')) {
		line += *line == '\n';
		if (starts_with(line, key))
			return line + strlen(key);
	}
	return NULL;
}

static int add_if_driverless(const struct machine *machine, const char *name, struct strlist *list)
{
	auto_free char *uevent = NULL;
	const char *class, *id, *kind;
	char text[96];

	if (machine_text(machine, &uevent, PCI_DEVICES "/%s/uevent", name) ||
	    uevent_value(uevent, "DRIVER="))
		return 0;
	class = uevent_value(uevent, "PCI_CLASS=");
	id = uevent_value(uevent, "PCI_ID=");
	kind = class && id ? class_name(strtoul(class, NULL, 16) >> 8) : NULL;
	if (!kind)
		return 0;
	snprintf(text, sizeof(text), "%.32s (%s, %.9s)", name, kind, id);
	return strlist_add(list, text);
}

int devices_read(const struct machine *machine, struct idle_setup *setup)
{
	auto_strlist struct strlist pci = { 0 }, usb = { 0 };
	int err = 0;

	machine_list(machine, &pci, PCI_DEVICES);
	for (size_t i = 0; !err && i < pci.count; i++)
		err = add_if_driverless(machine, pci.items[i], &setup->driverless);

	machine_list(machine, &usb, USB_DEVICES);
	for (size_t i = 0; !err && i < usb.count; i++) {
		char class[8];

		machine_value(machine, class, sizeof(class), USB_DEVICES "/%s/bInterfaceClass",
			      usb.items[i]);
		if (streq(class, USB_MASS_STORAGE))
			err = strlist_add(&setup->usb_disks, usb.items[i]);
	}
	return err;
}
