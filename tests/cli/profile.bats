#!/usr/bin/env bats
# From branch samples to the profiles that Clang takes, with a small program in the kernel's place.

load ../common
load ../profile/profile

# toy OUTPUT FLAG...: with the flags that the kernel's build has for AutoFDO.
toy() {
	clang-19 -O2 -gmlt -fdebug-info-for-profiling -mllvm -enable-fs-discriminator=true \
		-mllvm -improved-fs-discriminator=true -ffunction-sections -static -nostdlib \
		-fuse-ld=lld -Wl,--build-id=sha1,--entry=start,--defsym=_stext='ADDR(.text)' \
		"$TOP/tests/profile/toy.c" -o "$@"
}

setup_file() {
	need clang-19
	cd "$BATS_FILE_TMPDIR" || return
	toy vmlinux -fbasic-block-sections=labels
	single-step ./vmlinux | trace-branches vmlinux loop >records
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/{vmlinux,records} .
	sampled_log autofdo records >log
	export BOOTVET_CACHE=$BATS_TEST_TMPDIR/cache
}

# calls PROFILE FUNCTION: how often it was entered, in tens. Samples overlap by a branch in 31.
calls() {
	llvm-profdata-19 merge --sample --text "$1" |
		awk -F: -v name="$2" '$1 == name { print int($3 * 31 / 32 / 10 + 0.5) * 10 }'
}

@test "an AutoFDO profile counts each function's calls over all slots, and Clang takes it" {
	sampled_log autofdo records records >log
	run -0 --separate-stderr bootvet profile log --vmlinux vmlinux -o k.afdo --json
	same '["autofdo",["k.afdo"],["loop"],2,3]' \
		"$(jq -c '[.format, .files, .loads, .slots, .functions]' <<<"$output")"
	# shellcheck disable=SC2154 # run sets it
	holds "$stderr" 'samples are few'
	same '6200 620 ' "$(calls k.afdo often) $(calls k.afdo seldom) $(calls k.afdo never)"
	holds "$(llvm-profdata-19 show --sample --show-sec-info-only k.afdo)" fs-discriminator

	toy tuned -fprofile-sample-use=k.afdo -Werror -Wl,-z,keep-text-section-prefix
	holds "$(llvm-objdump-19 -t tuned | grep ' often$')" .text.hot
}

@test "a Propeller profile splits off the blocks that never ran, and puts hot functions first" {
	sampled_log propeller records >log
	run -0 bootvet profile log --vmlinux vmlinux -o out/k
	same 'propeller = out/k' "${lines[-1]}"
	same 'often seldom start' "$(sort out/k_ld_profile.txt | xargs)"
	same seldom "$(tail -n 1 out/k_ld_profile.txt)"

	toy tuned -fbasic-block-sections=list=out/k_cc_profile.txt -Werror \
		-Wl,--symbol-ordering-file=out/k_ld_profile.txt
	./tuned
	same "$(cat out/k_ld_profile.txt)" \
		"$(llvm-nm-19 -n tuned | awk '$3 != "_stext" && tolower($2) == "t" { print $3 }' | head -n 3)"
	holds "$(llvm-objdump-19 --disassemble-symbols=often.cold tuned)" '<never>'
	holds "$(llvm-objdump-19 --disassemble-symbols=often tuned)" '<seldom>'
}

@test "the vmlinux is found among the builds by its build ID, and no other is taken" {
	mkdir -p cache/builds/{a,b}
	toy cache/builds/a/vmlinux -O1
	run -2 bootvet profile log -o k.afdo
	holds "$output" 'name its file with --vmlinux'
	run -2 bootvet profile log -o k.afdo --vmlinux cache/builds/a/vmlinux
	holds "$output" 'are not from that vmlinux'
	[ ! -e k.afdo ]

	cp vmlinux cache/builds/b
	run -0 --separate-stderr bootvet profile log -o k.afdo --json
	same "$PWD/cache/builds/b/vmlinux" "$(jq -r .vmlinux <<<"$output")"
}

@test "samples of two kernels are never mixed, and lost records are told of" {
	sed 's/build_id=/&00/' records >other
	sampled_log autofdo records other >two
	run -2 bootvet profile two -o k.afdo
	holds "$output" 'samples of two kernels'
	run -0 bootvet profile two -o k.afdo --vmlinux vmlinux
	same 3100 "$(calls k.afdo often)"

	grep -v kind=branch log >torn
	run -0 bootvet profile torn -o k.afdo --vmlinux vmlinux
	holds "$output" 'edges are missing'
}

@test "bad input is explained, and overwrites nothing" {
	refused() {
		run -2 bootvet profile "${@:2}"
		holds "$output" "$1"
	}
	refused 'say where the profile goes' log
	refused 'one of the inputs' log -o ./log
	refused 'a folder or a device' log -o . --vmlinux vmlinux
	refused 'write autofdo, propeller or bolt' log -o k --format gcov
	refused 'no branch samples of a variant "x"' log -o k --variant x
	refused 'no x86-64 ELF file' log -o k --vmlinux records
	llvm-objcopy-19 --strip-debug --remove-section .llvm_bb_addr_map vmlinux
	refused 'no line tables' log -o k --vmlinux vmlinux
	refused 'no map of its basic blocks' log -o k --vmlinux vmlinux --format propeller
	sampled_log autofdo /dev/null >log
	refused 'the results hold no branch samples' log -o k
	same '' "$(compgen -G 'k*')"
}
