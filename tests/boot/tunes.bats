#!/usr/bin/env bats
# Tunes, the cool-down and the throttle flag, on Debian's kernel. One boot serves every test.
load ../common

# variant NAME [KEY=VALUE...]: its records in the plan.
variant() {
	local setting
	echo "variant index=$index name=$1"
	for setting in "${@:2}"; do
		echo "setting variant=$index key=${setting%%=*} value=${setting#*=}"
	done
	index=$((index + 1))
}

write_plan() {
	local index=0
	echo "setting key=work value=0.001"
	variant plain
	variant real tune.thp=never tune.sysctl.vm.swappiness=0x11 tune.sysctl.vm.drop_caches=1 \
		tune.sysctl.net/ipv4/conf/lo/forwarding=1 tune.sysfs./sys/kernel/mm/k?m/run=1 \
		tune.idle_governor=ladder tune.scratch=huge=always,size=64m,noatime tune.pin=1 \
		tune.smt=on
	variant lacking tune.governor=performance tune.epp=power tune.turbo=off tune.itmt=on \
		tune.idle_governor=none tune.sysctl.vm.swappiness=999 tune.sysfs.kernel/absent=1 \
		tune.sysctl.vm.drop_caches=9 tune.scratch=compress tune.pin=e-cores
	variant undone tune.thp=always tune.sysfs.kernel/mm/transparent_hugepage/enabled=madvise
	variant scheduler tune.sysfs.kernel/debug/sched/preempt=full \
		tune.sysfs.kernel/debug/sched/features=NO_RUN_TO_PARITY
	variant no-smt tune.smt=off
	variant power tune.governor=powersave tune.epp=power tune.turbo=off tune.itmt=on
	variant epp-number tune.epp=128
	variant cool cooldown.celsius=50 cooldown.seconds=0.2
	variant warm cooldown.celsius=50 cooldown.seconds=0.3
	variant cooling cooldown.celsius=50 cooldown.seconds=60
	variant calm tune.pin=0
	variant throttled tune.pin=0 work=0.5
	echo "sweep name=t loader=grub variants=$index slots=0 baseline=0 boots=1 runs=1 timeout=9"
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	mkdir -p root/{bin,bootvet,dev,proc,sys,tmp}
	cp "$BUILD/busybox" root/bin/sh
	ln -s sh root/bin/mount
	cp "$BUILD/probes" root/bootvet
	cp "$TOP/tests/loads/guest.sh" root/init
	write_plan >root/bootvet/plan
	(cd root && find . | cpio -o -H newc --quiet) >initrd
	timeout 600 qemu-system-x86_64 -accel tcg,thread=single -cpu Nehalem -smp 4,threads=2 -m 640 \
		-nodefaults -display none -no-reboot -serial stdio -initrd initrd \
		-kernel "$(debian_kernel 6.12 cloud-amd64)/vmlinuz" \
		-append 'console=ttyS0 loglevel=1 panic=-1 cryptomgr.notests no_timer_check' </dev/null |
		tr -d '\r' | tr + ' ' >log
	grep -q '^all done' log || { cat log && false; }
}

of() { sed -n "s/^$1: //p" "$BATS_FILE_TMPDIR/log"; }

@test "the scheduler's files are read back in their own forms" {
	holds "$(of scheduler)" "wanted=full actual=full took=1"
	holds "$(of scheduler)" "actual=NO_RUN_TO_PARITY took=1"
}

@test "a variant with no tunes gets none" {
	holds "$(of plain)" "metric name=vm-stress"
	same 0 "$(of plain | grep -c '^tune\|^exclude')"
}

@test "tunes reach the kernel, and are read back" {
	same 9 "$(of real | grep -c '^tune .* took=1')"
	same 0 "$(of real | grep -c ^exclude)"
	holds "$(of real)" 'files always madvise [never] 17 1 1 ladder'
	holds "$(of real)" 'key=tune.thp wanted=never actual=never '
	same tune.smt "$(of real | grep -oP '^tune key=\K\S+(?= .* already=1)')"
	holds "$(of real)" 'key=tune.sysctl.vm.swappiness wanted=0x11 actual=17'
	of real | grep -q 'key=tune.scratch .*actual=.*noatime.*size=65536k.*huge=always'
}

@test "a load takes up tune.pin" {
	of real | grep -q '^metric name=syscall .* pin=1$'
	holds "$(of lacking)" 'skip step=syscall reason=no CPUs to pin to'
}

@test "each tune that did not take effect excludes the slot, and says why" {
	same 10 "$(of lacking | grep -c '^exclude')"
	holds "$(of lacking)" 'scaling_governor; it needs CONFIG_CPU_FREQ'
	holds "$(of lacking)" 'writing /proc/sys/vm/swappiness: Invalid argument'
	holds "$(of lacking)" 'there is no /sys/kernel/absent'
	holds "$(of lacking)" 'tune.pin = e-cores did not take effect'
}

@test "so does one that a later tune undid" {
	same 1 "$(of undone | grep -c '^exclude')"
	holds "$(of undone)" 'tune.thp = always did not take effect'
}

@test "without SMT a load has fewer CPUs, and the same jobs" {
	holds "$(of no-smt)" 'key=tune.smt wanted=off actual=off took=1'
	holds "$(of no-smt)" 'files 0,2'
	holds "$(of plain)" 'jobs=4 pin=0-3'
	holds "$(of no-smt)" 'jobs=4 pin=0,2'
}

@test "the power tunes write every policy, and know that no_turbo is reversed" {
	same 4 "$(of power | grep -c '^tune .* took=1')"
	holds "$(of power)" 'files powerpowersavepowersave01'
	same 'files 1' "$(of intel)"
}

@test "an EPP that is written as a number may read back as a name" {
	holds "$(of epp-number)" 'wanted=128 actual=Y took=1'
}

@test "the cool-down waits for the temperature, but not for ever" {
	holds "$(of cool)" 'finding id=no-temperature'
	holds "$(of warm)" 'finding id=still-warm'
	of cooling | grep -q '^cooldown seconds=.* celsius=45$'
	same 0 "$(of cooling | grep -c ^finding)"
	holds "$(of cooling)" 'name=control.temperature unit=C better=lower value=45'
}

@test "a run during which the CPU was throttled is flagged" {
	of calm | grep -q '^metric name=control .* role=control$'
	of throttled | grep -q '^metric name=control .* throttled=1$'
}
