#!/usr/bin/env bats
# Secure Boot stays on, and the kernels have no signatures.

load ../common
load ../boot/sweep
load home
load firmware

# arm_with KEY_PATH CERTIFICATE_PATH CERTIFICATE: up to the first reboot.
arm_with() {
	install -D mine.key "keys$1"
	install -D "$3" "keys$2"
	echo --json >options
	add_to_kit "$(command -v sbsign)"
	kit_for keys "$HERE/guest/round-trip.sh" options keys ./*.{key,pem,bin}
	machine secure -no-reboot
	ended install 0
	same "uefi $1" "$(jq -r '"\(.loader) \(.signed_with)"' out/install)"
}

make_keys() {
	make_key mine
	make_key stranger
	make_key modules extendedKeyUsage=codeSigning,1.3.6.1.4.1.2312.16.1.2
	echo 1 >own.bin
}

# The dead variant has an archive of its own.
setup_file() {
	enter "$BATS_FILE_TMPDIR"
	write_mixed_sweep
	make_keys
	echo 'firmware = own.bin' >>s.ini
	new_uki_home mine
	arm_with /var/lib/sbctl/keys/db/db.{key,pem} mine.pem
}

setup() { enter "$BATS_TEST_TMPDIR"; }

take_armed() { cp -r --sparse=always "$BATS_FILE_TMPDIR"/{disk.img,kit.img,vars.fd,out} .; }

# change FILE SED_SCRIPT: on the ESP, and then runs the night.
change() {
	take_armed
	on_esp mcopy "::/bootvet/$1" before
	LC_ALL=C sed "$2" before >after
	same "$(wc -c <before)" "$(wc -c <after)"
	run ! cmp -s before after
	on_esp mcopy -o after "::/bootvet/$1"
	machine secure
	came_home 2
	left_clean first
}

@test "enrolled keys: the walker is signed with sbctl's, and the kernels are not" {
	take_armed
	refused no-key 'Secure Boot is on, and no key of yours was found'
	refused no-key 'BitLocker and disks that the TPM unlocks will ask for their recovery keys'
	refused stranger 'stranger.pem is not enrolled'
	refused shell 'bootvet.shell could give anyone a root shell'
	on_esp mcopy ::/bootvet/{k0.efi,walk.efi} .
	cmp k0.efi generic/bzImage
	sbverify --cert "$BATS_FILE_TMPDIR/mine.pem" walk.efi
	loader_untouched
	machine secure
	came_home 2
	came_round
}

@test "a changed kernel is refused" {
	change k0.efi 's/HdrS/HdrT/'
	same 'refused no-boot refused' "$(slot_statuses first-report)"
	holds "$(slots out/first-report good reason)" 'its kernel is missing or has been changed'
	run ! grep -a 'bootvet: init' console.log
}

@test "a changed archive is refused, and only for its own variant" {
	change a1.img 's/own[.]bin/new.bin/'
	same 'ok refused ok' "$(slot_statuses first-report)"
	holds "$(slots out/first-report dead reason)" 'its archive is missing or has been changed'
}

@test "a change to the archive that all share is refused" {
	change shared.img 's/init is running/init is CHANGED/'
	same 'refused refused refused' "$(slot_statuses first-report)"
	run ! grep -a 'bootvet: init' console.log
}

@test "a changed command line is refused, and no slot starts" {
	change schedule 's/q\x00u\x00i\x00e\x00t/d\x00e\x00b\x00u\x00g/'
	same 'stalled pending pending pending' "$(state_of first-status) $(slot_statuses first-report)"
	holds "$(cat out/first-status)" 'had been changed since it was signed'
	run ! grep -a 'bootvet: init' console.log
}

@test "the firmware refuses a walker whose seal has been changed" {
	change walk.efi "s/bootvet's seal:/bootvet's SEAL:/"
	same stalled "$(state_of first-status)"
	run ! grep -a 'is next' console.log
}

@test "shim and a MOK: a copy of shim starts the walker, and Debian's kernel runs too" {
	write_mixed_sweep
	sed -i 's|generic/bzImage|/boot/vmlinuz|' s.ini
	make_keys
	new_quick_home secure
	cp "$(ovmf VARS ms)" vars.fd
	nvram mok mine.der modules.der
	arm_with /var/lib/shim-signed/mok/MOK.{priv,der} mine.der
	refused stranger 'stranger.pem is not enrolled'
	refused modules 'modules.pem may sign only modules'
	loader_untouched
	machine secure
	came_home 2
	came_round
}
