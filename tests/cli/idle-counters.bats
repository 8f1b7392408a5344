#!/usr/bin/env bats
# The arithmetic on MSRs and RAPL.

load ../common
load ../idle/idle

ALL='.seconds, .smis, .watts.package, (.cores[0] | .residency, .deep, .busy, .busy_mhz),
	(.packages[] | .residency, .deep)'
RIGHT='[10,10,2,{C6:0.1,C7:0.85},0.95,0.01,1000,{PC2:0.05,PC3:0.1,PC6:0.2,PC10:0.6},0.8]'

@test "residencies are shares of the TSC, and watts are energy over time" {
	window
	idle 0 a b
	is "$RIGHT" "$ALL"
	is 12 '.cores[0].wakeups'
}

@test "every counter may wrap around" {
	window wrap=1
	holds "$(cat a)" 'msr@0x611:0xfffffc18'
	holds "$(cat a)" 'msr@0x10:0xfffffffffffffc18'
	idle 0 a b
	is "$RIGHT" "$ALL"
}

@test "without a clock, the TSC and the base ratio give the time" {
	window
	sed -i /uptime/d a b
	idle 0 a b
	is "$RIGHT" "$ALL"
}

@test "the upper half of an energy register is no part of the count" {
	window
	sed -i 's,msr@0x611:0x,&ab000,' b
	idle 0 a b
	is 2 .watts.package
}

@test "two packages are counted once each, and the shallower one is judged" {
	window packages=2 second_package='0x3f8:90 0x3f9:2'
	idle 0 a b
	is '[6,[0,2,0.8],[1,4,0.02]]' '.watts.package, (.packages[] | [.id, .watts.package, .deep])'
	says 'Package 1 was in PC6 or deeper for 2.0%'
}

@test "an offline CPU leaves its core and package the same weight" {
	window packages=2 first_core='0x3fd:10 0x3fe:45' offline=0
	mv a a-offline && mv b b-offline
	window packages=2 first_core='0x3fd:10 0x3fe:45'
	for pair in 'a-offline b' 'a b-offline'; do
		idle 0 "${pair% *}" "${pair#* }"
		is '[0.85,0.8,0.8,6]' '.cores[0].deep, .packages[].deep, .watts.package'
		is '[63000000,0.9091]' '.states[3] | .time_us, .idle_share'
	done
}

@test "an E-core's C6 counter includes C7" {
	window atoms=2 first_core='0x3fd:10 0x3fe:80' core='0x3fd:90 0x3fe:60'
	idle 0 a b
	is '[{C6:0.1,C7:0.8},{C6:0.3,C7:0.6}]' '.cores[1,2].residency'
}

@test "Haswell-EP's DRAM has a unit of its own, and Sapphire Rapids' has not" {
	window model=63 energy='0x611:16384 0x619:65536'
	idle 0 a b
	is '[1,1]' '.watts | .package, .dram'
	window model=143 energy='0x611:16384 0x619:65536'
	idle 0 a b
	is '[1,4]' '.watts | .package, .dram'
}

@test "Bay Trail counts microjoules, and PC6 at PC7's address; Xeon Phi has its own C6" {
	window model=55 unit=0x505 energy=0x611:62500 package='0x3f9:1 0x3fa:70' e2=7
	idle 0 a b
	is '[2,{PC6:0.7}]' '.watts.package, .packages[].residency'
	window model=87 package=0x3f9:70 core='0x3fd:1 0x3ff:77' states='C1:0x00:1:1 C6:0x10:120:98'
	idle 0 a b
	is '[{C6:0.77},pass]' '.cores[0].residency, .verdict'
}

zone() {
	printf "/sys/class/powercap/$1/%s:%s\n" name "$2" energy_uj "$3" max_energy_range_uj 262143328850
}

@test "powercap's counters wrap at their range, and the MMIO copy is not added" {
	window msrs=0 packages=2
	{
		zone intel-rapl:0 package-0 262133328850 && zone intel-rapl:0:0 core 5
		zone intel-rapl:1 package-1 7 && zone intel-rapl:1:0 dram 0
		zone intel-rapl-mmio:0 package-0 0
	} >>a
	{
		zone intel-rapl:0 package-0 20000000 && zone intel-rapl:0:0 core 5000005
		zone intel-rapl:1 package-1 50000007 && zone intel-rapl:1:0 dram 10000000
		zone intel-rapl-mmio:0 package-0 30000000
	} >>b
	idle 0 a b
	is '[8,[3,0.5,null],[5,null,1]]' '.watts.package, (.packages[].watts | [.package, .cores, .dram])'
}

@test "watts are absent, with the reason, where the counter may have wrapped twice" {
	window
	"$TOP/tests/idle/capture.sh" seconds=3600 >b
	idle 0 a b
	is '[null,0.95]' '.watts.package, .cores[0].deep'
	holds "$(jq -r '.absent[] | select(.what == "watts").reason' out.json)" 'wrapped twice'
}

@test "an emulator's zeros are absent values, not a machine that never sleeps" {
	window core='0x3fd:0 0x3fe:0' package=0x3f9:0 e2=0
	sed -i 's,\(msr@0xce:\).*,\10x0,' a b
	idle 0 a b
	is '[pass,null,null]' '.verdict, .cores[0].deep, .packages[].limit'
}

@test "interrupts are ranked, across a wrap-around and a CPU that went offline" {
	window
	printf '/proc/interrupts:%s\n' '     CPU0 CPU1 CPU2' \
		'  9: 4294967290 7 1  IO-APIC   9-fasteoi   acpi' ' 12: 5 5 5  IO-APIC  12-edge  i8042' \
		'LOC: 100 9999 100   Local timer interrupts' 'ERR: 0' >>a
	printf '/proc/interrupts:%s\n' '     CPU0 CPU2' \
		'  9: 494 1  IO-APIC   9-fasteoi   acpi' ' 12: 5 5  IO-APIC  12-edge  i8042' \
		'LOC: 150 130   Local timer interrupts' 'ERR: 0' >>b
	idle 0 a b
	is '[[9,acpi,50],[LOC,Local timer interrupts,8]]' '.interrupts[] | [.id, .name, .rate]'
}

@test "512 CPUs in four packages" {
	window packages=4 cores=64
	idle 0 a b
	is '[512,4,20,0.95,1536]' '.cpu.cpus, (.packages | length), .watts.package,
		(.cores[0] | .deep, .wakeups)'
}
