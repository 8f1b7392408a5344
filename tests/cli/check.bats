#!/usr/bin/env bats
load ../common
load ../cpu

setup_file() {
	GENERIC=$(generic_kernel) V3=$(v3_kernel)
	export GENERIC V3
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

verdict() {
	jq -r '[.verdict] + .missing | join(" ")' <<<"$output"
}

@test "the v3 kernel lacks on each real CPU what the index says" {
	need_data
	local rows=0
	while IFS=$'\t' read -r file _ lacks; do
		run bootvet check "$V3/bzImage" --cpu "$DATA/cpuid/$file" --json
		if [ -n "$lacks" ]; then
			same "$file 1 faults $lacks" "$file $status $(verdict)"
		else
			same "$file 0 runs" "$file $status $(verdict)"
		fi
		rows=$((rows + 1))
	done < <(tail -n +2 "$DATA/cpuid/INDEX.tsv")
	[ $rows -ge 14 ]
}

@test "the v3 kernel lacks on each made-up CPU what was taken from it" {
	while read -r ebx expected; do
		haswell "$ebx" >dump
		run bootvet check "$V3/bzImage" --cpu ./dump --json
		same "$expected" "$status $(verdict)"
	done <<-EOF
		0x27ab 0 runs
		0x278b 0 runs
		0x26ab 1 faults bmi2
		0x26a3 1 faults bmi1 bmi2
	EOF
}

@test "a generic kernel runs on the first x86-64, and not without 64-bit mode" {
	run -0 bootvet check "$GENERIC/bzImage" --cpu x86-64 --json
	same runs "$(verdict)"
	echo "flags : fpu cx8 cmov mmx fxsr sse sse2 pni" >info
	run -1 bootvet check "$GENERIC/bzImage" --cpu info
	holds "$output" "the CPU has no 64-bit mode"
}

@test "a fault comes with what is missing, the evidence and the fix" {
	run -1 bootvet check "$V3/bzImage" --cpu bdver2
	holds "$output" "will not run on bdver2 (x86-64-v2)"
	holds "$output" "missing   bmi2 movbe"
	holds "$output" "bmi2 instructions in"
	holds "$output" "rebuild with -march=x86-64-v2 or -march=bdver2 -mno-tbm"
}

@test "without only lzcnt the kernel misbehaves" {
	echo "flags : fpu cx8 cmov mmx fxsr sse sse2 lm bmi1 bmi2 movbe" >info
	run -1 bootvet check "$V3/bzImage" --cpu info --json
	same "misbehaves lzcnt" "$(verdict)"
}

@test "a dump without the leaf that decides gives unknown" {
	printf 'CPUID %s\n' "00000000: 0000000D-756E6547-6C65746E-49656E69" \
		"00000001: 000306C3-00100800-7FFAFBFF-BFEBFBFF" \
		"80000000: 80000001-00000000-00000000-00000000" \
		"80000001: 00000000-00000000-00000021-2C100800" >dump
	run -3 bootvet check "$V3/bzImage" --cpu dump --json
	same '["unknown",["bmi1","bmi2"]]' "$(jq -c '[.verdict, .undecided]' <<<"$output")"
	run -0 bootvet check "$GENERIC/bzImage" --cpu dump
}

@test "a module that needs more than its kernel is named" {
	run -1 bootvet check "$GENERIC/bzImage" --modules "$V3/lib/modules" --cpu nehalem
	holds "$output" "has modules that will not run"
	holds "$output" "virtio_blk.ko"
}

@test "a bad kernel or CPU is an error, with nothing on standard output" {
	head -c 100000 "$V3/bzImage" >short
	run -2 --separate-stderr bootvet check short --json
	same "" "$output"
	run -2 --separate-stderr bootvet check "$V3/bzImage" --cpu zen3 --json
	same "" "$output"
}
