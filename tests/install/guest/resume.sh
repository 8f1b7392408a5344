# shellcheck shell=bash
# A sweep that comes home early, and is told to go on.

boot_1() {
	keep before fingerprint
	keep install bootvet install s.ini --yes
	leave reboot
}

boot_2() {
	keep early bootvet status --json
	keep resume bootvet resume
	leave reboot
}

boot_3() {
	morning first
}
