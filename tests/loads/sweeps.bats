#!/usr/bin/env bats
# Too slow for "make test"; "make loads-sweeps" runs these.
load ../common
load ../boot/sweep

setup() {
	enter "$BATS_TEST_TMPDIR"
	ln -s "$(debian_kernel 6.12 cloud-amd64)" debian
}

# results: each way in which a load ended, on one line.
results() {
	sed -n '/ done name=idle /,$p' out/console.log | grep -aoP ' done name=(?!idle )\S+ result=\K\S+' |
		sort | uniq -c | xargs
}

@test "every load runs on one CPU in 256 MiB, with the most jobs that such a machine gets" {
	write_sweep s.ini loads=all work=0.002 jobs=16 timeout=3000 <<<$'[variant a]\nkernel = debian/vmlinuz'
	bootvet run s.ini -o out --memory 256 --cpus 1 --measure time
	same "$(bootvet bench --list --json | jq '.loads | length') ok" "$(results)"
}

@test "the parallel loads run with 512 jobs" {
	bootvet bench messages policies scripts vm-stress wakeup --jobs 512 --work 0.001 --runs 1 \
		--json >out.json
	same '[10240,2560,1024,512,512]' "$(jq -c '[.metrics | unique_by(.load)[].jobs]' out.json)"
}

@test "page table isolation shows in the loads that enter the kernel, and not in the control" {
	write_sweep s.ini 'loads=control syscall open' boots=5 runs=2 work=0.03 counters=off <<-EOF
		[variant off]
		kernel = debian/vmlinuz
		cmdline = pti=off
		[variant on]
		from = off
		cmdline = pti=on
	EOF
	bootvet run s.ini -o out --cpu Nehalem --measure time --json >report.json
	# By the interval, since emulated timings get no verdict.
	jq -r '.metrics[] | .name as $name | .pairs[] |
		"# \($name) \(if .low > 0 then "slower" else "unchanged" end) \(.change)"' report.json | tee verdicts >&3
	same 2 "$(grep -cE '^# (syscall|open) slower ' verdicts)"
	grep -qE '^# control unchanged ' verdicts
}
