# shellcheck shell=bash

flags='fpu cx8 cmov mmx fxsr sse sse2 lm pni ssse3 cx16 sse4_1 sse4_2 popcnt lahf_lm'
more='fma movbe xsave avx f16c abm bmi1 avx2 bmi2'

# LEAF SUBLEAF EAX EBX ECX EDX, in that format, for a made-up CPU.
leaves() {
	# shellcheck disable=SC2059
	printf "$1\n" 0 0 0x1a 0x756e6547 0x6c65746e 0x49656e69 1 0 0x906a3 0x100800 0xfffafbff \
		0xbfebfbff 7 0 1 0x219c27ab 0x400684 0x8010 7 1 0x10 0 0 0 0xd 0 7 0x340 0x340 0 \
		0xd 1 1 0 0 0 0x1a 0 0x20000001 0 0 0 0x40000000 0 1 0x4b4d564b 0x564b4d56 0x4d \
		0x80000000 0 0x80000002 0 0 0 0x80000001 0 0 0 0x121 0x2c100800 \
		0x80000002 0 0x74736554 0x55504320 0 0
}

for cpu in 0 1; do
	echo "CPU $cpu:"
	leaves '   0x%08x 0x%02x: eax=0x%08x ebx=0x%08x ecx=0x%08x edx=0x%08x'
done >cpuid
leaves 'CPUID %08X: %.0s%08X-%08X-%08X-%08X' | sed '3s/$/ [SL 00]/' >aida
leaves '%d %d %08x %08x %08x %08x' | sed -nE 's/^([0-9]{1,2}) 0 /basic_cpuid[\1]=/p
	s/^2147483648 0 /ext_cpuid[0]=/p; s/^2147483649 0 /ext_cpuid[1]=/p' >libcpuid
leaves '/dev/cpu/0/cpuid@0x%x.0x%x:0x%x 0x%x 0x%x 0x%x' >capture
printf '%s\t: %s\n' processor 0 vendor_id AuthenticAMD 'cpu family' 23 model 113 stepping 0 \
	'model name' 'Test(R) CPU @ 3GHz' flags "$flags $more sse4a" processor 1 flags "$flags" >cpuinfo
{ sed 's,^,/proc/cpuinfo:,' cpuinfo && echo /sys/devices/cpu_atom/cpus:1; } >captured-cpuinfo
printf '> %s\r\n' 'Vendor ID:   GenuineIntel' "Flags:  $flags av" "   x2 $more" 'NUMA: 1' >lscpu
printf '{"lscpu": [{"field": "Vendor ID:", "data": "GenuineIntel", "children": [%s]}]}' \
	"{\"field\": \"Flags:\", \"data\": \"$flags\"}" >json
iconv -t UTF-16 lscpu >utf-16

# shellcheck source=tests/pastes.bash
. "$TOP/tests/pastes.bash"
for tool in whole_cpuinfo inxi_short loader_help gcc_target; do
	$tool >"$tool.txt"
done
whole_cpuinfo | sed 's/ cx16.*/ cx>/' >cut.txt
{ whole_cpuinfo && printf '<next>' && oops '<0f> 38 f0 07'; } >oops.txt
{ gcc_target && printf '<next>CONFIG_X86_64=y\nCONFIG_MINTEL_CPU_V3=y\n'; } >config
