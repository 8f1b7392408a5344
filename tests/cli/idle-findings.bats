#!/usr/bin/env bats
# Why a machine doesn't sleep: each finding, and its look-alikes that are none.

load ../common
load ../idle/idle

SYS=/sys/devices/system/cpu
ACPI='C1_ACPI:0x0:1:1 C2_ACPI:0x21:127:8'
AWAKE=(core='0x3fd:0 0x3fe:0' package='0x3f9:0')

@test "a machine that is well passes, cores and package" {
	window
	idle 0 a b
	is '[pass,pass,pass]' '.verdict, .core_verdict, .package_verdict'
	findings ''
}

@test "acpi-fallback names the release that has a table" {
	window states="$ACPI C3_ACPI:0x60:1048:90"
	idle 0 a b
	findings acpi-fallback/warn
	says 'Linux 5.19 has a table'
}

@test "acpi-fallback is judged by the hint and CPUID leaf 5, not by the name" {
	window model=183 states="$ACPI C3_ACPI:0x40:200:90" leaf5=0x10102020
	idle 1 a b
	says 'is MWAIT 0x40 (C8), while CPUID leaf 5 offers C10, so the fallback is shallower'
	window model=183 states="$ACPI C3_ACPI:0x40:200:90" leaf5=0x00102020
	idle 0 a b
	says 'not shallower'
	window model=250 states="$ACPI C3_ACPI:0x40:200:90"
	idle 0 a b
	says "can't be told without CPUID leaf 5"
}

@test "no driver fails on Intel's hardware, and can't be judged in a virtual machine" {
	window driver=none flags=fpu "${AWAKE[@]}"
	idle 1 a b
	findings no-driver/fail
	says 'turn MONITOR/MWAIT on'
	window driver=none flags=hypervisor
	idle 3 a b
	findings no-driver/note
}

@test "a virtual machine is no pass even with intel_idle, and its registers don't count" {
	window flags='monitor hypervisor' e2=0x8000
	idle 3 a b
	is '[unknown,null,null]' '.verdict, .cores[0].deep, .watts.package'
}

@test "acpi_idle on Intel is not-intel-idle, with the cause" {
	window driver=acpi_idle cmdline=intel_idle.max_cstate=0
	idle 0 a b
	findings 'cmdline-limit/warn not-intel-idle/warn'
	window driver=acpi_idle states=C1:0x0:1:99 "${AWAKE[@]}" \
		cmdline='intel_idle.max_cstate=0 processor.max_cstate=1'
	idle 1 a b
	says 'processor.max_cstate=1 allows acpi_idle no further states'
}

@test "max_cstate fails when it takes every deep state, and warns when it takes some" {
	window states=C1E:0x01:2:99 "${AWAKE[@]}" cmdline='ro intel-idle.max-cstate="2"'
	idle 1 a b
	findings cmdline-limit/fail
	window states='C1E:0x01:2:1 C6:0x20:170:98' cmdline=intel_idle.max_cstate=3
	idle 0 a b
	findings cmdline-limit/warn
}

@test "parameters that have no effect are no fault" {
	window cmdline='intel_idle.max_cstate=1 intel_idle.max_cstate=8 processor.max_cstate=1'
	idle 0 a b
	findings 'cmdline-limit/note cmdline-limit/note'
	is pass .verdict
	window cmdline='cpuidle.off=0 noidle=poll x="a idle=poll" -- idle=poll'
	idle 0 a b
	findings ''
}

@test "parameters that turn the driver off are the cause of no-driver" {
	for parameter in idle=poll idle=halt cpuidle.off=1 acpi=off; do
		window driver=none cmdline=$parameter "${AWAKE[@]}"
		idle 1 a b
		findings 'cmdline-limit/fail no-driver/warn'
		says "$parameter "
	done
}

@test "states_off is the command line's doing, though sysfs calls it the default" {
	window cmdline=intel_idle.states_off=0x8 states='C1E:0x01:2:1 C6:0x20:170:98 C10:0x60:230:0'
	sed -i 's,\(state3/disable:\)0,\11,; s,\(state3/default_status:\).*,\1disabled,' b
	idle 0 a b
	findings cmdline-limit/warn
	is '[0x20,cmdline]' '.deepest_hint, .states[3].disabled_by'
}

@test "state-disabled names the states and CPUs" {
	window
	sed -i 's,\(cpu[12]/cpuidle/state3/disable:\)0,\11,' b
	idle 0 a b
	findings state-disabled/warn
	says 'C10 on CPUs 1-2'
	is 0x60 .deepest_hint
	sed -i 's,\(state[23]/disable:\)0,\11,' b
	idle 1 a b
	says 'C6 on all 4 CPUs; C10 on all 4 CPUs'
	is 0x01 .deepest_hint
}

@test "where the driver disables every deep state, the firmware is blamed" {
	window model=143 states='C1:0x00:1:99 C6:0x20:290:0' "${AWAKE[@]}" e2=7
	sed -i 's,\(state2/disable:\)0,\11,; s,\(state2/default_status:\).*,\1disabled,' b
	idle 0 a b
	findings state-disabled/warn
	says "firmware's setup"
}

@test "latency-limit counts only the states whose latency is above it" {
	window
	{ cat b && echo /dev/cpu_dma_latency:230; } >c
	idle 0 a c
	findings ''
	{ cat b && echo /dev/cpu_dma_latency:229; } >c
	idle 0 a c
	says 'to 229 us, which rules out C10 (230 us).'
	{ cat b && echo /dev/cpu_dma_latency:0; } >c
	idle 1 a c
	findings latency-limit/fail
}

@test "for one CPU, n/a is the strictest latency limit and 0 is none" {
	window
	printf "$SYS/cpu%s/power/pm_qos_resume_latency_us:%s\n" 0 0 2 n/a >>b
	idle 0 a b
	findings latency-limit/warn
	says 'of CPU 2 to as little as 0 us'
}

@test "the codes of the package limit differ from family to family" {
	while read -r model code limit; do
		window model="$model" e2="$code"
		idle 0 b
		is "$limit" '.packages[].limit'
	done <<-END
		154 0x74008008 none
		154 0x2 PC3
		154 0x3 PC6
		85 0x2 none
		85 0x1 PC2
		58 0x2 PC6
		92 0x0 none
		92 0x2 PC3
		154 0xf null
		250 0x0 null
	END
}

@test "shallow-core tells what the kernel asked for from what the silicon did" {
	window states='C1E:0x01:2:89 C10:0x60:230:10' "${AWAKE[@]}"
	idle 0 a b
	findings shallow-core/warn
	says 'Find what wakes them'
	window "${AWAKE[@]}"
	idle 0 a b
	findings shallow-core/warn
	says 'in 99.0% of the idle time, and the silicon was in C6 or deeper for 0.0%'
	says demotes
}

@test "P-cores are judged apart from E-cores" {
	window cores=5 threads=1 atoms=4 first_core='0x3fd:0 0x3fe:1' core='0x3fd:95 0x3fe:0'
	idle 0 a b
	findings shallow-core/warn
	says 'On the P-cores'
}

@test "a busy machine can't be judged" {
	window states='C1E:0x01:2:15 C10:0x60:230:5' msrs=0
	idle 3 a b
	findings shallow-core/note
	says 'busy for 80%'
}

@test "a table without deep states is the firmware's doing if CPUID says so, and else unknown" {
	window states=C1E:0x01:2:99 leaf5=0x20
	idle 0 b
	findings shallow-core/warn
	window states=C1E:0x01:2:99
	idle 3 b
}

@test "shallow-package leaves the cores' verdict alone, and names devices without a driver" {
	window package='0x60d:8 0x3f8:88 0x3f9:0 0x632:0'
	printf '/sys/bus/pci/devices/0000:00:%s/uevent:%s\n' 00.0 PCI_CLASS=60000 00.0 PCI_ID=8086:4621 \
		02.0 PCI_CLASS=30000 02.0 PCI_ID=8086:46A6 \
		14.0 DRIVER=xhci_hcd 14.0 PCI_CLASS=C0330 14.0 PCI_ID=8086:51ED >>b
	idle 0 a b
	is '[pass,warn]' '.core_verdict, .package_verdict'
	says '0.0% of the time (in PC3 for 88.0%)'
	is '0000:00:02.0 (display, 8086:46A6)' '.driverless[]'
}

@test "a demand that is missed fails, and one that can't be checked is can't tell" {
	window
	idle 0 a b --driver intel_idle --table native --min-core-deep 94% --min-package-deep 0.79 \
		--max-watts 2.01
	for demand in --driver=acpi_idle --table=acpi --min-core-deep=96% --min-package-deep=81% \
		--max-watts=1.99; do
		idle 1 a b "$demand"
		findings demand-missed/fail
	done
	idle 3 b --max-watts 50
	findings demand-unknown/warn
	says 'could not be measured'
	idle 2 a b --min-core-deep 90
	holds "$(cat err)" 'write a percentage such as 90%'
}
