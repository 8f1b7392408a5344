#!/usr/bin/env bats
# Home's devices in a slot, what stays out of a timing, and the watchdog's rehearsal.

load ../common
load ../home
load sweep
load hangs

setup() { enter "$BATS_TEST_TMPDIR"; }

@test "a kernel fails without a driver that home has, and a watchdog that can't reset is found out" {
	describe 'word text=clocksource=acpi_pm' 'module name=ahci' \
		'device bus=pci name=0000:00:1f.2 driver=ahci alias=pci:v00008086d00002922sv00001AF4sd00001100bc01sc06i01'
	write_sweep s.ini watchdog_rehearsal=on watchdog_timeout=10 <<<$'[variant trimmed]\nkernel = generic/bzImage'
	bootvet pack s.ini -o disk.img --target laptop
	boot_alone serial.log bios "${OWN_CLOCK[@]}" -global ICH9-LPC.noreboot=true \
		-drive if=virtio,format=raw,file=disk.img
	run -1 bootvet report disk.img --json
	same 'ok acpi_pm' "$(jq -r '.slots[0] | "\(.status) \(.conditions.clocksource)"' <<<"$output")"
	holds "$output" 'none under this kernel: pci 0000:00:1f.2 (ahci).'
	holds "$output" 'no hardware watchdog reset the machine'
}

# The kernel's software events stand in for a PMU.
@test "nothing leaves by the serial port during a timing, and the PMU counts in a run of its own" {
	write_sweep s.ini runs=2 counters=on loads=watch <<'END'
[variant a]
kernel = generic/bzImage
[load watch]
setup = grep ^0: /proc/tty/driver/serial >sent; d=/sys/devices; mount -t tmpfs none $d; mkdir -p $d/cpu/events $d/cpu/format; echo 1 >$d/cpu/type; echo config:0-7 >$d/cpu/format/event; echo event=2 >$d/cpu/events/slots
command = sleep 0.2 && grep ^0: /proc/tty/driver/serial | cmp - sent && echo '<4>one run' >/dev/kmsg
END
	run -0 bootvet run s.ini -o out --measure time
	same '3 2' "$(grep -ac 'klog .*one+run' out/console.log) $(grep -ac 'metric name=watch ' out/console.log)"
}
