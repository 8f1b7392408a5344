#!/usr/bin/env bats
# What a laptop has and the tiny kernel lacks: a screen, a keyboard, suspend and intel_oc_wdt.

load ../common
load ../boot/sweep
load ../boot/hangs

setup() { cd "$BATS_TEST_TMPDIR" && mkfifo monitor.in monitor.out; }

# pack_debian SERIES CMDLINE SWEEP_KEY...
pack_debian() {
	write_sweep s.ini "${@:3}" <<END
[variant debian]
kernel = $(debian_kernel "$1" amd64)/vmlinuz
cmdline = softlockup_panic=0 no_timer_check cryptomgr.notests $2
[load wait]
command = sleep 4
[load loud]
command = dmesg -n 8
END
	bootvet pack s.ini -o disk.img
}

@test "efifb shows the sweep again after the idle window, and no suspend starts that might not end" {
	pack_debian 6.12 '' loads=wait idle.window=0.2 idle.settle=0.2 idle.timers=off suspend=6
	# Without a driver a virtual machine is not measured, so its firmware gets an idle state.
	iasl -p halt "$TOP/tests/idle/halt.asl"
	{ wait_for serial.log 'step name=wait' && echo 'screendump screen.ppm' >monitor.in; } 3>&- &
	boot_unwatched serial.log uefi -vga std -acpitable file=halt.aml -monitor pipe:monitor
	grep -aq ' idle driver=acpi_idle .* blanked=0 ' serial.log
	[ "$(tail -c +20 screen.ppm | tr -d '\0' | wc -c)" -gt 3000 ]
	report_to report.json disk.img
	# QEMU's RTC raises no ACPI event.
	same 'suspend skip' "$(slots report.json debian 'steps[-1] | .name, .result')"
	holds "$(slots report.json debian 'steps[-1].reason')" 'in a trial'
}

@test "the machine suspends and wakes, and a device that is gone afterwards fails the variant" {
	pack_debian 6.12 'acpi=off rtc_cmos.use_acpi_alarm=0' loads=loud suspend=8 boots=2
	{ wait_for serial.log 'PM: suspend entry' 2 && sleep 3 && echo 'device_del keys' >monitor.in; } 3>&- &
	boot_alone serial.log bios -machine pc -device qemu-xhci -device usb-kbd,id=keys -monitor pipe:monitor \
		-drive if=virtio,format=raw,file=disk.img
	report_to report.json disk.img
	same 'ok ok' "$(slots report.json debian 'steps[-1].result')"
	holds "$(jq -r '.metrics[].name' report.json)" suspend-resume
	same '0 1' "$(slots report.json debian 'findings | map(select(.id == "not-resumed")) | length')"
	holds "$(slots report.json debian 'findings[].message')" 'did not come back from the suspend: hid'
}

@test "the rescue shell is on the screen of a machine that lacks the serial console" {
	pack_debian 6.12 bootvet.shell loads=none
	# Nothing tells when the shell is there, so this types until it has answered on a second port.
	until grep -qs 3 answer.log; do
		printf 'sendkey %s\n' e c h o spc 3 spc shift-dot slash d e v slash t t y shift-s 1 ret >monitor.in
		sleep 4
	done 3>&- && printf 'sendkey %s\n' e x i t ret >monitor.in 3>&- &
	timeout 300 qemu-system-x86_64 -machine q35 -accel tcg -m 512 -nodefaults -display none -vga std \
		-chardev file,id=second,path=answer.log -device isa-serial,index=1,chardev=second \
		-monitor pipe:monitor -drive if=virtio,format=raw,file=disk.img
	report_to report.json disk.img
	same ok "$(statuses report.json)"
	grep -q 3 answer.log
}

@test "intel_oc_wdt is fed beside the chipset's watchdog" {
	pack_debian newest '' loads=none
	# QEMU has no such device. Its register here reads as one that the firmware has started.
	cat >oc.asl <<'END'
DefinitionBlock ("", "SSDT", 2, "TEST", "OCWDT", 1) {
	Device (\_SB.OCWD) {
		Name (_HID, "INT3F0D")
		Name (_CRS, ResourceTemplate () { IO (Decode16, 0x1854, 0x1854, 4, 4) })
	}
}
END
	iasl oc.asl
	boot_unwatched serial.log bios -acpitable file=oc.aml
	grep -aq ' watchdog hardware=iTCO_wdt counts=yes spare=intel_oc_wdt ' serial.log
}

@test "a watchdog that resets the machine in the rehearsal fails no slot" {
	enter .
	write_sweep s.ini watchdog_rehearsal=on watchdog_timeout=10 <<<$'[variant a]\nkernel = generic/bzImage'
	bootvet pack s.ini -o disk.img
	boot_unwatched serial.log bios "${OWN_CLOCK[@]}"
	run -0 bootvet report disk.img --json
	holds "$output" 'the watchdog reset the machine, as rehearsed'
	run ! grep -a ' end status' serial.log
}
