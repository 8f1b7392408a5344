/* What the packer, the init and the reader of results agree on for hangs (docs/recovery.md). */
#pragma once

/* Keys of the sweep file. */
#define WATCHDOG_KEY "watchdog"
#define WATCHDOG_TIMEOUT_KEY "watchdog_timeout"
#define WATCHDOG_DEFAULT_TIMEOUT 120
#define REHEARSAL_KEY "watchdog_rehearsal"

/* Settings that bootvet adds to the plan. */
#define WATCHDOG_CHIP_KEY "watchdog_chip"
#define WATCHDOG_ARM_KEY "watchdog_arm"
#define WATCHDOG_DISARM_KEY "watchdog_disarm"
#define WATCHDOG_NO_RESET_KEY "watchdog_no_reset"
#define HOME_MICROCODE_KEY "home_microcode"

/* On the command line of a variant for which the loader arms the watchdog. */
#define ARMED_WORD "bootvet.armed"

/* The modules that the init loads by name, and so those that an archive brings. */
#define WATCHDOG_MODULES "wdat_wdt iTCO_wdt lpc_ich intel_pmc_bxt i2c_i801 i6300esb sp5100_tco"
/* From Linux 6.16. It runs beside the others, since it works where their reset is locked. */
#define SPARE_WATCHDOG_MODULE "intel_oc_wdt"
#define SOFT_WATCHDOG_MODULE "softdog"
#define PSTORE_MODULE "efi_pstore"
#define PS2_MODULES "i8042 atkbd"
/*
 * hid_generic leaves a keyboard alone if the kernel has its own driver (hid_have_special_driver).
 */
#define KEYBOARD_MODULES \
	"usbhid hid_generic hid_apple hid_belkin hid_cherry hid_chicony hid_corsair hid_elecom " \
	"hid_holtek_kbd hid_ite hid_kye hid_lenovo hid_logitech hid_logitech_dj hid_microsoft " \
	"hid_monterey hid_ortek hid_primax hid_roccat_isku hid_roccat_ryos hid_samsung " \
	"hid_sunplus"

/* On the command line of a slot that kexec started. */
#define KEXEC_WORD "bootvet.kexec"
/*
 * Under the kexec loader, every slot's archive is followed by one with this file: a "files" record
 * for each variant, a line each, then a NUL, then the kernels and archives that the records place.
 */
#define BOOT_FILES_PATH "/bootvet/boot-files"
