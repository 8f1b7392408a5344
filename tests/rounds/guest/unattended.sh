# shellcheck shell=bash
# Boot 1 runs the command in the file "question". At every later boot only the service is at work, and
# this looks at the machine once that has removed itself.

units() { find /etc/systemd/system /run/nologin -name '*bootvet*' -o -name nologin 2>/dev/null; }

boot_1() {
	local words
	read -ra words <question
	echo 'LABEL=kit /kit ext4 x-systemd.device-timeout=0 0 0' >>/etc/fstab
	chown -R 0:0 .
	keep before fingerprint
	keep install bootvet "${words[@]}" --install --yes
	keep armed bootvet status --json
	keep units-armed units
	leave reboot
}

morning_after() {
	local words
	read -ra words <question
	sync
	while [ -n "$(units)" ] || [ "$(systemctl is-active bootvet-rounds)" = active ]; do sleep 2; done
	keep after fingerprint
	keep status bootvet status --json
	keep status-text bootvet status
	keep report bootvet report --json
	cp -r /var/lib/bootvet/rounds/*/ out/rounds
	keep again bootvet "${words[@]}" --install --json
	keep after-again fingerprint
	keep units units
}

for number in {2..20}; do
	eval "boot_$number() { morning_after; }"
done
