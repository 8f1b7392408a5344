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

# A number that rises stands in for the count of the RTC's events, and the power button for one.
@test "the machine suspends and wakes, and a device that is gone afterwards fails the variant" {
	bind='mount --bind /sys/class/rtc/rtc0/since_epoch /sys/firmware/acpi/interrupts/ff_rt_clk'
	pack_debian 6.12 "rdinit=/bin/sh -- -c \"/bin/busybox mkdir -p /proc /sys && /bin/busybox mount -t proc p /proc && mount -t sysfs s /sys && $bind && exec /init\"" \
		loads=loud suspend=3 boots=2 add_modules=button
	{
		wait_for serial.log 'PM: suspend entry' && sleep 8 && echo system_powerdown >monitor.in
		wait_for serial.log 'PM: suspend entry' 2 && sleep 8 &&
			printf '%s\n' 'device_del mouse' system_powerdown >monitor.in
	} 3>&- &
	boot_unwatched serial.log bios -device qemu-xhci -device usb-mouse,id=mouse -monitor pipe:monitor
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

# No emulator has the device, so softdog under that name stands in for its driver.
@test "intel_oc_wdt is fed through a load, and resets a machine that has no other watchdog" {
	kernel=$(debian_kernel 6.1 amd64)
	mkdir modules
	find "$kernel/lib/modules" -regex '.*/\(virtio[a-z_]*\|softdog\|watchdog\)\.ko' -exec cp -t modules {} +
	# Without its signature, which no longer fits.
	objcopy modules/softdog.ko soft.ko && rm modules/{softdog,virtio_{net,scsi,vdpa,pmem,snd}}.ko -f
	LC_ALL=C sed 's/Software Watchdog\x00/intel_oc_wdt\x00\x00\x00\x00\x00\x00/' soft.ko >modules/intel_oc_wdt.ko
	write_sweep s.ini loads=long watchdog_timeout=20 watchdog_rehearsal=on <<END
[variant debian]
kernel = $kernel/vmlinuz
modules = modules
cmdline = softlockup_panic=0 no_timer_check cryptomgr.notests
[load long]
command = sleep 25
END
	bootvet pack s.ini -o disk.img
	boot_alone serial.log bios -global ICH9-LPC.noreboot=true -drive if=virtio,format=raw,file=disk.img
	grep -aq ' watchdog spare=intel_oc_wdt ' serial.log
	report_to report.json disk.img
	same 'ok the watchdog reset the machine, as rehearsed' "$(slots report.json debian 'steps[-1].result, .reason')"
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
