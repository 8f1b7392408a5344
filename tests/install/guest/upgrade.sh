# shellcheck shell=bash
# The release in old/ arms s.ini twice. Today's command removes one sweep unused, and one after it.

arm() { old/ld-linux-x86-64.so.2 --library-path old old/bootvet install s.ini --yes; }

boot_1() {
	keep before fingerprint
	keep install arm
	morning unused
	arm
	leave reboot
}

boot_2() {
	morning first
}
