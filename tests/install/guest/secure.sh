# shellcheck shell=bash
# Under Secure Boot: s.ini has unsigned kernels, and the installed one is signed. stranger.efi
# has the signature of a key that is not enrolled.

boot_1() {
	keep before fingerprint
	keep unsigned bootvet install s.ini --yes
	keep refused-after fingerprint
	sed -i -e 's|v3/bzImage|stranger.efi|' -e "s|generic/bzImage|/boot/vmlinuz-$(uname -r)|" s.ini
	keep install bootvet install s.ini --yes --json
	leave reboot
}

boot_2() {
	morning first
}
