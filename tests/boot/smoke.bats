#!/usr/bin/env bats
load ../common

setup_file() {
	GENERIC=$(generic_kernel)/bzImage V3=$(v3_kernel)/bzImage
	export GENERIC V3
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir tmp
	export TMPDIR=$PWD/tmp
}

# boots FILTER
boots() {
	jq -r "[.boots[] | $1] | join(\" \")" <<<"$output"
}

@test "the v3 kernel dies below its level, before its console is up" {
	run -1 bootvet smoke "$V3" --json
	same "1 2 3 4 2 3" "$(boots .level)"
	same "Haswell Skylake-Server EPYC" "$(boots 'select(.verdict == "booted").cpu')"
	same "illegal-instruction shrx bmi2 __startup_64 kernel" \
		"$(boots 'select(.cpu == "Nehalem") | .verdict, .instruction, .feature, .symbol, .blame')"
	same "" "$(ls tmp)"
}

@test "a silent hang is traced to its instruction, and a boot without lzcnt is remarked on" {
	run -1 bootvet smoke "$V3" --cpu Haswell,-movbe --cpu Haswell,-abm
	holds "$output" "booted on 1 of 2 CPU models"
	# Which function holds it depends on what the compiler inlines.
	[[ $output == *'illegal-instruction: movbe (movbe) in '@(early_cpu_init|get_cpu_address_sizes)* ]]
	holds "$output" "and yet it needs lzcnt"
	[ "$(tail -n +2 <<<"$output" | wc -L)" -le 100 ]
}

@test "--level leaves out the models that a kernel is not meant for" {
	printf '# ours\r\nNehalem\r\nHaswell # v3\r\n' >models
	run -0 bootvet smoke "$V3" --matrix models --level 3 --json
	same "Haswell booted" "$(boots '.cpu, .verdict')"
}

# That value makes rcu_init_geometry() warn, which is a ud2.
@test "a warning is no finding, and a panic after one is a panic" {
	run -0 bootvet smoke "$GENERIC" --cpu qemu64 --cmdline rcutree.rcu_fanout_leaf=1 -o logs
	holds "$(cat logs/qemu64.log)" "WARNING: CPU"
	run -1 bootvet smoke "$GENERIC" --cpu qemu64 --cmdline "rcutree.rcu_fanout_leaf=1 rdinit=/none" --json
	same "panic null" "$(boots '.verdict, (.instruction | tostring)')"
	holds "$(boots .reason)" "Unable to mount root fs"
}

@test "a boot that gets nowhere is a hang" {
	run -1 bootvet smoke "$GENERIC" --cpu qemu64 --cmdline "rdinit=/none rootdelay=9999" --timeout 2 --json
	same hang "$(boots .verdict)"
}

@test "a model on which QEMU itself would hang a kernel boots" {
	run -0 bootvet smoke "$GENERIC" --cpu Opteron_G5 --json
	same "Opteron_G5 booted" "$(boots '.cpu, .verdict')"
	holds "$(boots '.not_emulated[]')" xop
}

@test "a CPU with no 64-bit mode gets the kernel's own refusal" {
	run -1 bootvet smoke "$GENERIC" --cpu n270 --json
	holds "$(boots .reason)" "This kernel requires an x86-64 CPU"
}

@test "the kernel is taken out of a unified image and of a package" {
	unify "$EFI_STUB" uki.efi .linux="$V3"
	mkdir -p package/{DEBIAN,boot}
	printf '%s\n' "Package: linux-image-v3" "Version: 1" "Architecture: amd64" "Maintainer: none" \
		"Description: a test kernel" >package/DEBIAN/control
	cp "$V3" package/boot/vmlinuz-6.12
	dpkg-deb -Znone --build package kernel.deb
	for file in uki.efi kernel.deb; do
		run -1 bootvet smoke $file --cpu qemu64 --json
		same "shrx __startup_64" "$(boots '.instruction, .symbol')"
	done
}

@test "being stopped leaves no QEMU and no files" {
	bootvet smoke "$GENERIC" --cpu qemu64 --cmdline "rdinit=/none rootdelay=9999" 3>&- &
	local command=$! qemu status=0
	until qemu=$(pgrep -P $command -f rootdelay); do
		kill -0 $command
		sleep 0.1
	done
	kill $command
	wait $command || status=$?
	same 143 $status
	[ ! -e "/proc/$qemu" ]
	same "" "$(ls tmp)"
}

@test "bad input is an error before any boot" {
	run -2 bootvet smoke "$GENERIC" --cpu Hasswell
	holds "$output" "can't use the CPU model \"Hasswell\""
	run -2 bootvet smoke "${GENERIC%/*}/vmlinux"
	holds "$output" "can't be booted"
	run -2 bootvet smoke "$GENERIC" --timeout soon
	holds "$output" "--timeout takes a whole number"
	run -2 bootvet smoke "$GENERIC" --cpu Nehalem --level 3
	holds "$output" "no model is of level 3"
	echo "Haswell -abm" >models
	run -2 bootvet smoke "$GENERIC" --matrix models
	holds "$output" "models:1: give one model a line"
}
