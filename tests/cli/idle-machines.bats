#!/usr/bin/env bats
# The idle command on captures of real machines, and on made-up twins of those that no other test has.

load ../common
load ../idle/idle

# machine NAME STATUS DRIVER,TABLE,HINT,VERDICT FINDINGS
machine() {
	need_data
	idle "$2" "$DATA/idle/$1.txt"
	is "[$3]" '.driver, .table, .deepest_hint, .verdict'
	findings "$4"
	same '' "$(cat err)"
}

@test "Raptor Lake and Lunar Lake fall back to ACPI's states, which are not shallower" {
	machine lnl0 0 intel_idle,acpi,0x60,warn acpi-fallback/warn
	says 'Lunar Lake'
	machine rpl0 0 intel_idle,acpi,0x60,warn acpi-fallback/warn
	says 'i5-1340P (Raptor Lake, family 6 model 186'
	says 'not shallower'
	is '[[all,16],[performance,8],[efficient,8]]' '.cores[] | [.kind, .cpus]'
}

@test "machines with a table of their own pass" {
	machine mtl-m-2 0 intel_idle,native,0x60,pass ''
	machine cfl-u 0 intel_idle,native,0x60,pass ''
}

@test "an Atom that ends at C1E, and whose limit code 0 means none, passes" {
	machine snr0 0 intel_idle,native,0x01,pass ''
	is none '.packages[].limit'
}

@test "a state that the driver disables is not the user's fault" {
	machine hswep0 0 intel_idle,native,0x20,pass ''
	is '[C3,driver,56]' '.states[] | select(.enabled | not) | .name, .disabled_by,
		(.disabled_on | length)'
}

@test "a locked package limit is found, and the cores still pass" {
	machine ivbep1 0 intel_idle,native,0x20,warn package-limit/warn
	is '[pass,warn,PC0,true]' '.core_verdict, .package_verdict, (.packages[] | .limit, .locked)'
}

@test "AMD is never a pass" {
	machine genoa0 3 acpi_idle,null,0x00,unknown not-intel-idle/note
}

@test "two captures give the shares of the time between them" {
	need_data
	idle 0 "$DATA"/idle/adl0.{before,after}.txt
	is '[intel_idle,native,0x60,unknown]' '.driver, .table, .deepest_hint, .package_verdict'
	is '{POLL:0.0003,C1E:0.0013,C6:0.0007,C8:0.0024,C10:0.9952}' \
		'.states | map({(.name): .idle_share}) | add'
}

@test "made-up twins: an Atom that ends at C1E, a machine of AMD's, and the shares of a window" {
	"$TOP/tests/idle/capture.sh" model=134 msrs=0 states='C1:0x00:2:1 C1E:0x01:10:98' >atom
	idle 0 atom
	is '[intel_idle,native,0x01,pass]' '.driver, .table, .deepest_hint, .verdict'

	"$TOP/tests/idle/capture.sh" family=25 model=17 driver=acpi_idle msrs=0 states=C1:0x00:1:99 |
		sed 's/GenuineIntel/AuthenticAMD/' >amd
	idle 3 amd
	findings not-intel-idle/note

	window msrs=0 states='C1E:0x01:2:2 C6:0x20:170:18 C10:0x60:230:60'
	idle 0 a b
	is '[0.025,0.225,0.75]' '.states[1:][].idle_share'
}
