#!/usr/bin/env bats
# The round trip by BootNext, each with one dead kernel. CI has the one with systemd-boot as home.

load ../common
load ../boot/sweep
load home
load firmware

setup() {
	enter "$BATS_TEST_TMPDIR"
	write_mixed_sweep
	echo --json >options
}

# round_trip [FOLDER]
round_trip() {
	kit_for round-trip options
	machine uefi
	ended install 0
	same "uefi ${1:-/boot/efi}/bootvet" "$(jq -r '"\(.loader) \(.folder)"' out/install)"
	loader_untouched
	came_home 2
	came_round
}

# fill_esp MIB: leaves that much free.
fill_esp() {
	head -c $(($(on_esp mdir :: | sed -n 's/bytes free//p' | tr -d ' ') - ($1 << 20))) /dev/zero >ballast
	on_esp mcopy ballast ::
}

@test "home boots by GRUB" {
	new_quick_home grub
	round_trip
	same pass "$(jq -r '.checks[] | select(.name == "loader").verdict' out/doctor)"
}

@test "home boots by rEFInd" {
	new_bare_home
	unpack_package refind
	printf '%s\n' 'timeout -1' textonly 'scanfor manual' 'use_nvram false' 'menuentry mine {' \
		'loader /vmlinuz' 'initrd /initrd' "options \"$HOME_OPTIONS\"" '}' >refind.conf
	on_esp mmd ::/EFI/refind
	on_esp mcopy refind.conf refind/usr/share/refind/refind/refind_x64.efi ::/EFI/refind/
	add_entry 0020 rEFInd '\EFI\refind\refind_x64.efi'
	round_trip
}

@test "home is a UKI with no loader" {
	new_uki_home
	round_trip
}

@test "Fedora's layout" {
	new_quick_home fedora
	round_trip
}

@test "Arch's layout" {
	new_quick_home arch
	round_trip /boot
}

@test "a full ESP: the sweep goes on XBOOTLDR, and variants share what their archives have in common" {
	head -c 6M /dev/urandom >large.bin
	echo 1 >small.bin
	sed -i -e '/generic.bzImage/a firmware = large.bin' -e '/v3.bzImage/a firmware = large.bin small.bin' s.ini
	new_quick_home systemd-boot
	fill_esp 14
	sfdisk -q --part-type disk.img 3 BC13C2FF-59E6-4262-A352-B275FD6F7172
	mkfs.fat -F 32 -s 1 -n XBOOTLDR --offset $((98 * 2048)) disk.img $((128 * 1024)) >/dev/null 2>&1
	echo 'mount LABEL=XBOOTLDR /mnt' | cat - "$HERE/guest/round-trip.sh" >scenario
	add_bootvet_to_kit
	make_kit scenario s.ini options ./*.bin
	machine uefi
	same 'uefi /mnt/bootvet' "$(jq -r '"\(.loader) \(.folder)"' out/install)"
	same /mnt/bootvet/shared.img "$(awk '$2 + 0 > 6e6 && /bootvet.*img/ { print $3 }' out/during)"
	came_round
}

@test "a full ESP and no XBOOTLDR: GRUB takes the sweep, from /boot" {
	new_quick_home grub
	fill_esp 14
	kit_for round-trip options
	machine uefi
	holds "$(cat out/install.err)" 'The sweep goes through grub, since /boot/efi has 1'
	same 'grub /boot/bootvet' "$(jq -r '"\(.loader) \(.folder)"' out/install)"
	came_round
}

@test "Windows is first in the order: nothing is written while it hibernates, and the night is whole" {
	local name
	new_quick_home systemd-boot
	printf 'echo "this is Windows"\nhalt\n' >windows.cfg
	grub-mkimage -O x86_64-efi -p / -c windows.cfg -o bootmgfw.efi echo halt
	on_esp mmd ::/EFI/Microsoft
	on_esp mcopy bootmgfw.efi ::/EFI/Microsoft/
	add_entry 0020 Linux '\EFI\systemd\systemd-bootx64.efi'
	add_entry 0021 Windows '\EFI\Microsoft\bootmgfw.efi'
	nvram next 0020
	for name in mkntfs ntfscat ntfsls ntfscp; do add_to_kit "$(command -v $name)"; done
	kit_for windows
	machine uefi
	refused hibernated 'Windows on /dev/vda4 is hibernated'
	refused overruled 'Windows on /dev/vda4 is hibernated'
	refused unseen 'and then add --windows-is-off'
	ended vouched 0
	refused by-loader 'the firmware boots "Windows" before this system'
	diff out/before out/refused-after
	holds "$(cat out/install)" 'after a power cut the firmware may boot "Windows"'
	run ! grep -a 'this is Windows' console.log
	came_home 2
	refused early 'Windows on /dev/vda4 is hibernated'
	same 'ok no-boot ok' "$(slot_statuses early-report)"
	left_clean first
	machine uefi
	grep -aq 'this is Windows' console.log
}

@test "a Linux that hibernates after install: no slot starts under it, and resume goes on" {
	new_quick_home systemd-boot
	kit_for resume
	machine uefi -no-reboot
	printf S1SUSPEND | dd of=disk.img bs=1 seek=$(((226 << 20) + 4086)) conv=notrunc status=none
	cp --sparse=always disk.img before.img
	machine uefi -no-reboot
	grep -aq 'a system is hibernated' console.log
	cmp before.img disk.img
	dd if=/dev/zero of=disk.img bs=1M seek=226 count=1 conv=notrunc status=none
	machine uefi
	same paused "$(state_of early)"
	holds "$(cat out/early)" 'a system on it was hibernated'
	ended resume 0
	came_round
}

@test "once uninstall has saved the results, the sweep is over, whatever is left of its store" {
	new_quick_home systemd-boot
	add_to_kit "$(command -v strace)"
	kit_for half-removed
	machine uefi -no-reboot
	machine uefi -no-reboot
	nvram drop BootNext
	machine uefi
	same 'paused ok pending pending' "$(state_of early) $(slot_statuses early)"
	ended killed 137
	same incomplete "$(state_of saved)"
	refused resume "can't go on"
	same incomplete "$(state_of first-status)"
	same ok "$(jq -r '.slots[0].status' out/first-report)"
	left_clean first
	same incomplete "$(state_of unused-status)"
	refused unused-report 'is missing or empty'
	same null "$(jq .results out/unused-uninstall)"
	left_clean unused
}

@test "firmware that ignores BootNext is seen, and the next install goes through GRUB" {
	new_quick_home grub
	kit_for twice
	machine uefi -no-reboot
	nvram drop BootNext
	machine uefi
	came_home 2
	same stalled "$(state_of first-status)"
	holds "$(cat out/first-status)" 'the firmware ignores BootNext'
	left_clean first
	holds "$(cat out/again.err)" 'through grub, since this firmware has been seen to ignore BootNext'
	came_home 3
	came_round second
}

@test "a full NVRAM: install takes back what it wrote, and GRUB runs the sweep" {
	new_quick_home grub
	choose_small_flash
	kit_for full
	machine uefi -no-reboot
	nvram fill
	machine uefi
	refused full 'the firmware has no room for more variables'
	diff out/before out/full-after
	came_home 3
	came_round
}

@test "an NVRAM that runs full in mid-sweep: the machine comes home, and goes on once there is room" {
	new_quick_home systemd-boot
	choose_small_flash
	kit_for resume
	machine uefi -no-reboot
	machine uefi -no-reboot
	# The firmware makes this note of its own anew, just after it has deleted BootNext.
	nvram fill HDDP
	machine uefi -no-reboot
	grep -aq 'bootvet: going home' console.log
	nvram unfill
	machine uefi
	came_home 2
	same 'paused ok pending pending' "$(state_of early) $(slot_statuses early)"
	came_round
}

@test "an encrypted root and /boot: only home asks for the passphrase" {
	local asked
	new_quick_home grub
	truncate -s 1700M disk.img
	sfdisk -q --relocate gpt-bak-std disk.img
	echo 'start=1000MiB, size=690MiB' | sfdisk -q --append disk.img
	unpack_package cryptsetup-bin
	unpack_package libpopt0
	add_to_kit "$(command -v mke2fs)"
	kit_for encrypted cryptsetup-bin/sbin/cryptsetup libpopt0/usr/lib/*/libpopt.so.0
	machine direct
	ended encrypt 0
	start_machine uefi
	for asked in 1 2; do
		await_console "(Enter passphrase.*){$asked}"
		printf 'sendkey %s\n' p w ret >monitor.in
	done
	wait $!
	refused by-grub 'is encrypted, so GRUB would wait for its passphrase'
	same 2 "$(grep -ac 'Enter passphrase' console.log)"
	holds "$(cat out/root)" /dev/mapper/secret
	came_round
}

@test "GRUB's hook refuses a grub.cfg that the firmware does not use, and a GRUB without regexp" {
	new_quick_home fedora
	kit_for grub-checks
	machine uefi
	ended usual 0
	refused other-stub 'which does not read /boot/grub2/grub.cfg'
	refused other-prefix 'which does not read /boot/grub2/grub.cfg'
	ended own-prefix 0
	refused no-regexp 'this GRUB lacks the module regexp'
}
