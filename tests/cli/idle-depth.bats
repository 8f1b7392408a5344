#!/usr/bin/env bats
# States whose depth or origin the kernel doesn't show, and the newest models.

load ../common
load ../idle/idle

# lpi STATES ARGUMENT...: as the first Linux 7.3 shows _LPI, with the firmware's text and no hint.
lpi() {
	window model=183 leaf5=0x10102020 states="$1" "${@:2}"
	sed -i 's,desc:MWAIT.*,desc:Sleep,' a b
}

@test "states from _LPI are the firmware's, and their latency tells which are deep" {
	lpi 'C1_LPI:0x0:1:1 C2_LPI:0x21:127:8 C3_LPI:0x60:1048:90'
	idle 0 a b
	findings acpi-fallback/warn
	is '[acpi,null,0.9899]' '.table, .deepest_hint, .cores[0].asked_deep'
	is '[false,false,true,true]' '.states[].deep'
	is 1 '[.absent[] | select(.what == "MWAIT hints")] | length'
	idle 1 a b --table native
}

@test "later kernels give _LPI states the firmware's names, and their hints" {
	window model=183 states='C1:0x00:1:1 C6:0x21:127:8 C10:0x60:1048:90'
	sed -i 's,desc:MWAIT,desc:ACPI LPI MWAIT,; /current_driver/d' a b
	idle 0 a b
	findings acpi-fallback/warn
	is '[intel_idle,acpi,0x60]' '.driver, .table, .deepest_hint'
}

@test "a state of unknown depth is not shallow, and the residency counters judge" {
	for latency in 1 41; do
		lpi "C1_LPI:0x0:1:1 C2_LPI:0x20:$latency:98"
		idle 0 a b --min-core-deep 90%
		findings acpi-fallback/warn
		is '[null,null,0.95]' '.states[2].deep, .cores[0].asked_deep, .cores[0].deep'
	done
	lpi 'C1_LPI:0x0:1:1 C2_LPI:0x20:41:98' core='0x3fd:0 0x3fe:0'
	idle 0 a b
	findings 'acpi-fallback/warn shallow-core/warn'
	says 'Which depth the kernel asked for is not known'
	lpi 'C1_LPI:0x0:1:1 C2_LPI:0x20:41:98' msrs=0
	idle 3 a b --min-core-deep 90%
	says 'could not be measured'
}

@test "a limit that leaves a state of unknown depth is no failure" {
	lpi 'C1_LPI:0x0:1:1 C2_LPI:0x20:41:98 C3_LPI:0x60:1048:0'
	sed -i 's,\(state3/disable:\)0,\11,' b
	idle 0 a b
	findings 'acpi-fallback/warn state-disabled/warn'
}

@test "a hint that is missing from the last state doesn't make the fallback shallower" {
	window leaf5=0x10102020 states='C1_ACPI:0x0:1:1 C2_ACPI:0x60:1048:98'
	sed -i '/state2.desc/d' a b
	idle 0 a b
	is '[warn,null]' '.verdict, .deepest_hint'
}

@test "an unknown naming is no native table" {
	window states='C1_NEW:0x0:1:1 C2_NEW:0x60:230:98'
	idle 3 a b
	is null .table
	lpi 'C1:0x0:1:1 C10:0x60:230:98'
	idle 3 a b
	is '[null,table]' '.table, .absent[0].what'
}

@test "names alone show a native table only where the firmware can't have given them" {
	window
	sed -i '/desc:/d' a b
	idle 3 a b
	is native .table
	sed -i 's,: 154$,: 183,' a b
	idle 3 a b
	is null .table
	for case in 6.18.2:native 7.2.13:native 7.3.0-rc1:null 7.10.1:null; do
		{ cat b && echo "/proc/sys/kernel/osrelease:${case%:*}"; } >c
		idle 3 c
		is "${case#*:}" .table
	done
}

@test "latencies from the command line tell no depth" {
	lpi 'C1_LPI:0x0:500:99' cmdline=intel_idle.table=C1_LPI:500:
	idle 0 a b
	findings 'cmdline-limit/note acpi-fallback/warn'
	is null '.states[1].deep'
}

@test "a model is known by its family too" {
	for case in '18:1:Nova Lake' '19:1:Diamond Rapids' '6:213:Wildcat Lake' 6:1:null 18:154:null; do
		IFS=: read -r family model name <<<"$case"
		window family="$family" model="$model"
		idle 0 a b
		is "$name" .cpu.code_name
	done
}
