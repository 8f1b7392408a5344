#!/usr/bin/env bats
# What install refuses, and what it leaves when it is killed. guest/guards.sh does the work.

load ../common
load ../boot/sweep
load home

setup_file() {
	enter "$BATS_FILE_TMPDIR"
	write_sweep s.ini menu_wait=0 <<-EOF
		[variant good]
		kernel = generic/bzImage
	EOF
	new_quick_home grub
	add_to_kit "$(command -v strace)"
	kit_for guards
	machine direct
	machine bios
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

# survives NAME LEAST_KILLS
survives() {
	cat "out/$1"
	[ "$(grep -c ' 137 ' "out/$1")" -ge "$2" ]
	same '' "$(grep -v ' clean$' "out/$1")"
	same '' "$(grep 'armed=1 whole=0' "out/$1")"
}

@test "it refuses a machine that it can't be sure of" {
	refused no-loader 'nothing shows that GRUB started this system'
	refused wrong-loader 'systemd-boot did not start this system'
	refused no-root 'run it with sudo'
	refused next-entry 'GRUB is set to boot "mine" once'
	refused hibernated '/dev/vda3 holds a hibernation image'
	refused other-core 'no disk starts the GRUB of /boot/grub'
	refused no-regexp 'this GRUB lacks the module regexp'
	refused no-uefi 'started by a BIOS'
	refused read-only '/boot/efi is mounted read-only'
	refused no-room '/boot/efi has'
}

@test "it refuses a store that may hold data, or won't stay put" {
	refused mounted '/dev/vda2 is mounted'
	refused signature '/dev/vda3 holds btrfs'
	refused whole-disk '/dev/vda is not a plain partition'
	refused bios-boot "GRUB's BIOS boot partition"
	refused no-such '/dev/vda9 is neither'
	refused too-small '/dev/vda4 has 8 MiB, and the store needs 200'
	refused btrfs '/mnt is on btrfs'
}

@test "a refusal, a dry run and a no write nothing; a yes installs, once" {
	same 'false /boot/bootvet/store' "$(jq -r '"\(.installed) \(.store)"' out/dry)"
	refused declined 'nothing was installed'
	refused unanswered '--yes'
	diff out/before out/refusals-after
	ended agreed 0
	refused twice 'is installed'
}

@test "with the ESP unmounted, uninstall disarms, and finishes once it is back" {
	refused unmounted 'mount that, and try again'
	same '# mine, with no newline' "$(cat out/custom-unmounted)"
	same clean "$(cat out/mounted-again)"
}

@test "killed at each rename and flush, GRUB has all or nothing, and uninstall cleans up" {
	survives kill-install 8
	survives kill-install-partition 5
	survives kill-uninstall 4
}

@test "a named partition takes the results, and gets its bytes back" {
	came_home 2
	same ok "$(slot_statuses partition-report)"
	left_clean partition
	ended spare 0
}
