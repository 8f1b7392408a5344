# shellcheck shell=bash

sys=/sys/devices/system/cpu

machine() {
	"$TOP/tests/idle/capture.sh" cores=1 threads=1 states='C1E:0x01:2:10 C10:0x60:230:85' "$@" |
		grep -vE '/(power|rejected):' | sed "s,^$sys/cpu\\([0-9]\\),cpu\\1,"
}

# What capture.sh leaves out, after so many seconds.
more() {
	local rapl=/sys/class/powercap/intel-rapl:0
	printf '/proc/interrupts:%s\n' '  CPU0' " 9:  $((900 * $1))  IO-APIC  9-fasteoi  acpi" \
		"LOC:  $((20 * $1))  Local timer interrupts"
	printf '%s\n' "$rapl/"{name:package-0,energy_uj:$((3000000 * $1)),max_energy_range_uj:262143328850} \
		/sys/bus/pci/devices/0000:00:02.0/uevent:{PCI_CLASS=30000,PCI_ID=8086:46A6} \
		/sys/bus/usb/devices/1-1:1.0/bInterfaceClass:08 /dev/cpu_dma_latency:100 \
		/sys/module/intel_idle/parameters/max_cstate:9 /proc/sys/kernel/osrelease:6.12.0 \
		cpu0/power/pm_qos_resume_latency_us:50 "/proc/stat:cpu0 $1 0 $1 $((98 * $1)) 0 0 0 0"
}

window() { machine seconds=0 "$@" && printf '<next>' && machine seconds=10 "$@"; }

machine seconds=10 leaf5=0x11142120 >alone
window wrap=1 >wrapped
window cores=2 atoms=1 states=C6:0x20:170:9 package=0x60d:5 >hybrid
window packages=2 states=C6:0x20:170:90 model=85 e2=0x8400 >two-packages
window driver=acpi_idle msrs=0 cmdline='processor.max_cstate=1 intel_idle.max_cstate=0' >acpi
window states='C1_ACPI:0x0:1:50 C3_ACPI:0x31:900:40' cmdline='intel_idle.states_off=4' msrs=0 |
	sed '/state2.disable/s/0$/1/' >disabled
{ machine seconds=0 && more 0 && printf '<next>' && machine seconds=10 && more 10; } >full
machine driver=none msrs=0 cmdline='idle=poll "nohz=off" -- a' flags=hypervisor >no-driver
printf '> \033[35m%s\033[m\r\n' state{0/name:POLL,1/name:C1,'1/desc:MWAIT 0x00',1/time:x} stray \
	"$sys/modalias:cpu:type:x86,ven0000fam0006mod009A:feature:,0083" online:0-3,8 >pasted
{ printf '\xff\xfe' && iconv -t UTF-16LE pasted; } >utf-16

# shellcheck source=tests/pastes.bash
. "$TOP/tests/pastes.bash"
for tool in turbostat_output idle_info monitor_table powertop_table pmc_core; do
	$tool >"$tool.txt"
done
{ pmc_core && printf '<next>' && pmc_core 7; } >two-totals
{ powertop_table && printf '<next>' && turbostat_output; } >before-and-after
{ echo '$ cat /proc/cmdline' && echo quiet && idle_info 5000 && whole_cpuinfo; } >prompts
