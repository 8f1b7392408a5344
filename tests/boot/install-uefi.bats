#!/usr/bin/env bats
# install inside a Debian system under systemd-boot. A file of its own, to run beside GRUB's.

load ../common
load sweep
load ../install/home

@test "systemd-boot: install, sweep, a dead slot, the usual default, report, uninstall" {
	need mmdebstrap
	enter "$BATS_TEST_TMPDIR"
	write_mixed_sweep
	new_quick_home systemd-boot
	kit_for round-trip
	machine uefi
	ended install 0
	holds "$(cat out/install)" '3 slots, started by the UEFI firmware itself'
	same armed "$(state_of armed)"
	loader_untouched
	came_home 2
	same finished "$(state_of first-status)"
	same 'ok no-boot ok' "$(slot_statuses first-report)"
	left_clean first
	same 'No sweep is installed.' "$(cat out/gone)"
}
