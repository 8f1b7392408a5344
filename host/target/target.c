#include "host/target/target.h"
#include "host/base/base.h"
#include "lib/io.h"

#include <sys/sysinfo.h>

#define FIRST_AMD_FAMILY_WITH_OWN_FILE 0x15

/* Of the first CPU in /proc/cpuinfo, where tabs follow a name. In new memory; "" if absent. */
static char *cpuinfo_value(const char *cpuinfo, const char *name)
{
	auto_free char *start = xasprintf("\n%s\t", name);
	const char *at = strstr(cpuinfo, start);

	at = at ? at + strlen(start) : "";
	at += strspn(at, "\t: ");
	return xasprintf("%.*s", (int)strcspn(at, "\n"), at);
}

static unsigned long cpuinfo_number(const char *cpuinfo, const char *name)
{
	auto_free char *value = cpuinfo_value(cpuinfo, name);

	return strtoul(value, NULL, 10);
}

/* The kernel's own name for this CPU's file, as distributions pack it; then Arch's image. */
static void list_microcode_files(const char *cpuinfo, const char *root, struct strlist *paths)
{
	/* Debian gives ".initramfs" to those that are only safe to load early. */
	static const char *const suffixes[] = { "", ".initramfs", ".xz", ".zst" };
	auto_free char *vendor = cpuinfo_value(cpuinfo, "vendor_id"), *name = NULL;
	unsigned long family = cpuinfo_number(cpuinfo, "cpu family");
	bool intel = streq(vendor, "GenuineIntel");

	if (intel)
		name = xasprintf("intel-ucode/%02lx-%02lx-%02lx", family,
				 cpuinfo_number(cpuinfo, "model"),
				 cpuinfo_number(cpuinfo, "stepping"));
	else if (!streq(vendor, "AuthenticAMD"))
		return;
	else if (family >= FIRST_AMD_FAMILY_WITH_OWN_FILE)
		name = xasprintf("amd-ucode/microcode_amd_fam%02lxh.bin", family);
	else
		name = xstrdup("amd-ucode/microcode_amd.bin");
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		xaddf(paths, "%s/lib/firmware/updates/%s%s", root, name, suffixes[i]);
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		xaddf(paths, "%s/lib/firmware/%s%s", root, name, suffixes[i]);
	xaddf(paths, "%s/boot/%s-ucode.img", root, intel ? "intel" : "amd");
}

void target_read_machine(struct target *target, const char *root)
{
	auto_free char *path = xasprintf("%s/proc/cpuinfo", root), *revision = NULL;
	auto_strlist struct strlist files = { 0 };
	char cpuinfo[4096] = "";
	struct sysinfo info;

	target->place = TARGET_THIS_MACHINE;
	target->cpu = "host";
	if (!sysinfo(&info))
		target->memory_mib = (uint64_t)info.totalram * info.mem_unit / MIB;
	read_value(path, cpuinfo, sizeof(cpuinfo));
	revision = cpuinfo_value(cpuinfo, "microcode");
	if (*revision)
		target->microcode_revision = xstrdup(revision);
	list_microcode_files(cpuinfo, root, &files);
	for (size_t i = 0; i < files.count && !target->microcode; i++)
		if (is_file(files.items[i]))
			target->microcode = xstrdup(files.items[i]);
	home_read(&target->home, root);
}

bool target_has_this_cpu(const struct target *target)
{
	return target->cpu && streq(target->cpu, "host") &&
	       (target->place != TARGET_QEMU || target->kvm);
}

void target_free(struct target *target)
{
	free(target->qemu);
	free(target->capture);
	home_free(&target->home);
	free(target->microcode);
	free(target->microcode_revision);
	*target = (struct target){ 0 };
}
