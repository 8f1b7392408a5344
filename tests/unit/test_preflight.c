#include "host/base/base.h"
#include "host/bundle/preflight/private.h"
#include "host/kernel/kernel.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define VIRTIO_AS_MODULE "CONFIG_VIRTIO_PCI=y\nCONFIG_VIRTIO_BLK=m\n"

struct store_case {
	const char *disk;
	const char *config;
	const char *files;    /* in the modules folder, with spaces between; NULL for no folder */
	const char *built_in; /* the text of modules.builtin */
	bool emulated;
	const char *problem, *doubt; /* a part of the only one that is expected */
};

static const struct store_case store_cases[] = {
	{ "virtio", .config = "CONFIG_VIRTIO_PCI=y\nCONFIG_VIRTIO_BLK=y\n" },
	{ "virtio", .config = VIRTIO_AS_MODULE, .files = "kernel/block/virtio_blk.ko.xz" },
	{ "virtio", .config = VIRTIO_AS_MODULE,
	  .problem = "CONFIG_VIRTIO_BLK is a module, and the variant has no modules folder" },
	{ "virtio", .config = VIRTIO_AS_MODULE, .files = "virtio_blk_x.ko build/virtio_blk.ko",
	  .problem = "holds no virtio_blk.ko" },
	{ "nvme", .config = "CONFIG_NVME_CORE=y\n# CONFIG_BLK_DEV_NVME is not set\n",
	  .problem = "CONFIG_BLK_DEV_NVME is not set" },
	{ "VMD nvme", .config = "CONFIG_BLK_DEV_NVME=y\n", .problem = "CONFIG_VMD is not set" },
	{ "VMD nvme", .config = "CONFIG_BLK_DEV_NVME=y\nCONFIG_VMD=m\n", .files = "vmd.ko" },
	{ "ahci", .config = "CONFIG_SATA_AHCI=y\n", .problem = "CONFIG_BLK_DEV_SD is not set" },
	{ "usb", .config = "CONFIG_USB_EHCI_PCI=y\nCONFIG_USB_STORAGE=m\nCONFIG_BLK_DEV_SD=y\n",
	  .files = "usb-storage.ko" },
	{ "mmc", .config = "CONFIG_MMC_SDHCI_ACPI=y\nCONFIG_MMC_BLOCK=y\n" },
	{ "mmc", .config = "CONFIG_MMC_SDHCI_ACPI=y\nCONFIG_MMC_BLOCK=y\n", .emulated = true,
	  .problem = "CONFIG_MMC_SDHCI_PCI is not set" },

	/* With no config. */
	{ "nvme", .doubt = "CONFIG_BLK_DEV_NVME" },
	{ "nvme", .files = "e1000.ko", .doubt = "CONFIG_BLK_DEV_NVME" },
	{ "nvme", .files = "nvme.ko.zst" },
	{ "nvme", .files = "", .built_in = "kernel/drivers/nvme/host/nvme.ko\n" },
	{ "nvme", .files = "nvme-core.ko", .built_in = "kernel/fs/ext4/ext4.ko\n",
	  .problem = "rebuild with CONFIG_BLK_DEV_NVME" },
};

static void assert_only(const struct strlist *list, const char *part, size_t row)
{
	auto_free char *all = xjoin(list, " | ");

	if (list->count != (part != NULL) || (part && !strstr(all, part)))
		fail_msg("row %zu: expected \"%s\", got \"%s\"", row, part ? part : "", all);
}

static void put_in(const char *folder, const char *name, const char *text)
{
	auto_free char *path = xasprintf("%s/%s", folder, name);

	assert_int_equal(put_text(path, text), 0);
}

static void try_store_case(size_t index)
{
	const struct store_case *row = &store_cases[index];
	const struct target target = { .disk = row->disk,
				       .place = row->emulated ? TARGET_QEMU : TARGET_ELSEWHERE };
	auto_temporary char *folder = row->files ? temporary_create() : NULL;
	auto_free char *config = row->config ? xstrdup(row->config) : NULL;
	auto_strlist struct strlist files = { 0 };
	struct candidate candidate = { .modules = folder, .config = config };
	CLEANUP(inspection_free) struct inspection inspection = { .candidate = &candidate };

	xsplit(&files, row->files ? row->files : "", " ");
	for (size_t i = 0; i < files.count; i++)
		put_in(folder, files.items[i], "");
	if (row->built_in)
		put_in(folder, "modules.builtin", row->built_in);
	candidate_list_modules(&candidate);
	inspect_store(&inspection, &target);
	strlist_free(&candidate.module_files);
	assert_only(&inspection.problems, row->problem, index);
	assert_only(&inspection.doubts, row->doubt, index);
}

static void the_store_is_out_of_reach_only_on_evidence(void **state)
{
	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(store_cases); i++)
		try_store_case(i);
}

static void the_init_names_each_symbol_that_it_misses(void **state)
{
	static const char config[] = "CONFIG_BLK_DEV_INITRD=y\nCONFIG_BINFMT_ELF=y\n"
				     "CONFIG_SYSFS_SYSCALL=y\nCONFIG_PROC_FS=y\n";
	auto_free char *missing = init_needs_missing(config, INIT_FOR_A_SLOT);

	(void)state;
	assert_string_equal(missing, "CONFIG_SYSFS=y (to find devices), "
				     "CONFIG_BLOCK=y (to write to the store)");
	assert_null(init_needs_missing(config, INIT_TO_START));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_store_is_out_of_reach_only_on_evidence),
		cmocka_unit_test(the_init_names_each_symbol_that_it_misses),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
