/* What the packer, the init and the probes agree on for a slot that is like home (docs/home.md). */
#pragma once

/* In an archive: home's "module" and "device" records, a line each. */
#define HOME_PATH "/bootvet/home"
/*
 * In an archive: a modprobe.d file that keeps home's drivers from being loaded for their devices.
 * The step "devices" removes it, so a driver that crashes does so after the store is open.
 */
#define LATE_MODULES_PATH "/bootvet/late.conf"
/* bootvet adds this setting to the plan where it knows home. */
#define HOME_KNOWN_KEY "home_known"
