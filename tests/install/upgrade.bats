#!/usr/bin/env bats
# A sweep that release 0.1.0 has armed. That release is built from this clone's history.

load ../common
load ../boot/sweep
load home
load firmware

RELEASE=45f8525

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	git -C "$TOP" archive -o "$PWD/release.tar" $RELEASE || skip 'this is no clone with its history'
	tar -xf release.tar
	tools/packages.sh install build
	env -u MAKEFLAGS make -s -j"$(nproc)" CFLAGS=-O0 >/dev/null
	mkdir old
	cp build/{bootvet,init,probes,busybox,walk.efi} old
	ldd build/bootvet | grep -o '/[^ ]*' | xargs cp -t old
}

# upgrade LOADER FIRMWARE
upgrade() {
	enter "$BATS_TEST_TMPDIR"
	write_mixed_sweep
	new_quick_home "$1"
	kit_for upgrade "$BATS_FILE_TMPDIR/old"
	machine "$2"
	ended install 0
	same "armed $1" "$(jq -r '"\(.state) \(.loader)"' out/unused-status)"
	left_clean unused
	came_home 2
	came_round
}

@test "under systemd-boot, it is reported and disarmed" {
	upgrade systemd-boot uefi
}

@test "under GRUB, it is reported and disarmed" {
	upgrade grub bios
}
