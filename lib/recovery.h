/* What the packer, the init and the reader of results agree on for hangs (docs/recovery.md). */
#pragma once

/* Keys of the sweep file. */
#define WATCHDOG_KEY "watchdog"
#define WATCHDOG_TIMEOUT_KEY "watchdog_timeout"
#define WATCHDOG_DEFAULT_TIMEOUT 120

/* Settings that bootvet adds to the plan. */
#define WATCHDOG_CHIP_KEY "watchdog_chip"
#define WATCHDOG_ARM_KEY "watchdog_arm"
#define WATCHDOG_DISARM_KEY "watchdog_disarm"
#define HOME_MICROCODE_KEY "home_microcode"

/* On the command line of a variant for which the loader arms the watchdog. */
#define ARMED_WORD "bootvet.armed"

/* The modules that the init loads by name, and so those that an archive brings. */
#define WATCHDOG_MODULES "wdat_wdt iTCO_wdt lpc_ich intel_pmc_bxt i2c_i801 i6300esb sp5100_tco"
#define SOFT_WATCHDOG_MODULE "softdog"
#define PSTORE_MODULE "efi_pstore"
#define KEYBOARD_MODULES "usbhid hid_generic"

/* On the command line of a slot that kexec started. */
#define KEXEC_WORD "bootvet.kexec"
/*
 * Under the kexec loader, every slot's archive is followed by one with this file: a "files" record
 * for each variant, a line each, then a NUL, then the kernels and archives that the records place.
 */
#define BOOT_FILES_PATH "/bootvet/boot-files"
