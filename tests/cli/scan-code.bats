#!/usr/bin/env bats
# What scan makes of instructions: compiled for many CPUs, and assembled to stand on each rule.

load ../common
load ../scan

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# stripped_kernel COMPILER FLAG...: leaves vmlinux, with no symbols.
stripped_kernel() {
	compile "$1" code.o "${@:2}"
	link_kernel vmlinux -s code.o
}

# kernel <SOURCE and module <SOURCE: these leave vmlinux and a.ko.
kernel() {
	{ echo 'fn start; cpuid; fxsave (%rdi); ret' && cat; } | assemble code.o
	link_kernel vmlinux code.o
}

module() {
	assemble a.ko
}

# functions COUNT NAME INSTRUCTIONS
functions() {
	local i
	for ((i = 0; i < $1; i++)); do
		echo "fn $2$i; $3; ret"
	done
}

@test "each -march, from GCC and Clang, at -O2 and -Os, with no symbols" {
	while read -r march needs; do
		for build in "gcc -O2" "gcc -Os" "clang -O2" "clang -Os"; do
			stripped_kernel "${build% *}" "${build#* }" "-march=$march"
			same "$build $march: $needs" "$build $march: $(scanned .needs vmlinux)"
		done
	done <<-EOF
		x86-64
		core2
		x86-64-v2 popcnt
		bonnell movbe
		silvermont popcnt movbe
		amdfam10 popcnt lzcnt
		btver2 popcnt bmi1 lzcnt movbe
		bdver2 popcnt bmi1 lzcnt tbm
		bdver4 popcnt bmi1 bmi2 lzcnt movbe tbm
		x86-64-v3 popcnt bmi1 bmi2 lzcnt movbe
		x86-64-v4 popcnt bmi1 bmi2 lzcnt movbe
		alderlake popcnt bmi1 bmi2 lzcnt movbe
		znver3 popcnt bmi1 bmi2 lzcnt movbe
	EOF
}

@test "the level is that of the highest feature needed" {
	stripped_kernel gcc -O2 -march=x86-64
	same 1 "$(scanned .level vmlinux)"
	stripped_kernel gcc -O2 -march=nehalem
	same 2 "$(scanned .level vmlinux)"
	stripped_kernel gcc -O2 -march=bdver2
	same 3 "$(scanned .level vmlinux)"
	holds "$(bootvet scan vmlinux)" "needs popcnt bmi1 lzcnt tbm (x86-64-v3 and more)"
}

@test "APX, as REX2 and as EVEX" {
	# mov %rdi, %r16; and then add %rsi, %rdi, %rax
	for bytes in 0xd5,0x18,0x89,0xf8 0x62,0xf4,0xfc,0x18,0x01,0xf7; do
		functions 10 f ".byte $bytes" | kernel
		same "apx 10" "$(scanned '.needs + [.evidence.apx.instructions]' vmlinux)"
	done
	functions 1 f ".byte 0xd5,0x18,0x89,0xf8" | kernel
	same "" "$(scanned .needs vmlinux)"
}

@test "one instruction is enough, and the evidence names its function" {
	kernel <<<'fn count_bits; popcnt %rdi, %rax; ret'
	run -0 bootvet scan vmlinux
	same "vmlinux needs popcnt (x86-64-v2)" "${lines[0]}"
	same "  evidence  1 popcnt instruction in 1 function: popcnt in count_bits" "${lines[1]}"
	strip vmlinux
	holds "$(bootvet scan vmlinux)" "popcnt at 0xffffffff81001000 in .text"
}

@test "tzcnt, endbr64 and prefetchw run anywhere" {
	functions 10 f 'endbr64; tzcnt %rdi, %rax; prefetchw (%rdi)' | kernel
	same "" "$(scanned '.needs + .guarded' vmlinux)"
}

@test "an alternative's replacement is guarded" {
	kernel <<<'.section .altinstr_replacement, "ax"; popcnt %rdi, %rax'
	same "/ popcnt" "$(scanned '.needs + ["/"] + .guarded' vmlinux)"
}

# alternative FEATURE REPLACEMENT_LENGTH FLAGS: a function that has one, and a movbe.
alternative() {
	cat <<-EOF
		fn swap; 1: jmp 2f; movbe (%rdi), %rax; 2: ret
		.section .altinstructions, "a"
		.long 1b - ., 1b - .; .short $1; $3; .byte 2, $2
	EOF
}

@test "static_cpu_has() guards its own feature, in each layout of the table" {
	for flags in "" ".short 0"; do
		alternative "4*32+22" 0 "$flags" | kernel
		same "/ movbe" "$(scanned '.needs + ["/"] + .guarded' vmlinux)"
		alternative "4*32+22" 0 "$flags" | module
		same "" "$(scanned .needs a.ko)"
		alternative "4*32+23" 0 "$flags" | kernel
		same movbe "$(scanned .needs vmlinux)"
		alternative "4*32+22" 2 "$flags" | kernel
		same movbe "$(scanned .needs vmlinux)"
	done
}

# orc END: the tables say that code runs from "start" to that label.
orc() {
	cat <<-EOF
		fn table; popcnt %rdi, %rax; after:
		.section .orc_unwind_ip, "a"; .long start - ., $1 - .
		.section .orc_unwind, "a"; .short 8, 0, 5, 0, 0, 0
	EOF
}

@test "what ORC can't unwind is not compiled code" {
	orc table | kernel
	same "" "$(scanned .needs vmlinux)"
	orc after | kernel
	same popcnt "$(scanned .needs vmlinux)"
}

@test "data among the code is no evidence" {
	kernel <<<'fn table; .byte 0x06, 0x07; popcnt %rdi, %rax; .byte 0x06'
	same "" "$(scanned '.needs + .guarded' vmlinux)"
}

@test "integer instructions in hand-written code are guarded" {
	kernel <<-'EOF'
		fn sha; vpaddd %ymm0, %ymm1, %ymm2; rorx $2, %eax, %ebx; andn %eax, %ebx, %ecx; ret
		fn curve; mulx %rax, %rbx, %rcx; adox %rax, %rbx; ret
	EOF
	same "/ avx2 bmi1 bmi2 adx" "$(scanned '.needs + ["/"] + .guarded' vmlinux)"
}

# variants COUNT NAME PLAIN_COUNT
variants() {
	functions "$1" "$2" 'shlx %rax, %rbx, %rcx; lzcnt %eax, %eax'
	functions "$3" plain 'shl %cl, %rax'
}

@test "BMI2 variants are guarded only while they are few, have twins and are zstd's" {
	variants 10 HUF_decode 10 | kernel
	same "" "$(scanned .needs vmlinux)"
	strip vmlinux
	same "" "$(scanned .needs vmlinux)"
	for case in 10:HUF_decode:9 49:HUF_decode:100 1:schedule:100; do
		IFS=: read -r count name plain <<<"$case"
		variants "$count" "$name" "$plain" | kernel
		same "bmi2 lzcnt" "$(scanned .needs vmlinux)"
	done
}

@test "vector instructions that a compiler spread are a leak" {
	for compiler in gcc clang; do
		stripped_kernel "$compiler" -O2 -mavx
		run -1 bootvet scan vmlinux
		holds "${lines[0]}" "and has vector instructions in ordinary code"
		same "true 5" "$(scanned '[any(.needs[]; . == "avx"), .vector_leak.functions]' vmlinux)"
		stripped_kernel "$compiler" -O2 -msse2
		same "5" "$(scanned '.needs + [.vector_leak.functions]' vmlinux)"
	done
}

@test "copies in floating-point or hand-written code are no leak" {
	copies=$(functions 5 copy 'movups (%rsi), %xmm0; movups %xmm0, (%rdi)')
	kernel <<<"$copies"
	same 5 "$(scanned .vector_leak.functions vmlinux)"
	kernel <<<"$copies; fn scale; mulsd %xmm0, %xmm1; ret"
	same null "$(scanned .vector_leak vmlinux)"
	functions 5 cipher 'movups (%rsi), %xmm0; call 1f; ret; 1: aesenc %xmm1, %xmm0' | kernel
	strip vmlinux
	same null "$(scanned .vector_leak vmlinux)"
}

@test "a module that never asks what the CPU has guards nothing" {
	module <<<'fn sum; vpaddd %ymm0, %ymm1, %ymm2; crc32 %eax, %ebx; ret'
	same "sse4_2 avx2 sum" "$(scanned '.needs + [.vector_leak.symbol]' a.ko)"
	module <<<'fn sum; call x86_match_cpu; call kernel_fpu_begin_mask
		vpaddd %ymm0, %ymm1, %ymm2; crc32 %eax, %ebx; ret'
	run -0 bootvet scan a.ko
	same "a.ko needs nothing above x86-64-v1" "${lines[0]}"
}

@test "vectors in a module with no check are needed, and unproven where its callers could check" {
	code='fn init_module; call kernel_fpu_begin_mask; vpaddb %zmm0, %zmm1, %zmm2; jmp kernel_fpu_end'
	module <<<"$code"
	run -1 bootvet check a.ko --cpu knl
	holds "$output" "missing   avx512bw"
	run -0 bootvet check a.ko --cpu skylake-avx512
	module <<<"$code"'; .section __ksymtab_strings, "a"; .asciz "sum"'
	run -3 bootvet check a.ko --cpu knl
	holds "$output" "vpaddb in init_module"
	run -0 bootvet check a.ko --cpu skylake-avx512
	module <<<'fn flush; clwb (%rdi); ret'
	same "/ clwb" "$(scanned '.needs + ["/"] + .unproven' a.ko)"
	run -3 bootvet check a.ko --cpu haswell
	module <<<'fn hypercall; vmmcall; ret'
	run -0 bootvet check a.ko --cpu haswell
}

@test "vectors outside kernel_fpu_begin() are a leak, also in a module that calls it" {
	begin='call kernel_fpu_begin_mask' end='call kernel_fpu_end' use='vpxor %ymm13, %ymm13, %ymm13'
	good="fn good; call x86_match_cpu; $begin; vpaddd %ymm0, %ymm1, %ymm2; $end; ret"
	while read -r expected code; do
		module <<<"$good; $code"
		same "$code: $expected" "$code: $(scanned .vector_leak.symbol a.ko)"
	done <<-EOF
		init_module fn init_module; $use; ret
		wipe fn init_module; call wipe; ret; fn wipe; $use; ret
		early fn early; $use; $begin; $end; ret
		late fn late; $begin; $end; $use; ret
		skips fn skips; jz 1f; $begin; 1: $use; $end; ret
		null fn init_module; $begin; call wipe; $end; ret; fn wipe; $use; ret
		null fn moved; jmp 2f; 1: $use; $end; ret; 2: $begin; jmp 1b
		null fn init_module; call take; $use; $end; ret; fn take; $begin; ret
	EOF
	module <<<"fn wipe; call x86_match_cpu; vpaddd %ymm0, %ymm1, %ymm2; ret"
	run -1 bootvet scan a.ko
	holds "$output" "vpaddd in wipe"
}

# branch INSTRUCTION SECTION: a static branch whose jump objtool is asked to turn into a nop.
branch() {
	echo "fn hot; 1: $1; ret; 2: ret
		.section $2, \"a\"; .balign 8; .long 1b - ., 2b - .; .quad key + 2 - .
		.data; .balign 8; key: .quad 0"
}

@test "a kernel or module that objtool gave up on fails on any CPU" {
	branch "xchg %ax, %ax" .rodata | kernel
	run -0 bootvet check vmlinux --cpu haswell
	branch "xchg %ax, %ax" __jump_table | module
	run -0 bootvet check vmlinux --modules a.ko --cpu haswell
	branch "jmp 2f" __jump_table | module
	run -1 bootvet check vmlinux --modules a.ko --cpu haswell
	holds "$output" "has modules that will not run"
	branch "jmp 2f" .rodata | kernel
	run -1 bootvet check vmlinux --cpu haswell
	holds "$output" "static branches were left as jumps"
	run -1 bootvet scan vmlinux

	kernel <<<'.data; __start_static_call_sites: .quad 0; __stop_static_call_sites:'
	same null "$(scanned .objtool vmlinux)"
	kernel <<<'.data; __start_static_call_sites: __stop_static_call_sites: .quad 0'
	same "the table of static calls is empty" "$(scanned .objtool vmlinux)"
	kernel <<<'.section .orc_header, "a"; .long 1'
	same "the ORC tables are empty" "$(scanned .objtool vmlinux)"
}

@test "code that objtool left out of the ORC tables still counts" {
	for case in "10:null" "300:popcnt the ORC tables leave out compiled code"; do
		kernel <<-EOF
			fn lost; popcnt %rdi, %rax; .rept ${case%:*}; call start; .endr; ret; fn last; ret
			.section .orc_unwind_ip, "a"; .long start - ., lost - ., last - .
			.section .orc_unwind, "a"; .short 8, 0, 5, 0, 0, 0, 8, 0, 5
		EOF
		same "${case#*:}" "$(scanned '.needs + [.objtool | tostring]' vmlinux)"
	done
}

@test "TBM fails even on a CPU that has it, and the advised flags leave it out" {
	stripped_kernel gcc -O2 -march=bdver2
	run -1 bootvet check vmlinux --cpu bdver2
	holds "$output" "objtool gave up on it"
	for march in bdver2 bdver3 bdver4; do
		read -ra flags < <(bootvet cpu --cpu $march --json | jq -r .flags)
		stripped_kernel gcc -O2 "${flags[@]}"
		run -0 bootvet check vmlinux --cpu $march
	done
	holds "$(bootvet cpu --cpu bdver2)" "make KCFLAGS='-march=bdver2 -mno-tbm'"
}

@test "a module that asks is believed, unless the feature is all over it" {
	asks='fn init; testb %al, boot_cpu_data+66(%rip); ret'
	{ echo "$asks" && functions 2 f 'popcnt %rdi, %rax'; } | module
	same "" "$(scanned .needs a.ko)"
	{ echo "$asks" && functions 3 f 'popcnt %rdi, %rax'; } | module
	same popcnt "$(scanned .needs a.ko)"
	{ echo "$asks" && functions 1 f 'shlx %rax, %rbx, %rcx'; } | module
	same bmi2 "$(scanned .needs a.ko)"
	# The CPU's family is no feature.
	module <<<'fn f; testb %al, boot_cpu_data(%rip); popcnt %rdi, %rax; ret'
	same popcnt "$(scanned .needs a.ko)"
}

# declares CONFIG_LINES: what scan says of vmlinux with that config.
declares() {
	printf '%b\n' "$1" >test.config
	scanned '[.declared.symbol, .declared.level, .disagreement] | map(. // "-")' vmlinux \
		--config test.config
}

@test "the declared level, and where the code disagrees" {
	stripped_kernel gcc -O2 -march=x86-64-v3
	same "null null" "$(scanned '[.declared, .disagreement] | map(tostring)' vmlinux)"
	same "CONFIG_GENERIC_CPU3 3 -" "$(declares CONFIG_GENERIC_CPU3=y)"
	for symbol in CONFIG_MINTEL_CPU_V3 CONFIG_MAMD_CPU_V3 CONFIG_GENERIC_CPU_V3; do
		same "$symbol 3 -" "$(declares $symbol=y)"
	done
	same "CONFIG_MZEN4 4 -" "$(declares '# CONFIG_MZEN is not set\r\nCONFIG_MZEN4=y\r')"
	same "CONFIG_X86_NATIVE_CPU - -" "$(declares CONFIG_X86_NATIVE_CPU=y)"
	same "CONFIG_X86_64_VERSION 2 CONFIG_X86_64_VERSION means x86-64-v2, but the code needs bmi1 \
bmi2 lzcnt movbe" "$(declares 'CONFIG_GENERIC_CPU=y\nCONFIG_X86_64_VERSION=2')"
	holds "$(declares CONFIG_GENERIC_CPU=y)" "- - the config asks for no more than x86-64-v1"

	stripped_kernel gcc -O2 -march=bonnell
	same "CONFIG_MATOM 1 -" "$(declares CONFIG_MATOM=y)"
	holds "$(declares CONFIG_MHASWELL=y)" "means x86-64-v3, but the code was not compiled for it"
	gzip test.config
	same CONFIG_MHASWELL "$(scanned .declared.symbol vmlinux --config test.config.gz)"
}

@test "kallsyms as kernels newer than 6.12 write it" {
	for layout in "8:i:.quad base" "4:base + i - .:"; do
		IFS=: read -r alignment offset base <<<"$layout"
		kallsyms "$alignment" "$offset" "$base" | kernel
		strip vmlinux
		same last "$(scanned .evidence.popcnt.symbol vmlinux)"
	done
}
