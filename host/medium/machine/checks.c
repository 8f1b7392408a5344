#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"
#include "lib/cmdline.h"
#include "lib/image.h"
#include "lib/io.h"

#include <fcntl.h>

/* The PE format: offsets from the signature "PE\0\0", for PE32+. */
#define PE_POINTER 0x3c
#define PE_DIRECTORY_COUNT 132
#define PE_CERTIFICATES 168
#define CERTIFICATES_INDEX 4

/* A partition that is not mounted is taken to have the file. */
static bool has_loader(const char *partition, const char *file)
{
	auto_free char *link = xasprintf("/dev/disk/by-partuuid/%s", partition), *path = NULL;
	auto_strlist struct strlist folders = { 0 };

	volumes_list_esps(partition, &folders);
	if (!folders.count)
		return !access(link, F_OK);
	path = xasprintf("%s/%s", folders.items[0], file);
	return is_file(path);
}

int install_check_boot_next(void)
{
	if (!firmware_has(GLOBAL_VARIABLE("BootNext")))
		return 0;
	return fail("the firmware is set to boot another entry once; reboot first, or run "
		    "\"efibootmgr --delete-bootnext\"");
}

char *install_rival(void)
{
	return boot_order_rival(has_loader);
}

int install_check_boot_order(void)
{
	auto_free char *rival = install_rival();

	if (!rival)
		return 0;
	return fail(
		"the firmware boots \"%s\" before this system, so a sweep would end there at its "
		"first reboot; use --loader uefi, or put this system first with \"efibootmgr "
		"--bootorder\"",
		rival);
}

bool pe_is_signed(const char *path)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	uint32_t header = 0, count = 0, table[2] = { 0 };
	char signature[4];

	return !pread_all(fd, &header, sizeof(header), PE_POINTER) &&
	       !pread_all(fd, signature, sizeof(signature), header) &&
	       memcmp(signature, "PE\0", sizeof(signature)) == 0 &&
	       !pread_all(fd, &count, sizeof(count), (uint64_t)header + PE_DIRECTORY_COUNT) &&
	       count > CERTIFICATES_INDEX &&
	       !pread_all(fd, table, sizeof(table), (uint64_t)header + PE_CERTIFICATES) &&
	       table[0] && table[1];
}

int install_check_signatures(const struct bundle *bundle)
{
	for (uint32_t i = 0; i < bundle->sweep->variant_count; i++)
		if (!bundle->candidates[i].rejected && !pe_is_signed(bundle->candidates[i].kernel))
			return fail("Secure Boot is on, and %s is not signed, so GRUB would refuse "
				    "it; " SECURE_BOOT_CHOICES,
				    bundle->candidates[i].kernel);
	return 0;
}

int install_check_sealable(const struct bundle *bundle)
{
	static const char *const shells[] = { "bootvet.shell", "rdinit" };

	if (payloads_partition_bytes(&bundle->payloads, USE_PAYLOADS))
		return fail("under Secure Boot a slot runs nothing from a partition, where anyone "
			    "could change it; leave out payload_partition, and the loads go into "
			    "the archives");
	for (uint32_t i = 0; i < bundle->sweep->variant_count; i++) {
		const struct variant *variant = &bundle->sweep->variants[i];
		auto_strlist struct strlist words = { 0 };

		cmdline_words(variant->keys.cmdline, &words);
		for (size_t j = 0; j < ARRAY_SIZE(shells); j++)
			if (cmdline_value(&words, shells[j]))
				return fail("under Secure Boot, %s could give anyone a root shell "
					    "with your signature; take it out of [variant %s]",
					    shells[j], variant->name);
	}
	return 0;
}

static bool adds_module(const struct variant *variant, const char *module)
{
	auto_free char *text = xjoin(&variant->keys.add_modules, " ");
	auto_strlist struct strlist added = { 0 };

	for (char *dash = text; (dash = strchr(dash, '-'));)
		*dash = '_';
	xsplit(&added, text, MODULE_SEPARATORS);
	return strlist_has(&added, module);
}

static int check_driver(const struct candidate *candidate, const char *module, const char *disk)
{
	auto_strlist struct strlist packed = { 0 };
	const struct variant *variant = candidate->variant;
	bool is_module = candidate_module_file(candidate, module);

	modules_for_disks(&packed);
	if (is_module && !strlist_has(&packed, module) && !adds_module(variant, module))
		return fail("the store's disk %s needs the module %s; add \"add_modules = %s\" to "
			    "[variant %s]",
			    disk, module, module, variant->name);
	if (!is_module && candidate_has_built_in(candidate, module) == 0)
		warn("this system reaches %s through the driver %s, which variant %s lacks; "
		     "without it, its slots leave no record",
		     disk, module, variant->name);
	return 0;
}

int install_check_drivers(const struct bundle *bundle, const char *disk)
{
	auto_strlist struct strlist modules = { 0 }, implied = { 0 };
	int err = 0;

	drive_modules(disk, &modules);
	/* Other drivers depend on these, or every kernel with that bus has them. */
	xsplit(&implied, "usbcore xhci_hcd nvme_core mmc_core scsi_mod libata pcieportdrv", " ");
	for (size_t i = 0; i < modules.count; i++)
		for (uint32_t j = 0; j < bundle->sweep->variant_count && !err; j++)
			if (!bundle->candidates[j].rejected &&
			    !strlist_has(&implied, modules.items[i]))
				err = check_driver(&bundle->candidates[j], modules.items[i], disk);
	return err;
}
