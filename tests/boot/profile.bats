#!/usr/bin/env bats
# A variant that asks for a profile, on a machine that can't sample branches.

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
