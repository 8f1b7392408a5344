#!/usr/bin/env bats
# The labgrid example in docs/lab.md, as it stands there.
load ../common
load common
load ../boot/hangs

@test "labgrid walks a sweep, and cuts the power of a slot that hangs" {
	example lab yaml 1 >lab.yaml
	example lab python 1 >walk.py
	cat >sweep.ini <<-END
		[sweep]
		boots = 1
		loads = die
		work = 0.01
		idle.window = 0
		watchdog = off
		[variant good]
		kernel = $(generic_kernel)/bzImage
		[variant hangs]
		from = good
		cmdline = die=halt
		$(deadly_load)
	END
	example lab sh 5 | sh -e
	run -1 --separate-stderr env PATH="$BUILD:/usr/bin:$PATH" sh -ec "$(example lab sh 6 | sed "s/660/45/")"
	holds "$output" $'slot 1\nslot 2\nsilent; cutting the power\nslot 3'
	report 1 logs --json
	is '[["ok","crashed","ok"],true,[]]' '[[.slots[].status], .home, .warnings]'
	holds "$(jq -r '.slots[1].reason' out)" "its records stop during die"
}
