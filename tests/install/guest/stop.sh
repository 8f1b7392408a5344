# shellcheck shell=bash
# A sweep of the installed kernel, and then one that the test stops at the loader. Under
# systemd-boot, the second also has LoaderEntryDefault against it.

loader=(--loader grub)
[ ! -d /boot/efi/loader ] || loader=(--loader systemd-boot)

boot_1() {
	keep before fingerprint
	keep init bootvet init -o /tmp/first.ini --json
	sed -i 's/^boots.*/boots = 1/; s/^loads.*/loads = none\nidle.window = 0/' /tmp/first.ini
	[ ! -f s.ini ] || cp s.ini /tmp/first.ini
	keep install bootvet install /tmp/first.ini --yes --json "${loader[@]}"
	leave reboot
}

boot_2() {
	morning first
	[ ! -d /boot/efi/loader ] || bootctl set-default chosen.conf
	keep before-second fingerprint
	keep second bootvet install stopped.ini --yes "${loader[@]}"
	leave reboot
}

boot_3() {
	morning second
}
