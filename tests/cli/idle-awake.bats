#!/usr/bin/env bats
# The headline of "bootvet idle", what keeps a package awake, and where its advice leads.

load ../common
load ../idle/idle

headline() { same "$1" "$(head -n 1 out.txt)"; }
pci() { printf "/sys/bus/pci/devices/0000:$1/%s\n" "${@:2}"; }
pmc() { sed "s|^|/sys/kernel/debug/pmc_core/$1:|"; }

@test "the headline is the finding" {
	window package='0x60d:90 0x3f8:0 0x3f9:0 0x632:0' energy=0x611:139264
	idle 0 a b
	headline 'warn: the package is stuck in PC2, at 8.5 W'
	holds "$(cat out.txt)" 'driver    intel_idle with its own table, down to C10'
	idle 1 a b --max-watts 3
	headline 'fail: the packages idle at 8.5 W, and at most 3 W is demanded'
	window cmdline=intel_idle.max_cstate=1 states=C1E:0x01:2:99
	idle 1 a b
	headline 'fail: intel_idle.max_cstate=1 restricts the idle states'
}

@test "a package that sleeps little, or never below PC6, does not pass" {
	window package='0x60d:70 0x3f9:12 0x630:0 0x632:0'
	idle 0 a b
	headline 'warn: the package sleeps deeply for 12% of the time, and never reaches PC8, at 2.0 W'
	window package='0x3f9:90 0x630:0 0x632:0'
	idle 0 a b
	findings shallow-package/warn
	# The firmware allows no more.
	window package='0x3f9:90 0x630:0 0x632:0' e2=3
	idle 0 a b
	is pass .package_verdict
}

@test "what keeps the package awake is named with its fix, but only while it is awake" {
	{
		pci 00:02.0 uevent:{DRIVER=i915,PCI_CLASS=30000} power/{control:auto,runtime_status:active}
		pci 00:14.0 uevent:{DRIVER=xhci_hcd,PCI_CLASS=C0330} power/{control:auto,runtime_status:suspended}
		pci 00:1f.3 uevent:{DRIVER=snd_hda_intel,PCI_CLASS=40380} power/control:on
		pci 01:00.0 uevent:{DRIVER=nvme,PCI_CLASS=10802} power/control:on link/l1_aspm:0
		echo /sys/bus/usb/devices/1-3/power/control:on
		echo /sys/class/nvme/nvme{0/power/pm_qos_latency_tolerance_us:0,1/power/pm_qos_latency_tolerance_us:100000} | xargs -n 1
		echo /sys/class/scsi_host/host0/link_power_management_policy:max_performance
		printf '%d\tPMC0:%-32s\tLTR: RAW: 0x0\tNon-Snoop(ns): %-16d\tSnoop(ns): %-16d\tLTR_IGNORE: %d\n' \
			0 SOUTHPORT_A 0 0 0 1 GIGABIT_ETHERNET 3145728 61440 0 2 XHCI 0 1024 1 3 CNV 0 3145728 0 \
			4 AGGREGATED_SYSTEM 0 61440 0 | pmc ltr_show
		printf '%32s | %9s | %9s | %9s | %11s |\n' Element S0i2.0 S0i3.0 Status 'Live Status' \
			'pmc0: USB2PLL_OFF_STS' Required Required Yes '' 'pmc0: GBE_PG_STS' Required Required '' Yes \
			'pmc0: DEEPER_STS' '' Required '' '' | pmc substate_requirements
	} >devices
	window
	cat devices >>b
	idle 0 a b
	findings ''
	window package='0x60d:90 0x3f9:0'
	cat devices >>b
	idle 0 a b
	findings "shallow-package/warn $(echo awake-{held,device,aspm,apst,sata,ltr,s0ix}/note)"
	says 'is off for 0000:00:1f.3 (snd_hda_intel), USB 1-3. Write "auto"'
	says 'and have not: 0000:00:02.0 (i915). Turn the display off'
	says 'link of 0000:01:00.0 (nvme). Write 1'
	says 'never sleep: nvme0. Take'
	says 'latency: PMC0:GIGABIT_ETHERNET (61 us). Suspend'
	says 'not met: GBE_PG_STS. Give'
}

@test "the advice for a CPU without a table names what idle_table takes" {
	acpi='C1_ACPI:0x00:1:1 C3_ACPI:0x60:1048:98'
	for pair in 140:KABYLAKE_L 198:METEORLAKE_L 156:ATOM_GOLDMONT; do
		window "model=${pair%:*}" "states=$acpi"
		idle 0 a b
		says "\"idle_table = host like ${pair#*:}\""
	done
	window model=186 "states=$acpi"
	idle 0 a b
	says 'as the ready sweep idle-table.ini does'
}
