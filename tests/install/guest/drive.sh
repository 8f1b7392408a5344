#!/usr/bin/env bash
# Runs in the test's Debian system at each boot, as a service or as PID 1. It calls the function
# boot_N of the scenario on the kit, for the Nth boot. Without a reboot, it then powers off.
shopt -s extglob
export PATH=/kit/bin:/usr/sbin:/usr/bin
exec >/dev/ttyS0 2>&1
if [ $$ -eq 1 ]; then
	mount -o remount,rw /
	mount -a
	[ ! -d /sys/firmware/efi ] || mount -t efivarfs efivarfs /sys/firmware/efi/efivars
fi
mount LABEL=kit /kit
cd /kit || exit
echo >>boots
boot=$(wc -l <boots)
echo "home: boot $boot"
cat /proc/cmdline >"out/cmdline-$boot"

# keep NAME COMMAND...: leaves its output, its errors and its status for the test to judge.
keep() {
	"${@:2}" >"out/$1" 2>"out/$1.err"
	echo $? >"out/$1.status"
}

# The UEFI variables that outlast a reset, but for those that the firmware itself keeps changing.
lasting_variables() {
	local file attributes
	for file in /sys/firmware/efi/efivars/*-*; do
		[[ -f $file && $file != */@(MTC|MemoryTypeInformation|VarErrorFlag|Fill???)-* ]] || continue
		LC_ALL=C read -rN 1 attributes <"$file"
		[[ $attributes != [$'\a'\'] ]] || echo "$file"
	done
}

# All that install may touch, but for the seed that systemd-boot renews at each boot.
fingerprint() {
	find /boot /mnt ! -name random-seed -printf '%p %y %m %u\n' | sort
	find /boot /mnt -type f ! -name random-seed -exec cksum {} + | sort
	find /{etc,run}/systemd/sleep.conf.d 2>/dev/null
	lasting_variables | xargs cksum /var/lib/bootvet/[ip]* 2>/dev/null
	return 0
}

# morning NAME: what a user does once the machine is back.
morning() {
	keep "$1-status" bootvet status --json
	keep "$1-status-text" bootvet status
	keep "$1-report" bootvet report --json
	keep "$1-uninstall" bootvet uninstall --json
	keep "$1-after" fingerprint
}

leave() {
	cd / && umount /kit
	sync
	[ $$ -eq 1 ] || exec systemctl --force "$1"
	umount -a -r
	exec "$1" -f
}

# shellcheck disable=SC1091 # it is on the kit
. ./scenario.sh
"boot_$boot"
leave poweroff
