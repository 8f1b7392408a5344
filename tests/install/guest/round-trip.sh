# shellcheck shell=bash
# Installs s.ini, reboots, and looks in the morning. A file "options" adds to those of install.
# The folder "keys" is copied over the root.
# With a file "seconds", home first idles so long. /boot/vmlinuz stands for the installed kernel.

boot_1() {
	local added=()
	[ ! -d keys ] || cp -r keys/. /
	keep before fingerprint
	sed -i "s|= /boot/vmlinuz$|&-$(uname -r)|" s.ini
	[ ! -f options ] || read -ra added <options
	keep doctor bootvet doctor --json
	keep install bootvet install s.ini --yes "${added[@]}"
	keep armed bootvet status --json
	keep during fingerprint
	leave reboot
}

boot_2() {
	[ ! -f seconds ] || sleep "$(cat seconds)"
	morning first
	keep saved bootvet report --json
	keep gone bootvet status
}
