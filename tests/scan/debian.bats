#!/usr/bin/env bats
# No false alarm on any flavour of Debian's kernels. Run by "make scan-debian".

load ../common
load ../scan

@test "each package, with all its modules, runs on x86-64" {
	for series in 6.1 6.12; do
		for flavour in amd64 cloud-amd64 rt-amd64; do
			folder=$(debian_kernel "$series" "$flavour")
			count=$(find "$folder/lib/modules/" -name '*.ko*' | wc -l)
			same "$count 1 null null null" "$(scanned '.needs + .unproven + [.modules_scanned, .level,
				(.vector_leak, .objtool, .disagreement | tostring)]' "$folder/kernel.deb")"
			run -0 bootvet check "$folder/vmlinuz" --modules "$folder/lib/modules" --cpu x86-64
			echo "# $(ls "$folder/lib/modules"): $count modules" >&3
		done
	done
}
