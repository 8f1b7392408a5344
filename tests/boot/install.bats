#!/usr/bin/env bats
# install inside a Debian system. The other loaders and the faults are in "make test-install".

load ../common
load sweep
load ../install/home

setup() {
	need mmdebstrap
	enter "$BATS_TEST_TMPDIR"
}

@test "GRUB on BIOS: install, sweep, a dead slot, the saved default, report, uninstall" {
	write_mixed_sweep
	new_home grub
	kit_for round-trip
	machine bios
	ended doctor 0
	same 'pass pass' "$(jq -r '[.checks[] | select(.name == "loader" or .name == "store").verdict] | join(" ")' out/doctor)"
	ended install 0
	holds "$(cat out/install)" '3 slots, under grub on BIOS'
	same armed "$(state_of armed)"
	grep -x /etc/systemd/sleep.conf.d/bootvet.conf out/during
	came_home 2
	same finished "$(state_of first-status)"
	same 'ok no-boot ok' "$(slot_statuses first-report)"
	left_clean first
	same 'ok no-boot ok' "$(slot_statuses saved)"
	same 'No sweep is installed.' "$(cat out/gone)"
}
