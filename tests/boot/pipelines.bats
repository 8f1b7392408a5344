#!/usr/bin/env bats
# The packager's script in docs/pipelines.md, as it stands there.
load ../common
load ../report/common

prepare() {
	example pipelines sh 1 >vet-kernel.sh
	ln -s "$(v3_kernel)" new
	ln -s "$(generic_kernel)" last
}

@test "the job passes a good kernel, and leaves what it names" {
	prepare
	example pipelines yaml 1 >job.yaml
	sh -c "$(sed -n 's/^    - //p' job.yaml)"
	grep -o 'vet/[a-z./]*' job.yaml | xargs ls
	cp vet/junit.xml out
	holds "$(read_junit)" "new/step fork: Pass"
	lacks "$(read_junit)" Failure
}

@test "the script stops a kernel that is built too new for its package" {
	prepare
	sed -i 's/--cpu x86-64-v3/--cpu x86-64/' vet-kernel.sh
	run -1 sh vet-kernel.sh new/bzImage last/bzImage
	holds "$output" "will not run"
	[ ! -e vet/run ]
}
