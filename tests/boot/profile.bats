#!/usr/bin/env bats
# A variant that asks for a profile, where the CPU can't sample branches.

load ../common

@test "without branch sampling the loads still run, and the sweep and the command say why" {
	cd "$BATS_TEST_TMPDIR"
	printf '%s\n' '[sweep]' 'boots = 1' 'runs = 1' 'loads = syscall' '[variant train]' \
		"kernel = $(generic_kernel)/bzImage" 'profile = autofdo' >s.ini
	run -1 bootvet run s.ini -o out --cpu Haswell --measure time
	holds "$output" 'no-profile'
	holds "$(cat out/console.log)" 'done name=syscall result=ok'
	run -2 bootvet profile out/disk.img -o k.afdo
	holds "$output" 'the kernel offers no branch sampling on this machine'
}

@test "a counted sweep gives every branch, exactly" {
	cd "$BATS_TEST_TMPDIR"
	printf '%s\n' '[sweep]' 'boots = 1' 'loads = syscall open' '[variant train]' \
		"kernel = $(generic_kernel)/bzImage" 'profile = bolt' >s.ini
	run -0 --separate-stderr bootvet run s.ini -o out --measure count --json
	same '[]' "$(jq -c .warnings <<<"$output")"
	bootvet profile out -o k.bolt --vmlinux "$(generic_kernel)/vmlinux" --json >profile.json
	same 'bolt syscall open' "$(jq -r '[.format, .loads[]] | join(" ")' profile.json)"
	entry=$(nm "$(generic_kernel)/vmlinux" | awk '$3 == "__x64_sys_getppid" { print $1 }')
	same "$(grep -aoP ' metric name=syscall .* operations=\K[0-9]+' out/console.log)" \
		"$(awk -v entry="$entry" '$1 == "B" && $3 == entry { sum += $4 } END { print sum }' k.bolt)"
}
