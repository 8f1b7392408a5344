/* Each of these keeps what is known to be harmless, since nobody can list what is not. */
#include "host/target/idle/privacy.h"
#include "host/base/base.h"
#include "probes/idle/idle.h"

#include <ctype.h>

/* Half a MAC address, or the first part of a UUID, is longer. */
#define MOST_HEX_DIGITS 5

static bool starts_with_any(const char *text, const char *prefixes)
{
	auto_strlist struct strlist list = { 0 };

	xsplit(&list, prefixes, "|");
	for (size_t i = 0; i < list.count; i++)
		if (starts_with(text, list.items[i]))
			return true;
	return false;
}

static char *keep(const struct strlist *pieces, const char *prefixes, const char *separator)
{
	auto_strlist struct strlist kept = { 0 };

	for (size_t i = 0; i < pieces->count; i++)
		if (starts_with_any(pieces->items[i], prefixes))
			xadd(&kept, pieces->items[i]);
	return xjoin(&kept, separator);
}

static char *of_cmdline(const char *text)
{
	auto_strlist struct strlist words = { 0 };

	parameters_split(text, &words);
	return keep(
		&words,
		"idle=|intel_idle.|cpuidle.|cpuidle_haltpoll.|processor.|acpi=|nohz=|nohz_full=|"
		"isolcpus=|maxcpus=|nr_cpus=|nosmt|mitigations=|clearcpuid=|noxsave|pcie_aspm|"
		"intel_pstate=|amd_pstate=|nomodeset",
		" ");
}

/* The first processor stands for all; CPUID tells the rest. */
static char *of_cpuinfo(const char *text)
{
	auto_strlist struct strlist lines = { 0 };
	auto_free char *first = xstrdup(text);
	char *end = strstr(first, "\n\n");

	if (end)
		*end = '\0';
	xsplit(&lines, first, "\n");
	return keep(&lines, "processor|vendor_id|cpu family|model|stepping|microcode|flags|bugs",
		    "\n");
}

static char *of_uevent(const char *text)
{
	auto_strlist struct strlist lines = { 0 };

	xsplit(&lines, text, "\n");
	return keep(&lines, "DRIVER=|PCI_CLASS=|PCI_ID=", "\n");
}

/* Handlers are named after network interfaces, which may be named after their addresses. */
static void mask_numbers(char *name)
{
	while (*name) {
		size_t digits = strspn(name, "0123456789abcdefABCDEF");

		if (digits > MOST_HEX_DIGITS)
			memset(name, 'x', digits);
		name += digits ? digits : 1;
	}
}

static char *of_interrupts(const char *text)
{
	auto_strlist struct strlist lines = { 0 };

	xsplit(&lines, text, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		char *line = lines.items[i], *colon = strchr(line, ':'), *name;

		if (!colon || colon == line || !isdigit((unsigned char)colon[-1]))
			continue;
		name = colon + 1 + strspn(colon + 1, " 0123456789");
		mask_numbers(name);
	}
	return xjoin(&lines, "\n");
}

char *without_private(const char *path, const char *text)
{
	const char *file = strrchr(path, '/');

	if (streq(path, "/proc/cmdline"))
		return of_cmdline(text);
	if (streq(path, "/proc/cpuinfo"))
		return of_cpuinfo(text);
	if (streq(path, "/proc/interrupts"))
		return of_interrupts(text);
	/* What follows the numbers is the builder's choice, and often a host's name. */
	if (streq(path, "/proc/sys/kernel/osrelease"))
		return xasprintf("%.*s", (int)strspn(text, "0123456789."), text);
	if (file && streq(file, "/uevent"))
		return of_uevent(text);
	return xstrdup(text);
}
