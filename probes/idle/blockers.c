/* What is set, or at work, in a way that keeps a package from its deep states. */
#include "probes/idle/idle.h"

#include <stdarg.h>

#define PCI "/sys/bus/pci/devices"
#define USB "/sys/bus/usb/devices"
#define PMC_CORE "/sys/kernel/debug/pmc_core"
/* A device that can't wait this long rules out the package's deepest states. */
#define LEAST_LTR_NS 500000

void blocker_add(struct idle_setup *setup, enum blocker_kind kind, const char *format, ...)
{
	va_list arguments;
	char text[96];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	strlist_add(&setup->blockers[kind], text);
}

static bool reads(const struct machine *machine, const char *folder, const char *name,
		  const char *file, const char *wanted)
{
	char value[32];

	return !machine_value(machine, value, sizeof(value), "%s/%s/%s", folder, name, file) &&
	       streq(value, wanted);
}

/* A bridge is awake for what lies behind it, and a disk sleeps by its own means. */
static bool should_suspend(const char *uevent)
{
	const char *class = uevent_value(uevent, "PCI_CLASS=");
	unsigned long number = class ? strtoul(class, NULL, 16) >> 8 : 0;

	return number >> 8 == 0x02 || number >> 8 == 0x03 || number >> 8 == 0x04 ||
	       number >> 8 == 0x0d || number >> 8 == 0x12 || number == 0x0c03;
}

/* The link's files are there only for the states that both of its ends have (pcie/aspm.c). */
static void read_pci_device(const struct machine *machine, const char *name,
			    struct idle_setup *setup)
{
	auto_free char *uevent = NULL;
	const char *driver;
	char label[80];

	if (machine_text(machine, &uevent, PCI "/%s/uevent", name))
		return;
	driver = uevent_value(uevent, "DRIVER=");
	driver = driver ? driver : "no driver";
	snprintf(label, sizeof(label), "%.32s (%.*s)", name, (int)strcspn(driver, "\n"), driver);
	if (reads(machine, PCI, name, "link/l1_aspm", "0"))
		blocker_add(setup, BLOCKER_ASPM, "%s", label);
	if (!should_suspend(uevent))
		return;
	if (reads(machine, PCI, name, "power/control", "on"))
		blocker_add(setup, BLOCKER_HELD, "%s", label);
	else if (uevent_value(uevent, "DRIVER=") &&
		 reads(machine, PCI, name, "power/runtime_status", "active"))
		blocker_add(setup, BLOCKER_ACTIVE, "%s", label);
}

static void read_class(const struct machine *machine, struct idle_setup *setup,
		       enum blocker_kind kind, const char *folder, const char *file,
		       const char *bad)
{
	auto_strlist struct strlist names = { 0 };

	machine_list(machine, &names, "%s", folder);
	for (size_t i = 0; i < names.count; i++)
		if (reads(machine, folder, names.items[i], file, bad))
			blocker_add(setup, kind, "%s%s", streq(folder, USB) ? "USB " : "",
				    names.items[i]);
}

static uint64_t number_after(const char *line, const char *label)
{
	const char *at = strstr(line, label);

	return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

static void read_lines(const struct machine *machine, const char *path, struct strlist *lines)
{
	auto_free char *text = NULL;

	if (!machine_text(machine, &text, "%s", path))
		strlist_split(lines, text, "\n");
}

/* "3 PMC0:GIGABIT_ETHERNET LTR: RAW: 0x... Non-Snoop(ns): 0 Snoop(ns): 61440 LTR_IGNORE: 0" */
static void read_ltr(const struct machine *machine, struct idle_setup *setup)
{
	auto_strlist struct strlist lines = { 0 };

	read_lines(machine, PMC_CORE "/ltr_show", &lines);
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.items[i], *name = line + strspn(line, "0123456789 \t");
		uint64_t other = number_after(line, "Non-Snoop(ns):");
		const char *rest = strstr(line, "Non-Snoop(ns):");
		uint64_t snoop = rest ? number_after(rest + strlen("Non-S"), "Snoop(ns):") : 0;
		uint64_t least = snoop && (!other || snoop < other) ? snoop : other;

		/* Those two are the sums of the others. */
		if (least && least < LEAST_LTR_NS && !number_after(line, "LTR_IGNORE:") &&
		    !strstr(line, "CURRENT_PLATFORM") && !strstr(line, "AGGREGATED_SYSTEM"))
			blocker_add(setup, BLOCKER_LTR, "%.*s (%.0f us)", (int)strcspn(name, " \t"),
				    name, (double)least / 1e3);
	}
}

/* "pmc0: NAME | Required | ... | STATUS | ...", under a heading that names the columns. */
void blockers_of_s0ix(const struct machine *machine, struct strlist *names)
{
	auto_strlist struct strlist lines = { 0 }, unmet = { 0 };
	size_t status = 0;
	bool latched = false;

	read_lines(machine, PMC_CORE "/substate_requirements", &lines);
	for (size_t i = 0; i < lines.count; i++) {
		auto_strlist struct strlist cells = { 0 };
		char *name;

		strlist_split(&cells, lines.items[i], "|");
		for (size_t j = cells.count; j-- > 0;)
			if (strstr(cells.items[j], " Status"))
				status = j;
		if (!status || status >= cells.count || !strstr(cells.items[1], "Required"))
			continue;
		name = cells.items[0];
		while (*name && name[strlen(name) - 1] == ' ')
			name[strlen(name) - 1] = '\0';
		if (strstr(cells.items[status], "Yes"))
			latched = true;
		else
			strlist_add(&unmet, strrchr(name, ' ') ? strrchr(name, ' ') + 1 : name);
	}
	/* The PMC notes the status when the package enters PC10, and has none before that. */
	for (size_t i = 0; latched && i < unmet.count; i++)
		strlist_add(names, unmet.items[i]);
}

void blockers_read(const struct machine *machine, struct idle_setup *setup)
{
	auto_strlist struct strlist pci = { 0 };

	for (enum blocker_kind kind = 0; kind < BLOCKER_WAKEUP; kind++)
		strlist_free(&setup->blockers[kind]);
	machine_list(machine, &pci, PCI);
	for (size_t i = 0; i < pci.count; i++)
		read_pci_device(machine, pci.items[i], setup);
	read_class(machine, setup, BLOCKER_HELD, USB, "power/control", "on");
	/* nvme_configure_apst() turns it off at this tolerance. */
	read_class(machine, setup, BLOCKER_APST, "/sys/class/nvme",
		   "power/pm_qos_latency_tolerance_us", "0");
	read_class(machine, setup, BLOCKER_SATA, "/sys/class/scsi_host",
		   "link_power_management_policy", "max_performance");
	read_ltr(machine, setup);
	blockers_of_s0ix(machine, &setup->blockers[BLOCKER_S0IX]);
}
