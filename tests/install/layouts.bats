#!/usr/bin/env bats
# Other distributions' layouts, Secure Boot, kexec and payloads.

load ../common
load ../boot/sweep
load home
load firmware

setup() { enter "$BATS_TEST_TMPDIR"; }

# round_trip LAYOUT FIRMWARE STATUSES INSTALL_OPTION...
round_trip() {
	echo --json "${@:4}" >options
	new_quick_home "$1"
	kit_for round-trip options
	machine "$2"
	ended install 0
	came_home 2
	same finished "$(state_of first-status)"
	same "$3" "$(slot_statuses first-report)"
	left_clean first
}

loader_arms() { jq '.variants[0].watchdog_from_loader' out/install; }

@test "Fedora's layout: the store is on XFS, and no watchdog is promised of a GRUB with no modules" {
	write_mixed_sweep
	round_trip fedora uefi 'ok no-boot ok' --loader grub
	same '/boot/grub2/custom.cfg /boot/bootvet/store' "$(jq -r '"\(.hook) \(.store)"' out/install)"
	same false "$(loader_arms)"
}

@test "Arch's layout, with a payload in the archive and a named scratch partition" {
	write_sweep s.ini menu_wait=0 loads=mine scratch_partition=/dev/vda3 <<-'EOF'
		[variant debian]
		kernel = /boot/vmlinuz
		[load mine]
		files = options
		scratch = ext4
		space = 8
		command = echo "$(wc -w <options) $(grep -c '^/dev/vda3 .* ext4' /proc/mounts)"
		metric.words = words higher ^([0-9]+) [1-9]
	EOF
	# Home has none, and a payload needs the program itself, not the kit's script for it.
	add_to_kit /sbin/mke2fs && mv kit/lib/mke2fs kit/bin
	round_trip arch uefi ok --loader grub
	same /boot/bootvet "$(jq -r .folder out/install)"
	same true "$(jq 'any(.metrics[]; .name == "mine-words")' out/first-report)"
}

@test "kexec: slots start each other, and GRUB resumes after a death" {
	write_mixed_sweep boots=3
	round_trip grub bios 'ok no-boot ok no-boot ok skipped ok' --loader kexec
	same true "$(loader_arms)"
	same 7 "$(grep -aoE '[0-9]+ 1 begin .* kexec=1' console.log | cut -d ' ' -f 1)"
	same '1 3 5 7' "$(grep -aoE '[0-9]+ 1 begin ' console.log | cut -d ' ' -f 1 | xargs)"
}

@test "Secure Boot with no key: GRUB runs a signed kernel, and its refusal of another is no death" {
	write_mixed_sweep
	new_quick_home secure
	make_key stranger
	sbsign --key stranger.key --cert stranger.pem --output stranger.efi generic/bzImage
	kit_for secure stranger.efi
	machine secure
	refused unsigned 'The sweep goes through grub, since Secure Boot is on, and no key of yours was found'
	refused unsigned 'generic/bzImage is not signed'
	refused unsigned 'BitLocker and disks that the TPM unlocks will ask for their recovery keys'
	diff out/before out/refused-after
	ended install 0
	same false "$(loader_arms)"
	came_home 2
	same 'ok refused ok' "$(slot_statuses first-report)"
	holds "$(slots out/first-report dead reason)" 'GRUB could not start the kernel'
	left_clean first
}
