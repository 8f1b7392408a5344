# shellcheck shell=bash
# Installs and removes each of the kept packages.

# What the packages and their hooks may leave.
kernels() {
	fingerprint
	ls /lib/modules
}

boot_1() {
	local release pacman=(pacman --config /dev/null --dbpath /tmp --noconfirm)
	release=$(ls generic/lib/modules)
	export RPM_CONFIGDIR=/kit/rpm-config
	update-grub
	keep before kernels

	touch "/boot/vmlinuz-$release"
	keep deb-twin dpkg -i deb/kernel.deb
	keep rpm-twin rpm -U --force-debian rpm/kernel.rpm
	rm "/boot/vmlinuz-$release"

	keep deb dpkg -i deb/kernel.deb
	keep deb-files ls "/boot/initrd.img-$release" "/lib/modules/$release/modules.dep.bin"
	keep deb-kernel cmp generic/bzImage "/boot/vmlinuz-$release"
	keep deb-entry grep "linux.*/boot/vmlinuz-$release" /boot/grub/grub.cfg
	dpkg -r "linux-bootvet-$release"
	keep deb-after kernels

	keep rpm rpm -U --force-debian rpm/kernel.rpm
	keep rpm-files ls "/lib/modules/$release/modules.dep.bin"
	keep rpm-kernel cmp generic/bzImage "/lib/modules/$release/vmlinuz"
	rpm -e --force-debian "linux-bootvet-$release"
	keep rpm-after kernels

	keep arch "${pacman[@]}" -U arch/kernel.pkg.tar.zst
	keep arch-files grep -x "linux-bootvet-$release" "/lib/modules/$release/pkgbase"
	keep arch-kernel cmp generic/bzImage "/lib/modules/$release/vmlinuz"
	"${pacman[@]}" -R "linux-bootvet-$release"
	keep arch-after kernels
}
