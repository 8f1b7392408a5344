# shellcheck shell=bash
# /dev/vda4 stands for Windows's own partition.

# hiberfil FIRST_BYTES
hiberfil() {
	{ printf %s "$1" && head -c 1M /dev/zero; } >/tmp/hiberfil
	mkntfs -qf /dev/vda4 && ntfscp /dev/vda4 /tmp/hiberfil hiberfil.sys
}

boot_1() {
	keep before fingerprint
	hiberfil HIBR
	keep hibernated bootvet install s.ini --yes
	keep overruled bootvet install s.ini --yes --windows-is-off
	mv bin/ntfsls .
	keep unseen bootvet install s.ini --yes
	keep vouched bootvet install s.ini --dry-run --windows-is-off
	mv ntfsls bin
	hiberfil wake
	keep by-loader bootvet install s.ini --yes --loader systemd-boot
	keep refused-after fingerprint
	keep install bootvet install s.ini --yes
	leave reboot
}

boot_2() {
	hiberfil hibr
	keep early bootvet uninstall
	keep early-report bootvet report --json
	hiberfil wake
	morning first
}
