# shellcheck shell=bash
# What other tools print, with made-up figures.

# A Skylake's flags, in the kernel's order.
FLAGS="fpu vme de pse tsc msr pae mce cx8 apic sep mtrr pge mca cmov pat pse36 clflush mmx fxsr sse \
sse2 ss ht syscall nx pdpe1gb rdtscp lm constant_tsc rep_good nopl cpuid pni pclmulqdq monitor vmx \
ssse3 fma cx16 pcid sse4_1 sse4_2 x2apic movbe popcnt aes xsave avx f16c rdrand lahf_lm abm \
3dnowprefetch cpuid_fault pti fsgsbase bmi1 avx2 smep bmi2 erms invpcid rdseed adx smap clflushopt \
xsaveopt xsavec xgetbv1 xsaves dtherm arat md_clear flush_l1d"

whole_cpuinfo() {
	printf '%s\t: %s\n' processor 0 vendor_id GenuineIntel 'cpu family' 6 model 142 \
		'model name' 'Test CPU' flags "$FLAGS" bugs spectre_v1
}

inxi_short() {
	printf '%s\n' 'CPU:' '  Info: dual core model: Test CPU bits: 64' \
		'  Flags: avx avx2 ht lm nx pae sse sse2 sse3 sse4_1 sse4_2 ssse3 vmx'
}

loader_help() {
	printf '%s\n' 'Subdirectories of glibc-hwcaps directories, in priority order:' '  x86-64-v4' \
		'  x86-64-v3' '  x86-64-v2 (supported, searched)'
}

gcc_target() {
	printf '  %-28s\t\t%s\n' -march= sandybridge -mavx '[enabled]' -mavx2 '[disabled]' \
		-mbmi '[disabled]' -mbmi2 '[disabled]' -msse4.2 '[enabled]'
}

# oops [CODE]
oops() {
	printf '[   12.345678] %s\n' 'Oops: invalid opcode: 0000 [#1] SMP' \
		'RIP: 0010:mix_bits+0x11/0x40 [mixer]' "Code: 55 48 89 e5 ${1:-<0f> 38 f0 07} 5d c3" \
		'RIP: 0033:0x7f0000001000' 'Code: 0f 05 <48> 3d 01 f0 ff ff'
}

turbostat_output() {
	printf '%s\n' 'turbostat version 2024.05.10' 'CPUID(0): GenuineIntel 0x16 CPUID levels' \
		'CPUID(1): family:model:stepping 0x6:8e:a (6:142:10) microcode 0xf4' \
		'cpu0: MSR_PKG_CST_CONFIG_CONTROL: 0x1e008008 (locked, pkg-cstate-limit=8 (unlimited))' \
		'current_driver: intel_idle' 'cpu0: POLL: CPUIDLE CORE POLL IDLE' 'cpu0: C1: MWAIT 0x00' \
		'cpu0: C10: MWAIT 0x60'
	for pc3 in 60.00 70.00; do
		tr ' ' '\t' <<-EOF
			Core CPU Busy% Bzy_MHz POLL% C1% C10% CPU%c1 CPU%c6 CPU%c7 CoreTmp Pkg%pc2 Pkg%pc3 Pkg%pc6 Pk%pc10 PkgWatt
			- - 1.00 800 0.00 1.00 98.00 1.00 2.00 96.00 40 10.00 $pc3 0.00 0.00 2.50
			0 0 1.50 800 0.00 1.00 97.50 1.00 2.00 96.00 40 10.00 $pc3 0.00 0.00 2.50
			0 1 0.50 800 0.00 1.00 98.50 1.00
		EOF
	done
}

# idle_info [MICROSECONDS IN C10]
idle_info() {
	printf '%s\n' 'CPUidle driver: intel_idle' 'CPUidle governor: teo' 'analyzing CPU 2:' '' \
		'Number of idle states: 4' 'Available idle states: POLL C1 C6 C10'
	printf '%s:\nFlags/Description: %s\nLatency: %s\nUsage: %s\nDuration: %s\n' \
		POLL 'CPUIDLE CORE POLL IDLE' 0 1 0 C1 'MWAIT 0x00' 2 5 1000 \
		'C6 (DISABLED) ' 'MWAIT 0x20' 85 0 0 C10 'MWAIT 0x60' 890 9 "${1:-3000}"
}

monitor_table() {
	cat <<-'EOF'
		    | Nehalem                   || Mperf              || Idle_Stats
		 CPU| C3   | C6   | PC3  | PC6   || C0   | Cx   | Freq  || POLL | C1   | C6   | C10
		   0|  0.00|  0.50|  0.00|  0.00||  1.00| 99.00|   800||  0.00|  1.00|  1.00| 97.00
		   1|  0.00|  0.50|  0.00|  0.00||  3.00| 97.00|   800||  0.00|  1.00|  1.00| 95.00
	EOF
}

powertop_table() {
	cat <<-'EOF'
		           Pkg(HW)  |            Core(HW) |            CPU(OS) 0   CPU(OS) 1
		                    |                     | C0 active   1.0%        1.0%
		                    |                     | POLL        0.0%    0.0 ms  0.0%    0.0 ms
		C2 (pc2)    5.0%    |                     | C1          1.0%    0.2 ms  3.0%    0.2 ms
		C3 (pc3)    1.0%    | C3 (cc3)    0.0%    |
		C6 (pc6)    0.0%    | C6 (cc6)    2.0%    |
		C7 (pc7)    0.0%    | C7 (cc7)   90.0%    |
		C8 (pc8)   70.0%    |                     |
		C9 (pc9)    0.0%    |                     |
		C10 (pc10)  0.0%    |                     | C10        98.0%   40.0 ms 96.0%   50.0 ms
	EOF
}

# pmc_core [MICROSECONDS IN PC8]
pmc_core() {
	printf 'Package C%s : %s\n' 2 5000 3 0 6 0 7 0 8 "${1:-0}" 9 0 10 0
}

# From the project's top folder.
fallback_capture() {
	tests/idle/capture.sh seconds=10 msrs=0 cores=2 threads=1 \
		states='C1_ACPI:0x0:1:9 C2_ACPI:0x21:127:10 C3_ACPI:0x60:1048:80'
}

# Each of these takes a digit, by which its figures grow.

hyperfine_json() {
	printf '{\n  "results": [\n    {\n      "command": "make -j4",\n      "times": [%s],\n%s\n' \
		"$1.01, $1.02, $1.03, 0.001" '      "exit_codes": [0, 0, 0, 2] } ] }'
}

perf_stat() {
	cat <<-EOF
		 Performance counter stats for 'make' (3 runs):

		          $1,200.50 msec task-clock         #    0.99 CPUs utilized    ( +-  0.10% )
		             $1,234      page-faults        #    1.03 K/sec
		   <not supported>      cycles

		          # Table of individual measurements:
		          $1.210 (-0.010) #
		          $1.220 (+0.000) #
		          $1.230 (+0.010) #

		          # Final result:
		          $1.220 +- 0.006 seconds time elapsed  ( +-  0.47% )
	EOF
}

stress_ng_yaml() {
	printf '%s\n' --- 'metrics:' '    - stressor: switch' '      bogo-ops: 10' \
		'      bogo-ops-per-second-usr-sys-time: 9.000000' \
		"      bogo-ops-per-second-real-time: ${1}00.500000" '      wall-clock-time: 1.0' ...
}

unixbench_report() {
	for copies in '1 parallel copy' '4 parallel copies'; do
		printf '%s\n' "4 CPUs in system; running $copies of tests" \
			"Shell Scripts (8 concurrent)     $1${copies%% *}0.5 lpm   (60.0 s, 2 samples)" \
			'Shell Scripts (8 concurrent)     6.0     110.5     184.2' \
			"System Benchmarks Index Score              ${1}00.1"
	done
}

lmbench_results() {
	printf '%s\n' "Simple syscall: 0.0${1}00 microseconds" "Pipe bandwidth: ${1}000.25 MB/sec" '' \
		'"size=16k ovr=1.21' "2 $1.50" '' '"read bandwidth' "8.39 ${1}100.00"
}
