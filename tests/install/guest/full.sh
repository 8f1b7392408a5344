# shellcheck shell=bash
# The test fills the firmware's variables once the firmware has made its own.

boot_1() { :; }

boot_2() {
	keep before fingerprint
	keep full bootvet install s.ini --yes --loader uefi
	keep full-after fingerprint
	keep install bootvet install s.ini --yes --loader grub
	leave reboot
}

boot_3() {
	morning first
}
