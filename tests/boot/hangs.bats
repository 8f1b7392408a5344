#!/usr/bin/env bats
# The watchdog that the init feeds, and the key that stops a sweep.

load ../common
load sweep
load hangs

setup() { enter "$BATS_TEST_TMPDIR"; }

@test "the init alone feeds the watchdog through a long load, and it ends a freeze" {
	write_sweep s.ini watchdog=init watchdog_timeout=10 loads='long die' <<END
[variant frozen]
kernel = generic/bzImage
cmdline = die=freeze
[load long]
command = sleep 25
$(deadly_load)
END
	bootvet pack s.ini -o disk.img
	boot_unwatched serial.log bios "${OWN_CLOCK[@]}"
	report_to report.json disk.img
	same 'crashed true' "$(statuses report.json) $(jq .home report.json)"
	grep -aq 'done name=long result=ok' serial.log
	holds "$(slots report.json frozen reason)" 'during die'
	run ! grep -aq 'bootvet.armed' serial.log
}

@test "Ctrl-C on the console stops the sweep" {
	write_sweep s.ini boots=12 loads=die <<END
[variant waits]
kernel = generic/bzImage
cmdline = die=never
$(deadly_load)
END
	bootvet pack s.ini -o disk.img
	{ wait_for serial.log 'step name=die' && printf '\003'; } |
		timeout 600 qemu-system-x86_64 -machine q35 -accel tcg -m 512 -nodefaults -display none \
			-chardev stdio,id=port,logfile=serial.log -serial chardev:port \
			-drive if=virtio,format=raw,file=disk.img >/dev/null
	grep -aq 'bootvet: slot 1 of 12: waits' serial.log
	grep -aq 'bootvet: at most 120 min left; Ctrl-C stops the sweep' serial.log
	same 1 "$(grep -ac 'init is running' serial.log)"
	for source in disk.img serial.log; do
		report_to report.json $source
		same "interrupted$(printf ' pending%.0s' {2..12}) true" \
			"$(statuses report.json) $(jq .home report.json)"
		holds "$(jq -r '.slots[11].reason' report.json)" 'stopped at the keyboard in slot 1'
	done
}

@test "after Ctrl-C on the keyboard, a loader that can't skip starts slots that do nothing" {
	write_sweep s.ini boots=2 loads=die <<END
[variant waits]
kernel = generic/bzImage
cmdline = die=never
$(deadly_load)
END
	bootvet pack s.ini -o disk.img --loader systemd-boot
	# With another stamp to look for, the walker finds no skip table.
	mtype -i disk.img@@2M ::/bootvet/schedule | LC_ALL=C sed 's/#bootvet/#nothing/' >schedule
	mcopy -o -i disk.img@@2M schedule ::/bootvet/
	mkfifo monitor.in monitor.out
	{ wait_for serial.log 'step name=die' && echo 'sendkey ctrl-c' >monitor.in; } 3>&- &
	boot_unwatched serial.log uefi -monitor pipe:monitor
	grep -aq 'the sweep was stopped; going on towards home' serial.log
	report_to report.json disk.img
	same 'interrupted pending true' "$(statuses report.json) $(jq .home report.json)"
}
