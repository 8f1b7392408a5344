#!/usr/bin/env bats
# What real iPXE does when the lab fails it. Every way must lead home.

load ../common
load ../boot/sweep
load lab

MACHINE=52-54-00-00-00-01

setup() {
	enter "$BATS_TEST_TMPDIR"
	write_sweep s.ini <<'END'
[variant a]
kernel = generic/bzImage
[variant b]
kernel = v3/bzImage
END
}

teardown() { stop_lab; }

boot_until_home() {
	home_disk home.img
	serve www
	netboot serial.log bios ${MACHINE//-/:} virtio-net-pci \
		-drive if=none,id=own,format=raw,file=home.img -device virtio-blk-pci,drive=own,bootindex=1
	grep -a 'the sweep is over; powering off' serial.log
}

@test "a file that is gone interrupts its slots, and a kernel that iPXE refuses fails its own" {
	bootvet pack s.ini -o www --loader ipxe
	rm www/bootvet/a0.img
	head -c 1M /dev/zero >www/bootvet/k1.efi
	boot_until_home
	report_to report.json www/state
	same 'interrupted refused interrupted true' "$(statuses report.json) $(jq .home report.json)"
	holds "$(slots report.json a reason)" 'could not fetch'
	holds "$(slots report.json b reason)" 'could not start'
}

@test "a cursor that can't move starts no kernel" {
	bootvet pack s.ini -o www --loader ipxe
	rmdir www/state
	boot_until_home
	grep -a " stuck machine=$MACHINE " serial.log
	run ! grep -a 'k0.efi' serial.log
}

@test "a server that sends the program instead of running it, or fails, sends the machine home" {
	bootvet pack s.ini -o www --loader ipxe
	mv www/cgi-bin/next.cgi www/cgi-bin/plain
	boot_until_home
	grep -a 'gave no script' serial.log
	sed -i 's/next.cgi?/plain?/' www/boot.ipxe
	boot_until_home
	grep -a 'gave no script' serial.log
}

@test "a lab's own script names the machine, and ipxe_home leads back to it" {
	sed -i '1a ipxe_home = chain /menu.ipxe' s.ini
	sed -i '/variant b/,$d' s.ini
	bootvet pack s.ini -o sweep --loader ipxe
	mkdir www
	printf '#!ipxe\nset bootvet-machine rack:7\nchain ../sweep/boot.ipxe\n' >www/boot.ipxe
	printf '#!ipxe\necho this is the menu of the lab\n' >menu.ipxe
	boot_until_home
	same '1 home' "$(tries sweep/state/rack:7.log)"
	grep -a ' begin .* machine=rack:7 ' serial.log
	grep -a 'this is the menu of the lab' serial.log
}

@test "run resumes after kill -9, and the slot that it was in is interrupted" {
	write_sweep s.ini boots=2 <<<$'[variant a]\nkernel = generic/bzImage'
	in_background bootvet run s.ini -o out --loader ipxe --accel tcg
	wait_for out/netboot/state/52-54-00-12-34-56.log ' 1 0 try '
	kill -KILL "$(cat lab.pids)"
	wait
	run --separate-stderr bootvet run s.ini -o out --loader ipxe --accel tcg --json
	same 'interrupted ok true' "$(statuses <<<"$output") $(jq .home <<<"$output")"
}
