#!/usr/bin/env bats
# A short campaign. "make test-power-cuts" runs the long one.

load ../common
load sweep
load ../install/home
load ../install/cuts

setup() {
	need mmdebstrap
	enter "$BATS_TEST_TMPDIR"
}

@test "power cuts lose no flushed record, repeat no slot and change nothing else" {
	write_sweep s.ini boots=6 menu_wait=0 watchdog=off loads=syscall <<-EOF
		[variant good]
		kernel = generic/bzImage
	EOF
	arm_tiny_machine
	measure_slot
	campaign "${CUTS:-5}" "${SEED:-1}"
}

@test "a cursor whose writes only seem to work still lets the machine home" {
	write_sweep s.ini boots=3 menu_wait=0 watchdog=off <<<$'[variant good]\nkernel = generic/bzImage'
	arm_tiny_machine
	cp armed.img tiny.img
	mcopy -i armed.img@@1M ::/bootvet/cursor.env .
	for expected in 'end status=ok' 'going on towards home' 'this is home'; do
		mcopy -o -i tiny.img@@1M cursor.env ::/bootvet/
		power_on -no-reboot
		wait "$POWER"
		grep -aq "$expected" boot.log
	done
}
