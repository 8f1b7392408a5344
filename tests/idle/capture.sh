#!/usr/bin/env bash
# usage: capture.sh [NAME=VALUE]...
#
# Prints the capture of a made-up Intel machine after it has idled for "seconds". Its TSC runs at
# 2 GHz. Each counter starts at 1000, or with wrap=1 so near its end that it wraps within a second.
set -euo pipefail

declare -A the=(
	[family]=6 [model]=154 [packages]=1 [cores]=2 [threads]=2 [atoms]=0 [offline]=-1 [seconds]=0
	[driver]=intel_idle [cmdline]=ro [flags]=monitor [leaf5]='' [e2]=0x8 [wrap]=0 [msrs]=1
	# NAME:HINT:LATENCY:PERCENT of the time, after POLL
	[states]='C1E:0x01:2:1 C6:0x20:170:8 C10:0x60:230:90'
	# ADDRESS:PERCENT of the time: on the first core, on the other cores, and on each package
	[first_core]='' [core]='0x3fd:10 0x3fe:85' [package]='0x60d:5 0x3f8:10 0x3f9:20 0x632:60'
	[second_package]=''
	# ADDRESS:COUNTS a second, on the first package; the second draws twice that
	[energy]='0x611:32768' [unit]=0xa0e03
)
for argument; do
	[ -n "${the[${argument%%=*}]+set}" ] || { echo "capture.sh: unknown $argument" >&2 && exit 2; }
	the[${argument%%=*}]=${argument#*=}
done

sys=/sys/devices/system/cpu
seconds=${the[seconds]}
per_package=$((the[cores] * the[threads]))
last=$((the[packages] * per_package - 1))
start=$((the[wrap] ? -1000 : 1000))
ticks=$((seconds * 2000000000))

msr() { printf '/dev/cpu/%d/msr@%s:0x%x\n' "$cpu" "$1" "$2"; }

residencies() {
	for counter in $1; do
		msr "${counter%:*}" $((start + ticks * ${counter#*:} / 100))
	done
}

registers() {
	local package=$((cpu / per_package)) shares=${the[core]}
	msr 0x10 $((start + ticks))
	msr 0xe7 $((start + ticks / 100))
	msr 0xe8 $((start + ticks / 200))
	msr 0x34 $(((the[wrap] ? 0xffffffff : 0) + seconds & 0xffffffff))
	msr 0xce 0x1400
	msr 0xe2 $((the[e2]))
	((cpu / the[threads] > 0)) || shares=${the[first_core]:-$shares}
	residencies "$shares"
	shares=${the[package]}
	((package == 0)) || shares=${the[second_package]:-$shares}
	residencies "$shares"
	msr 0x606 $((the[unit]))
	for counter in ${the[energy]}; do
		msr "${counter%:*}" $((start + seconds * ${counter#*:} * (package + 1) & 0xffffffff))
	done
}

states() {
	local index=0 name hint latency percent desc
	for state in POLL::0:0 ${the[states]}; do
		IFS=: && read -r name hint latency percent <<<"$state" && IFS=$' \t\n'
		desc="MWAIT $hint"
		[[ $name != *_ACPI && ${the[driver]} != acpi_idle ]] || desc="ACPI FFH $desc"
		[ -n "$hint" ] || desc='CPUIDLE CORE POLL IDLE'
		printf "$sys/cpu$cpu/cpuidle/state$index/%s:%s\n" name "$name" desc "$desc" \
			latency "$latency" residency $((3 * latency)) disable 0 default_status enabled \
			time $((seconds * percent * 10000)) usage $((seconds * (percent > 0))) \
			above 0 below 0 power 0 rejected 0
		index=$((index + 1))
	done
}

echo "/proc/uptime:$((100 + seconds)).25 0.00"
echo "/proc/cmdline:${the[cmdline]}"
printf '/proc/cpuinfo:%s\t: %s\n' vendor_id GenuineIntel 'cpu family' "${the[family]}" \
	model "${the[model]}" 'model name' 'Test CPU' flags "${the[flags]}"
echo "$sys/cpuidle/current_driver:${the[driver]}"
echo "$sys/cpuidle/current_governor:menu"
[ -z "${the[leaf5]}" ] || echo "/dev/cpu/0/cpuid@0x5.0x0:0x40 0x40 0x3 ${the[leaf5]}"
if ((the[atoms])); then
	echo "/sys/devices/cpu_core/cpus:0-$((last - the[atoms]))"
	echo "/sys/devices/cpu_atom/cpus:$((last - the[atoms] + 1))-$last"
fi
for ((cpu = 0; cpu <= last; cpu++)); do
	echo "$sys/cpu$cpu/online:$((cpu != the[offline]))"
	((cpu != the[offline])) || continue
	echo "$sys/cpu$cpu/topology/physical_package_id:$((cpu / per_package))"
	echo "$sys/cpu$cpu/topology/core_id:$((cpu % per_package / the[threads]))"
	[ "${the[driver]}" = none ] || states
	((!the[msrs])) || registers
done
