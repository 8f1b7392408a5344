#!/usr/bin/env bats
# The idle probe in the real image: with intel_idle under Bochs, and without it under QEMU.

load ../common
load ../idle/bochs

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# sweep LINE...: keys of [sweep], and then further sections, after a variant "plain".
sweep() {
	printf '%s\n' '[variant plain]' "kernel = $(generic_kernel)/bzImage" \
		'[sweep]' 'boots = 1' 'loads = none' 'idle.settle = 0.2' "$@" >s.ini
}

# The test kernel has no driver for Bochs's disk, so the records are on the console.
bochs_sweep() {
	sweep 'preflight = warn' 'store_wait = 0' "$@"
	bootvet pack s.ini -o disk.img
}

# field SLOT PATTERN KEY: the key's value in each of the slot's records that start so.
field() {
	grep -a "^@BV1 [0-9a-f]* $1 [0-9]* $2 " console.log | grep -o " $3=[^ ]*" | cut -d= -f2- |
		paste -sd ' '
}

at_least() { awk -v least="$1" -v value="$2" 'BEGIN { exit !(value != "" && value >= least) }'; }

@test "Haswell sleeps deeply by its native table, and max_cstate=1 is caught" {
	need_bochs
	bochs_sweep 'idle.window = 0.5' 'idle.table = native' 'idle.min_core_deep = 90%' \
		'[variant capped]' 'from = plain' 'cmdline = intel_idle.max_cstate=1'
	"$TOP/tests/idle/bochs.sh" disk.img corei7_haswell_4770

	holds "$(cat console.log)" 'driver=intel_idle governor=menu table=native deepest_hint=0x32 '
	same pass "$(field 1 idle verdict)"
	same '' "$(field 1 'finding .* step=idle' id)"
	same 'POLL C1 C1E C3 C6 C7s' "$(field 1 idle_state name)"
	at_least 0.95 "$(field 1 'idle_state name=C7s' share)"
	at_least 95 "$(field 1 'metric name=idle-asked-deep' value)"
	# The timer sweep reaches the states that a quiet machine passes over.
	at_least 1 "$(field 1 'idle_state name=C3' timer_entries)"
	same C7s "$(field 1 'idle_timer cpu=0 sleep_us=100000' state)"
	holds "$(field 1 idle_driverless device)" '0000:00:01.1+(storage'
	# Bochs answers 0 for the residency registers.
	same '' "$(field 1 'metric name=idle-core-deep' value)"

	same 'POLL C1' "$(field 2 idle_state name)"
	same 'cmdline-limit demand-missed' "$(field 2 'finding .* step=idle' id)"
	same 'warn fail' "$(field 2 'finding .* step=idle' severity)"
	run -1 bootvet report console.log
	holds "$output" 'intel_idle.max_cstate=1 cuts'
	holds "$output" idle-asked-deep
}

@test "Tiger Lake falls back to ACPI's states, and a long window is cut to the deadline" {
	need_bochs
	bochs_sweep 'idle.window = 5' 'load_timeout = 1'
	"$TOP/tests/idle/bochs.sh" disk.img tigerlake "$TOP/tests/idle/cst.asl"

	holds "$(cat console.log)" 'driver=intel_idle governor=menu table=acpi deepest_hint=0x60 '
	same 'POLL C1_ACPI C2_ACPI C3_ACPI' "$(field 1 idle_state name)"
	at_least 0.95 "$(field 1 'idle_state name=C3_ACPI' share)"
	same 'window-cut acpi-fallback' "$(field 1 'finding .* step=idle' id)"
	holds "$(field 1 'finding id=acpi-fallback' message)" 'Tiger+Lake'
	holds "$(field 1 'finding id=acpi-fallback' message)" 'not+shallower'
	# A finding of severity warn fails nothing.
	only_bochs_fails
	same 1 "$(grep -c '<failure' <<<"$output")"
}

@test "a virtual machine fails no sweep and waits for no window, unless a driver is demanded" {
	sweep 'idle.window = 600' 'timeout = 300'
	run -0 bootvet run s.ini -o out --cpu Haswell --measure time
	cp out/console.log .
	same 'none unknown' "$(field 1 idle driver) $(field 1 idle verdict)"
	same '' "$(field 1 idle seconds)"

	sweep 'idle.driver = intel_idle'
	run -1 bootvet run s.ini -o demanded
	holds "$output" 'The driver must be intel_idle, but it is none.'
}
