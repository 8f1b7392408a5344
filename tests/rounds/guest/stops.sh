# shellcheck shell=bash
# All that must stop the service, in one boot without systemd. The scenario runs the service by
# hand, and a stand-in for systemctl notes each reboot that it asks for.

arm() { bootvet install s.ini --loader grub "$@"; }

# ends NAME: notes how the service has ended, and whether the machine is as it was.
ends() {
	keep "$1" bootvet status --json
	{
		echo "reboots=$(wc -l </run/reboots)"
		fingerprint | cmp -s - out/before || echo 'the boot files differ'
		find /etc/systemd/system /run -name 'bootvet*.service' -o -name nologin
	} >"out/$1.left"
	: >/run/reboots
}

# stopped_by NAME COMMAND...: that comes before the service starts.
stopped_by() {
	arm --yes >/dev/null
	"${@:2}"
	bootvet resume --service
	ends "$1"
}

# stopped_in_wait_by NAME COMMAND...: that comes when the service has armed the next round.
stopped_in_wait_by() {
	arm --yes >/dev/null
	bootvet resume --service 2>/run/said &
	until grep -qs 'is armed' /run/said; do sleep 0.5; done
	"${@:2}"
	wait $!
	rm /run/said
	ends "$1"
}

session() { printf '# private\nUSER=%s\nCLASS=%s\n' "$1" "$2" >"/run/systemd/sessions/$1"; }
log_in() { (sleep 15 | script -qc 'login -f root' /dev/null >/dev/null &); }

unplug() {
	mount -t tmpfs none /sys/class/power_supply
	mkdir /sys/class/power_supply/BAT0
	echo Battery >/sys/class/power_supply/BAT0/type
	echo Discharging >/sys/class/power_supply/BAT0/status
}

come_home_early() { grub-editenv /boot/bootvet/cursor.env set "$1"; }
start_no_slot() { sed -i 's/boot_id=./boot_id=x/' /var/lib/bootvet/installed; }

never_get_further() {
	arm --yes >/dev/null
	for _ in {1..5}; do
		rm -f /run/nologin
		bootvet resume --service
	done
	ends loop
}

boot_1() {
	mkdir -p /run/systemd/{system,sessions} /dev/pts
	mount -t devpts none /dev/pts 2>/dev/null
	printf '#!/bin/sh\necho "$*" >>/run/reboots\n' >bin/systemctl
	chmod +x bin/systemctl
	touch /run/{reboots,utmp}
	session gdm greeter
	keep before fingerprint

	keep dry arm --dry-run
	keep declined arm <<<n
	ends refused
	never_get_further
	stopped_by key come_home_early bootvet_stopped=1
	stopped_by menu come_home_early bootvet_next=2
	stopped_by stalled start_no_slot
	stopped_by battery unplug
	umount /sys/class/power_supply
	stopped_by edited sed -i 's/^home_wait.*/home_wait=600/' s.ini
	stopped_in_wait_by session session ann user
	rm /run/systemd/sessions/ann
	stopped_in_wait_by uninstall keep removal bootvet uninstall --json
	stopped_in_wait_by login log_in

	echo 'home UUID=1 none luks' >/etc/crypttab
	keep passphrase arm --yes
	keep waiting bootvet status --json
	leave reboot
}

boot_2() {
	keep answer arm --yes --json
	keep after fingerprint
	keep report bootvet report --json
}
