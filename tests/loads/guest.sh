#!/bin/sh
# The init of tests/boot/tunes.bats: runs steps by hand, and stands in for hardware that QEMU lacks.
CPU=/sys/devices/system/cpu

# step VARIANT [STEP]: prints its records, each after the variant's name.
step() {
	index=$(grep "^variant .* name=$1\$" /bootvet/plan | sed 's/.*index=\([0-9]*\).*/\1/')
	/bootvet/probes step "${2:-tunes}" "$index" 3>&1 | sed "s/^/$1: /"
}

# show VARIANT FILE...
show() {
	name=$1
	shift
	echo "$name: files $(cat "$@" | tr '\n' ' ')"
}

put() {
	mkdir -p "$(dirname "$1")"
	printf %s "$2" >"$1"
}

# The shell finds its other commands through /proc.
/bin/mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
echo

step plain
step plain vm-stress
step real
show real /sys/kernel/mm/transparent_hugepage/enabled /proc/sys/vm/swappiness \
	/proc/sys/net/ipv4/conf/lo/forwarding /sys/kernel/mm/ksm/run $CPU/cpuidle/current_governor
step real syscall
step lacking
step lacking syscall
step undone
step scheduler
step no-smt
show no-smt $CPU/online
step no-smt vm-stress

mount -t tmpfs tmpfs $CPU
mount -t tmpfs tmpfs /sys/class
mount -t tmpfs tmpfs /proc/sys/kernel
put $CPU/online 0
for file in policy0/scaling_governor policy1/scaling_governor boost \
	policy0/energy_performance_preference; do
	put $CPU/cpufreq/$file ''
done
put /proc/sys/kernel/sched_itmt_enabled ''
step power
show power $CPU/cpufreq/policy?/* $CPU/cpufreq/boost /proc/sys/kernel/sched_itmt_enabled
put $CPU/intel_pstate/no_turbo ''
step power >/dev/null
show intel $CPU/intel_pstate/no_turbo

# Like intel_pstate, this file takes 128 and then shows a word.
ln -sf /sys/module/printk/parameters/time $CPU/cpufreq/policy0/energy_performance_preference
step epp-number

step cool control
put /sys/class/hwmon/hwmon0/name coretemp
put /sys/class/hwmon/hwmon0/temp1_input 70000
step warm control
step cooling control &
sleep 2
put /sys/class/hwmon/hwmon0/next 45000
mv /sys/class/hwmon/hwmon0/next /sys/class/hwmon/hwmon0/temp1_input
wait

count=$CPU/cpu0/thermal_throttle/core_throttle_count
put $count 0
step calm control
i=0
while i=$((i + 1)); do
	echo $i >$count.next
	mv $count.next $count
done &
step throttled control

echo "all done"
poweroff -f
