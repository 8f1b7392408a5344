#!/usr/bin/env bats
# scan on real kernels. "make scan-matrix" and "make scan-debian" take more of them.

load ../common
load ../scan

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "a generic kernel needs nothing, though it holds BMI2 and POPCNT" {
	folder=$(generic_kernel)
	# Only some compilers put BMI1 into the guarded code of zstd.
	same "1 3 null null popcnt bmi2 lzcnt" "$(scanned '.needs + [.level, .modules_scanned,
		(.disagreement, .vector_leak | tostring)] + (.guarded - ["bmi1"])[:3]' \
		"$folder/bzImage" --modules "$folder/lib/modules")"
}

@test "a v3 kernel needs four features, whatever its config says" {
	cp "$(v3_kernel)/bzImage" .
	run -0 bootvet scan bzImage
	holds "$output" "such as shrx in __startup_64"
	holds "$output" "mismatch  the config asks for no more than x86-64-v1"
	same "" "$(awk 'length > 100' <<<"$output")"
	same "bmi1 bmi2 lzcnt movbe 3" "$(scanned '.needs + [.level]' bzImage)"
}

@test "kallsyms names the same functions as the ELF symbols" {
	cp "$(v3_kernel)/bzImage" .
	filter='[.code_hash, (.evidence[.needs[]] | .instructions, .address, .symbol)]'
	same "$(scanned "$filter" "$(v3_kernel)/vmlinux")" "$(scanned "$filter" bzImage)"
}

@test "the instructions alone give the same answers" {
	for kernel in "$(generic_kernel):" "$(v3_kernel):bmi1 bmi2 lzcnt movbe"; do
		bare_code "${kernel%:*}/vmlinux" bare
		same "${kernel#*:}" "$(scanned .needs bare)"
		same "null null" "$(scanned '[.release, .evidence.bmi2.symbol] | map(tostring)' bare)"
	done
}

@test "no false alarm on Debian's cloud kernels and their modules" {
	for series in 6.1 6.12; do
		folder=$(debian_kernel "$series" cloud-amd64)
		same "$(find "$folder/lib/modules/" -name '*.ko*' | wc -l) null blake2s_compress_avx512" \
			"$(scanned '.needs + [.modules_scanned, (.vector_leak | tostring),
				.evidence.avx512f.symbol]' "$folder/vmlinuz" --modules "$folder/lib/modules")"
	done
}
