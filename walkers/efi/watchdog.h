/* Arms or disarms the hardware watchdog from an EFI program. It calls no firmware service. */
#pragma once

#include <stdbool.h>

/*
 * Carries out a recipe from watchdog_arming() or watchdog_disarming(), which ends at a NUL or at
 * white space. Returns false, having written nothing, if it is damaged or is for another chipset.
 */
bool efi_watchdog_run(const char *recipe);
