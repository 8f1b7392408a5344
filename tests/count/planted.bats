#!/usr/bin/env bats
# Instructions that a real patch plants in a system call. It builds one tiny kernel.

load ../common
load ../boot/sweep

@test "seven more instructions in getppid are +7 an operation, in that function" {
	enter "$BATS_TEST_TMPDIR"
	mkdir -p a/kernel b/kernel
	tar -xOf "$(linux_tarball)" --wildcards '*/kernel/sys.c' --exclude '*/arch/*' >a/kernel/sys.c
	sed '/^SYSCALL_DEFINE0(getppid)/,/^}/s/^\trcu_read_lock();/\tasm volatile(".rept 7; nop; .endr");\n&/' \
		a/kernel/sys.c >b/kernel/sys.c
	run -1 diff -u a/kernel/sys.c b/kernel/sys.c
	echo "$output" >seven.patch
	cat >s.ini <<END
[sweep]
loads = syscall open fork exec mmap pipe
[variant plain]
kernel = generic/bzImage
[variant planted]
source = $(linux_tarball)
config = generic/config
patches = seven.patch
END
	bootvet build s.ini
	bootvet run s.ini -o out --measure count --json >report.json
	jq -r '.metrics[] | "# \(.name) \([.variants[].mean]) \(.pairs[0].verdict)"' report.json >&3
	jq -e '.metrics[] | select(.name == "syscall") | .pairs[0].verdict == "slower" and
		(.variants[1].mean - .variants[0].mean - 7 | fabs) < 0.5' report.json
	bootvet explain out --variant planted --metric syscall --json >explained.json
	jq -e '.metrics[0].functions | (.[0].name | endswith("sys_getppid")) and
		(.[0].difference - 7 | fabs) < 0.01 and (.[1].difference | fabs) < 0.01' explained.json
	run -1 bootvet gate generic/bzImage "$(bootvet build s.ini --json | jq -r '.variants[-1].kernel')" --cpu x86-64
	holds "$output" 'syscall +3.'
}
