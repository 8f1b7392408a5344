#include "host/base/base.h"
#include "host/bundle/bundle.h"

/* No bus asks for these: they serve some of its machines, or are the other half of a driver. */
#define FURTHER_MODULES \
	"virtio_scsi ata_piix xhci_pci_renesas xhci_plat_hcd uas rtsx_pci rtsx_usb alcor_pci"

const struct disk_layer disk_layers[] = {
	{ "virtio", { { "CONFIG_VIRTIO_BLK", "virtio_blk" } } },
	{ "virtio",
	  { { "CONFIG_VIRTIO_PCI", "virtio_pci" }, { "CONFIG_VIRTIO_MMIO", "virtio_mmio" } } },
	{ "ahci",
	  { { "CONFIG_SATA_AHCI", "ahci" }, { "CONFIG_SATA_AHCI_PLATFORM", "ahci_platform" } } },
	{ "ahci", { { "CONFIG_BLK_DEV_SD", "sd_mod" } } },
	{ "nvme", { { "CONFIG_BLK_DEV_NVME", "nvme" } } },
	{ "VMD nvme", { { "CONFIG_VMD", "vmd" } } },
	{ "VMD nvme", { { "CONFIG_BLK_DEV_NVME", "nvme" } } },
	{ "VMD ahci", { { "CONFIG_VMD", "vmd" } } },
	{ "VMD ahci", { { "CONFIG_SATA_AHCI", "ahci" } } },
	{ "VMD ahci", { { "CONFIG_BLK_DEV_SD", "sd_mod" } } },
	{ "usb",
	  { { "CONFIG_USB_XHCI_PCI", "xhci_pci" },
	    { "CONFIG_USB_EHCI_PCI", "ehci_pci" },
	    { "CONFIG_USB_OHCI_HCD_PCI", "ohci_pci" },
	    { "CONFIG_USB_UHCI_HCD", "uhci_hcd" } } },
	{ "usb", { { "CONFIG_USB_STORAGE", "usb_storage" } } },
	{ "usb", { { "CONFIG_BLK_DEV_SD", "sd_mod" } } },
	{ "mmc",
	  { { "CONFIG_MMC_SDHCI_PCI", "sdhci_pci" },
	    { "CONFIG_MMC_SDHCI_ACPI", "sdhci_acpi" },
	    { "CONFIG_MMC_REALTEK_PCI", "rtsx_pci_sdmmc" },
	    { "CONFIG_MMC_REALTEK_USB", "rtsx_usb_sdmmc" },
	    { "CONFIG_MMC_ALCOR", "alcor" },
	    { "CONFIG_MMC_VIA_SDMMC", "via_sdmmc" } } },
	{ "mmc", { { "CONFIG_MMC_BLOCK", "mmc_block" } } },
	{ 0 },
};

void modules_for_disks(struct strlist *names)
{
	for (const struct disk_layer *layer = disk_layers; layer->bus; layer++)
		for (const struct disk_driver *driver = layer->drivers; driver->symbol; driver++)
			xadd(names, driver->module);
	xsplit(names, FURTHER_MODULES, " ");
}
