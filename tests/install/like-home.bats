#!/usr/bin/env bats
# A slot is like home: it has home's drivers, their firmware and options, and its command line.

load ../common
load ../boot/sweep
load home

setup() {
	need mmdebstrap
	enter "$BATS_TEST_TMPDIR"
}

# few_modules FOLDER NAME...: those of Debian's full kernel, with what they depend on.
few_modules() {
	local modules=$1/lib/modules/$RELEASE
	mkdir -p "$modules"
	cp "$KERNEL/lib/modules/$RELEASE"/modules.{builtin,builtin.modinfo,order} "$modules"
	modprobe -d "$KERNEL" -S "$RELEASE" --show-depends -a "${@:2}" | awk '$1 == "insmod" { print $2 }' |
		sort -u | xargs cp -t "$modules"
	depmod -b "$1" "$RELEASE"
}

findings() { slots out/first-report "$1" 'findings[] | select(.severity == "fail").message'; }

@test "slots have home's driver, firmware and words; a trimmed kernel fails; a hang is rehearsed" {
	KERNEL=$(debian_kernel 6.1 amd64)
	RELEASE=$(basename "$KERNEL"/lib/modules/*)
	write_sweep s.ini menu_wait=0 loads=network watchdog_timeout=40 watchdog_rehearsal=on <<-EOF
		[variant full]
		kernel = full/vmlinuz
		modules = full/lib/modules
		cmdline = softlockup_panic=0 no_timer_check
		[variant trimmed]
		from = full
		modules = trimmed/lib/modules
		home.without = clocksource
		[load network]
		command = ifconfig eth0 up && grep 1 /sys/module/e100/parameters/use_io
	EOF
	few_modules trimmed virtio_pci virtio_blk iTCO_wdt lpc_ich
	few_modules full virtio_pci virtio_blk iTCO_wdt lpc_ich e100 ext4 crc32c_generic vfat nls_cp437 nls_ascii
	cp "$KERNEL/vmlinuz" "$KERNEL"/boot/config-* full

	# Home's own kernel has no driver that takes firmware, so its first boot is of the full one.
	new_quick_home grub
	mkdir early && cp -r full early/usr && rm early/usr/{vmlinuz,config-*}
	(cd early && find usr | cpio -o -H newc --quiet) | cat - initrd >both && mv both initrd
	cp "$KERNEL/vmlinuz" vmlinuz
	# sfdisk counts in sectors of 512 bytes, so this partition is eight times as large.
	truncate -s 32M spare.img
	echo 'start=256, size=4096' | sfdisk -q spare.img
	hardware=(-device 'i82551,romfile=' -drive 'if=none,id=spare,format=raw,file=spare.img'
		-device 'virtio-blk-pci,drive=spare,logical_block_size=4096,physical_block_size=4096')
	kit_for like-home full trimmed
	QUICK+=' clocksource=acpi_pm no_timer_check resume=/dev/vda4' machine direct "${hardware[@]}"
	ended install 0
	holds "$(cat out/install)" 'cmdline   e100.use_io=1 mitigations=off cryptomgr.notests clocksource=acpi_pm'
	holds "$(cat out/install)" 'has not been seen to work on this machine'

	machine bios "${hardware[@]}"
	came_home 2
	same 'ok ok ok' "$(slot_statuses first-report)"
	same 'ok ok' "$(slots out/first-report full 'steps[-1].result')"
	same 'acpi_pm acpi_pm' "$(slots out/first-report full conditions.clocksource)"
	same '' "$(findings full)"
	holds "$(findings trimmed)" 'none under this kernel: pci 0000:00:03.0 (e100).'
	run ! grep -E 'root=|resume=|init=' <<<"$(slots out/first-report full cmdline)"
	run ! grep clocksource <<<"$(slots out/first-report trimmed cmdline)"
	holds "$(jq -r '.slots[2].reason' out/first-report)" 'as rehearsed'
	same pass "$(jq -r '.checks[] | select(.name == "watchdog").verdict' out/doctor)"

	ended describe 0
	same out/description/firmware/e100/d102e_ucode.bin "$(find out/description/firmware -type f)"
	bootvet pack s.ini -o stick.img --target out/description --json >pack.json
	same e100/d102e_ucode.bin "$(jq -r '.home.firmware[]' pack.json)"
	holds "$(jq -r .home.cmdline pack.json)" clocksource=acpi_pm
}
