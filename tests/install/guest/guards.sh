# shellcheck shell=bash
# All that install must refuse or survive, in one boot that never starts a slot.

arm() { bootvet install s.ini --loader grub "$@"; }

# kill_everywhere CALLS COMMAND OPTION...
# Each line: the call and its count, the status, whether GRUB was armed, whether all is clean after.
kill_everywhere() {
	local call count status armed calls=$1
	shift
	for call in $calls; do
		for ((count = 1, status = 137; status == 137; count++)); do
			if [ "$1" = install ]; then
				killed_at "$call" $count install s.ini --loader grub --yes "${@:2}"
			else
				arm --yes "${@:2}" >/dev/null 2>&1
				killed_at "$call" $count uninstall
			fi
			status=$?
			armed=$(grep -c 'BEGIN bootvet' /boot/grub/custom.cfg)
			echo "$call $count $status armed=$armed whole=$(is_whole) $(cleans_up)"
		done
	done
}

killed_at() {
	strace -o /dev/null -e "trace=$1" -e "inject=$1:signal=KILL:when=$2" \
		bootvet "${@:3}" >/dev/null 2>&1
}

is_whole() {
	bootvet status --json 2>/dev/null | grep -c '"armed"'
}

cleans_up() {
	bootvet uninstall >/dev/null && fingerprint | cmp -s - out/before &&
		cmp -s /dev/vda4 /var/spare && [ ! -e /var/lib/bootvet ] && echo clean
}

refuse_machines() {
	keep no-loader bootvet install s.ini --yes
	keep wrong-loader bootvet install s.ini --yes --loader systemd-boot
	keep no-root setpriv --reuid=1000 bootvet install s.ini --yes

	cp -p /boot/grub/grubenv /tmp
	grub-editenv - set next_entry=mine
	keep next-entry arm --yes
	cp -p /tmp/grubenv /boot/grub

	keep no-uefi bootvet install s.ini --yes --loader uefi
	mv /boot/grub/i386-pc/{core.img,regexp.mod} /tmp
	keep no-regexp arm --yes
	mv /tmp/regexp.mod /boot/grub/i386-pc
	grub-mkimage -O i386-pc -p '(,gpt3)/grub' -o /boot/grub/i386-pc/core.img biosdisk btrfs
	keep other-core arm --yes
	mv /tmp/core.img /boot/grub/i386-pc

	mkswap -q /dev/vda3
	printf S1SUSPEND | dd of=/dev/vda3 bs=1 seek=4086 conv=notrunc,fsync status=none
	keep hibernated arm --yes
	mkfs.btrfs -qfM /dev/vda3 >/dev/null
	keep signature arm --yes --store /dev/vda3
	mount /dev/vda3 /mnt
	keep btrfs arm --yes --store /mnt
	umount /mnt

	mount -o remount,ro /boot/efi
	keep read-only arm --yes --boot-folder /boot/efi
	mount -o remount,rw /boot/efi
}

refuse_stores() {
	keep mounted arm --yes --store /dev/vda2
	keep whole-disk arm --yes --store /dev/vda
	keep bios-boot arm --yes --store /dev/vda1
	keep no-such arm --yes --store /dev/vda9
	sed '1a store_size = 200' s.ini >large.ini
	keep no-room bootvet install large.ini --yes --loader grub --boot-folder /boot/efi
	keep too-small bootvet install large.ini --yes --loader grub --store /dev/vda4
}

ask_first() {
	keep dry arm --dry-run --json
	keep declined arm <<<n
	keep unanswered arm </dev/null
	keep refusals-after fingerprint
	keep agreed arm --boot-folder /boot/efi <<<y
	keep twice arm --yes
	umount /boot/efi
	keep unmounted bootvet uninstall
	cp /boot/grub/custom.cfg out/custom-unmounted
	mount /boot/efi
	keep mounted-again cleans_up
}

boot_1() {
	# Data with no signature, which must come back.
	yes 'not a file system' | head -c 8M | tee /var/spare >/dev/vda4
	keep before fingerprint
	refuse_machines
	refuse_stores
	ask_first
	keep kill-install kill_everywhere 'rename syncfs' install
	keep kill-install-partition kill_everywhere 'rename fdatasync' install --store /dev/vda4
	keep kill-uninstall kill_everywhere syncfs uninstall --store /dev/vda4
	arm --yes --store /dev/vda4
}

boot_2() {
	morning partition
	keep spare cmp /dev/vda4 /var/spare
}
