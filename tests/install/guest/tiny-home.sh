#!/bin/bash
# PID 1 of the machine whose power campaign.py cuts. It does what a person would do next.
export PATH=/bin

# Waits for the console, so that the campaign knows the phase before its first write.
phase() {
	echo "home: $1"
	stty -echo
}

leave() {
	umount /boot && mount -o remount,ro /
	phase "$2"
	echo "$1" >/proc/sysrq-trigger
	while :; do read -rt 9; done
}

# attempt COMMAND ARGUMENT...
attempt() {
	phase "$1"
	bootvet "$@" || leave o failed
	phase idle
}

mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t efivarfs efivarfs /sys/firmware/efi/efivars
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /tmp
# As a system's start does. It ends with 1 if it has mended something.
fsck.fat -a /dev/vda1 2>/dev/null
mount -t vfat /dev/vda1 /boot
# These are lost clusters. Many cuts in install would fill the ESP with them.
rm -f /boot/FSCK*.REC /boot/fsck*.rec
# Neither flushes, and a cut in the middle of their work would test them, not bootvet.
sync -f /boot
sync /dev/vda1
[ -e /used ] || { : >/used && leave o first; }

state=$(bootvet status)
echo "$state"
case $state in
*' is paused'* | *' is stalled'*) attempt resume && leave b idle ;;
*' is finished'* | *' is incomplete'* | 'No sweep'*) ;;
*) leave o failed ;;
esac
[[ $state == 'No sweep'* && ! -e /var/lib/bootvet ]] || attempt uninstall
[ ! -e /var/lib/bootvet/results ] || leave o clean
attempt install /s.ini --yes
leave b idle
