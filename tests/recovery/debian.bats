#!/usr/bin/env bats
# What the tiny kernel lacks: other watchdogs, the lockup detectors, pstore and USB keyboards.

load ../common
load ../boot/sweep
load ../boot/hangs

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# pack_debian CMDLINE [SWEEP_KEY...]. On a busy host, this kernel seems locked up as it boots.
pack_debian() {
	write_sweep s.ini loads=die watchdog_timeout=30 "${@:2}" <<END
[variant debian]
kernel = $(debian_kernel 6.12 amd64)/vmlinuz
cmdline = softlockup_panic=0 $1
$(deadly_load)
END
	bootvet pack s.ini -o disk.img
}

watchdog_record() { grep -aoE ' watchdog [^*]*' serial.log | sort -u | xargs; }

died_and_came_home() {
	report_to report.json disk.img
	same 'crashed true' "$(statuses report.json) $(jq .home report.json)"
	holds "$(slots report.json debian reason)" 'during die'
}

@test "the next slot puts a panic's text from pstore into the reason, and frees the firmware's room" {
	pack_debian die=first boots=2
	cp "$(ovmf VARS)" variables.fd
	boot_unwatched serial.log bios \
		-drive "if=pflash,format=raw,readonly=on,file=$(ovmf CODE)" \
		-drive if=pflash,format=raw,file=variables.fd
	report_to report.json disk.img
	same 'crashed ok' "$(statuses report.json)"
	same 'during die: kernel panic: sysrq triggered crash' "$(jq -r '.slots[0].reason' report.json)"
	same 'watchdog hardware=iTCO_wdt counts=yes timeout=30 lockup_detectors=off' "$(watchdog_record)"
	# A variable's state is the third byte of its header of 60: 3f is in use, 3c or 3d deleted.
	states=$(LC_ALL=C grep -aboP 'd\x00u\x00m\x00p\x00-\x00t\x00' variables.fd | cut -d: -f1 |
		while read -r at; do od -An -tx1 -j $((at - 58)) -N1 variables.fd; done | sort -u | xargs)
	[[ $states =~ ^3[cd]$ ]]
}

@test "WDAT ends a hang" {
	pack_debian die=freeze
	{
		words 32 0xffff00ff 0xff 600 1023 2 1 6
		# Reset, read the count, set it, start, stop, and allow the reboot: q35's TCO timer.
		words 0x0201 0x02001001 0x660 0 1 0x3ff
		words 0x0104 0x02001001 0x660 0 0 0x3ff
		words 0x8306 0x02001001 0x672 0 0 0x3ff
		words 0x8209 0x020b1001 0x668 0 0 1
		words 0x820b 0x020b1001 0x668 0 1 1
		words 0x8211 0x03052000 0xfed1f410 0 0 1
	} >wdat.bin
	boot_unwatched serial.log bios -acpitable sig=WDAT,data=wdat.bin
	died_and_came_home
	same 'watchdog hardware=wdat_wdt counts=yes timeout=30 lockup_detectors=off' "$(watchdog_record)"
}

@test "the 6300ESB ends a hang; it can't show that it counts, so the lockup detectors stay" {
	pack_debian die=freeze
	boot_alone serial.log bios -machine pc -device i6300esb -drive if=virtio,format=raw,file=disk.img
	died_and_came_home
	same 'watchdog hardware=i6300ESB+timer counts=unknown softdog=1 timeout=30 lockup_detectors=on' \
		"$(watchdog_record)"
}

@test "with no hardware watchdog, softdog ends a hang of the init" {
	pack_debian die=freeze
	boot_alone serial.log bios -machine pc -drive if=virtio,format=raw,file=disk.img
	died_and_came_home
	same 'watchdog softdog=1 timeout=30 lockup_detectors=on' "$(watchdog_record)"
}

@test "Ctrl-C on a USB keyboard stops the sweep" {
	pack_debian die=never boots=3
	{
		wait_for serial.log 'step name=die'
		echo 'sendkey ctrl-c'
	} | timeout 600 qemu-system-x86_64 -machine q35,i8042=off -accel tcg -m 512 -nodefaults \
		-display none -vga std -monitor stdio -serial file:serial.log -device qemu-xhci \
		-device usb-kbd -drive if=virtio,format=raw,file=disk.img
	report_to report.json disk.img
	same 'interrupted pending pending true' "$(statuses report.json) $(jq .home report.json)"
}
