# shellcheck shell=bash
# An uninstall that is killed after it has saved the results, and stores that fsck.fat has emptied.

boot_1() {
	keep before fingerprint
	keep install bootvet install s.ini --yes
	leave reboot
}

boot_2() {
	keep early bootvet status --json
	keep killed strace -o /dev/null -e trace=symlink -e inject=symlink:signal=KILL bootvet uninstall
	keep saved bootvet status --json
	keep resume bootvet resume
	: >/boot/efi/bootvet/store
	morning first
	bootvet install s.ini --yes
	: >/boot/efi/bootvet/store
	morning unused
}
