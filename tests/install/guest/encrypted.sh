# shellcheck shell=bash
# Boot 1 moves the system, with its /boot, into LUKS on /dev/vda6. GRUB asks for the passphrase, and
# the initrd has it too.

# shellcheck disable=SC2016 # the scripts have arguments of their own
add_to_initrd() {
	local folder=/etc/initramfs-tools
	printf '%s\n' dm-crypt xts ecb aes_generic sha256_generic >>$folder/modules
	printf '%s\n' '#!/bin/sh' '[ "$1" != prereqs ] || exit 0' \
		'. /usr/share/initramfs-tools/hook-functions' 'copy_exec /kit/cryptsetup /sbin' \
		'copy_exec /sbin/dmsetup /sbin' >$folder/hooks/secret
	printf '%s\n' '#!/bin/sh' '[ "$1" != prereqs ] || exit 0' 'udevadm settle' \
		'printf pw | DM_DISABLE_UDEV=1 cryptsetup open /dev/vda6 secret' >$folder/scripts/local-top/secret
	chmod +x $folder/{hooks,scripts/local-top}/secret
	update-initramfs -u
}

encrypt() {
	export DM_DISABLE_UDEV=1
	cp libpopt.so.0 /usr/lib/x86_64-linux-gnu
	printf pw | ./cryptsetup luksFormat -q --type luks1 --pbkdf-force-iterations 1000 -s 256 /dev/vda6 &&
		printf pw | ./cryptsetup open /dev/vda6 secret && add_to_initrd &&
		sed -i 's|LABEL=root|/dev/mapper/secret|' /etc/fstab &&
		mke2fs -qt ext4 /dev/mapper/secret && mount /dev/mapper/secret /mnt &&
		tar -c --one-file-system -C / --exclude=./usr/share/{locale,zoneinfo,perl*} . | tar -x -C /mnt &&
		GRUB_ENABLE_CRYPTODISK=y grub-install --target=x86_64-efi --removable --no-nvram \
			--no-uefi-secure-boot --boot-directory=/mnt/boot --efi-directory=/boot/efi || return
	cat >/mnt/boot/grub/grub.cfg <<-EOF
		set timeout=0
		menuentry mine {
			linux /boot/vmlinuz-$(uname -r) root=/dev/mapper/secret ro quiet console=ttyS0
			initrd /boot/initrd.img-$(uname -r)
		}
		source \$prefix/custom.cfg
	EOF
	umount /mnt
}

boot_1() {
	keep encrypt encrypt
}

boot_2() {
	keep root findmnt /
	keep before fingerprint
	keep by-grub bootvet install s.ini --yes --loader grub
	keep install bootvet install s.ini --yes
	leave reboot
}

boot_3() {
	morning first
}
