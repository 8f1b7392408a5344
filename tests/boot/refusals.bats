#!/usr/bin/env bats
# A kernel that the loader of a packed disk would not start.

load ../common
load sweep

# refuses LOADER FIRMWARE REASON
refuses() {
	enter "$BATS_TEST_TMPDIR"
	write_sweep s.ini <<<$'[variant gone]\nkernel = generic/bzImage'
	bootvet pack s.ini -o disk.img --loader "$1"
	mdel -i disk.img@@2M ::/bootvet/k0.efi
	boot_alone serial.log "$2" -drive if=virtio,format=raw,file=disk.img
	run -1 --separate-stderr bootvet report disk.img --json
	same refused "$(statuses <<<"$output")"
	holds "$output" "$3 could not start the kernel"
}

@test "GRUB's refusal is not the kernel's death" {
	refuses grub bios GRUB
}

@test "nor is the firmware's" {
	refuses systemd-boot uefi 'the firmware'
}
