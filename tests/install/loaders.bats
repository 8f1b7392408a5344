#!/usr/bin/env bats
# The round trip under each loader.

load ../common
load ../boot/sweep
load home

# Under QEMU the watchdog resets at its second expiry, so a hang takes twice this.
WATCHDOG_SECONDS=${WATCHDOG_SECONDS:-20}

setup() { enter "$BATS_TEST_TMPDIR"; }

# hang_and_wait LAYOUT LOADER
# Home has no driver for the watchdog, and idles for longer than a hang takes to end.
hang_and_wait() {
	write_sweep s.ini menu_wait=0 "watchdog_timeout=$WATCHDOG_SECONDS" <<-EOF
		[variant good]
		kernel = generic/bzImage
		[variant hung]
		from = good
		cmdline = rdinit=/none root=/dev/never rootwait
	EOF
	echo $((2 * WATCHDOG_SECONDS + 15)) >seconds
	echo --loader "$2" >options
	new_quick_home "$1"
	kit_for round-trip seconds options
	machine uefi
	same "$2" "$(jq -r .loader out/first-status)"
	holds "$(cat out/install)" 'every hang ends in a reset'
	same 'ok no-boot ok' "$(slot_statuses first-report)"
	same 2 "$(grep -ac 'watchdog hardware=iTCO_wdt counts=yes .*armed=1' console.log)"
	came_home 2
	[ ! -e out/cmdline-3 ]
	left_clean first
}

# stop_at_slot_2 KEY...: presses Esc while the loader waits, and the keys once its menu shows.
stop_at_slot_2() {
	local key
	write_sweep stopped.ini boots=3 menu_wait=5 <<-EOF
		[variant good]
		kernel = generic/bzImage
	EOF
	add_bootvet_to_kit
	make_kit "$HERE/guest/stop.sh" ./*.ini
	start_machine uefi
	await_console 'slot 2 of 3 (\(good\) )?is next'
	echo 'sendkey esc' >monitor.in
	for key; do
		wait_for console.log 'bootvet: stop the sweep'
		sleep 2
		echo "sendkey $key" >monitor.in
	done
	wait $!
	same stopped "$(state_of second-status)"
	same 'ok pending pending' "$(slot_statuses second-report)"
	holds "$(cat out/second-report)" 'stopped at the loader, before slot 2'
	diff out/before-second out/second-after
}

@test "GRUB on UEFI: a hang ends in a reset, and a home that waits is not reset" {
	hang_and_wait grub grub
}

@test "systemd-boot: a hang ends in a reset, and a home that waits is not reset" {
	hang_and_wait systemd-boot systemd-boot
}

@test "BootNext: a hang ends in a reset, and a home that waits is not reset" {
	hang_and_wait grub uefi
}

@test "/boot on btrfs: a sweep from init goes on the ESP, and GRUB's menu stops another" {
	new_quick_home btrfs
	stop_at_slot_2 s
	holds "$(jq -r '.variants[0].kernel' out/init)" /boot/vmlinuz-
	same /boot/efi/bootvet "$(jq -r .folder out/install)"
	same ok "$(slot_statuses first-report)"
	came_home 2
	came_home 3
	left_clean first
}

@test "systemd-boot: a dead variant is skipped, both kinds of default hold, and Esc stops" {
	write_mixed_sweep boots=3
	sed -i 's|= \([a-z0-9]*/bzImage\)|= /kit/\1|' s.ini
	new_quick_home systemd-boot
	stop_at_slot_2
	same 'ok no-boot ok no-boot ok skipped ok' "$(slot_statuses first-report)"
	came_home 2 mine
	came_home 3 chosen
	left_clean first
}

@test "systemd-boot on a read-only disk: each variant has two tries, and the machine comes home" {
	write_sweep s.ini boots=4 menu_wait=0 <<-EOF
		[variant good]
		kernel = generic/bzImage
	EOF
	echo --loader systemd-boot >options
	new_quick_home systemd-boot
	kit_for round-trip options
	machine uefi -no-reboot
	DISK=file=disk.img,readonly=on machine uefi
	came_home 2
	same 'no-boot no-boot skipped skipped' "$(slot_statuses first-report)"
	holds "$(cat out/first-report)" 'no slot has reached the store'
}

@test "a packed disk under systemd-boot arms the watchdog too" {
	write_sweep s.ini watchdog=q35 "watchdog_timeout=$WATCHDOG_SECONDS" <<-EOF
		[variant good]
		kernel = generic/bzImage
		[variant hung]
		from = good
		cmdline = rdinit=/none root=/dev/never rootwait
	EOF
	bootvet pack s.ini -o disk.img --loader systemd-boot
	boot_alone serial.log uefi -global ICH9-LPC.noreboot=false \
		-drive if=virtio,format=raw,file=disk.img
	report_to report.json disk.img
	same 'ok ok no-boot' "$(slots report.json good status) $(slots report.json hung status)"
}
