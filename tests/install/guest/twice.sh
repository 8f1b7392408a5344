# shellcheck shell=bash
# Installs s.ini again after its first morning.

boot_1() {
	keep before fingerprint
	keep install bootvet install s.ini --yes
	leave reboot
}

boot_2() {
	morning first
	keep again bootvet install s.ini --yes
	leave reboot
}

boot_3() {
	morning second
}
