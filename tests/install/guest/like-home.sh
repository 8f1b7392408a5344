# shellcheck shell=bash
# A home with an e100, its firmware and an option for it, and a spare disk of 4096-byte sectors.

boot_1() {
	cp -r "full/lib/modules/$(uname -r)" /lib/modules
	mount -a
	mkdir -p /lib/firmware/e100
	head -c 539 /dev/zero >/lib/firmware/e100/d102e_ucode.bin
	echo unused >/lib/firmware/other.bin
	echo 'options e100 use_io=1' >/etc/modprobe.d/e100.conf
	modprobe e100
	keep describe bootvet describe -o out/description
	keep install bootvet install s.ini --yes --store /dev/vdc1
}

boot_2() {
	morning first
	keep doctor bootvet doctor --json
}
