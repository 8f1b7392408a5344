#!/usr/bin/env bats
# Whole profile-guided rounds on a small kernel, from QEMU's exact branch counts. Each prints its
# counts against the plain build. PROFILE_TREE may name a tree of Linux 6.13 or later.

load ../common

setup() { cd "$BATS_TEST_TMPDIR" || return; }

heading() { printf '%s\n' '[sweep]' 'loads = syscall open fork exec mmap pipe'; }

# build NAME LINE...: builds a kernel with those lines and the common ones, and counts it into the folder NAME.
build() {
	{
		heading
		printf '%s\n' 'boots = 1' "[variant $1]" "source = $PROFILE_TREE" "${common[@]}" "${@:2}"
	} >"$1.ini"
	bootvet build "$1.ini" --json >"$1.json"
	bootvet run "$1.ini" -o "$1" --measure count
}

built() { jq -r ".variants[0].$2" "$1.json"; }

# compare NAME PLAIN_KERNEL: leaves NAME.explained.
compare() {
	{
		heading
		printf '%s\n' '[variant plain]' "kernel = $2" "[variant $1]" "kernel = $(built "$1" kernel)"
	} >both.ini
	bootvet run both.ini -o both --force --measure count --json >both.json
	same 'ok ok ok ok ok' "$(statuses both.json)"
	bootvet explain both --json >"$1.explained"
	jq -r '.metrics[1:][] | [.name, (.variant / .baseline - 1) * 100,
		(.lines.variant / .lines.baseline - 1) * 100, (.pages.variant / .pages.baseline - 1) * 100] | @tsv' \
		"$1.explained" |
		awk -v name="$1" '{ printf "# %s %-8s instructions %+.1f%%, lines %+.1f%%, pages %+.1f%%\n", name, $1, $2, $3, $4 }' >&3
}

# fork_has_fewer NAME lines|pages
fork_has_fewer() { jq -e ".metrics[] | select(.name == \"fork\").$2 | .variant < .baseline" "$1.explained"; }

@test "AutoFDO and then Propeller give kernels that follow their profiles" {
	PROFILE_TREE=${PROFILE_TREE:-$(debian_linux newest)/linux.tar.xz}
	common=('compiler = clang-19' "config = tinyconfig $TOP/tests/profile/small.config")
	build plain 'profile = autofdo'
	bootvet profile plain -o kernel.afdo
	holds "$(llvm-profdata-19 merge --sample --text kernel.afdo | grep '^copy_process')" copy_process
	build autofdo 'autofdo = kernel.afdo' 'profile = propeller'
	holds "$(built autofdo flags)" -fprofile-sample-use=kernel.afdo
	compare autofdo "$(built plain kernel)"
	fork_has_fewer autofdo lines

	bootvet profile autofdo -o kernel
	build propeller 'autofdo = kernel.afdo' 'propeller = kernel'
	holds "$(llvm-nm-19 "$(built propeller vmlinux)" | grep copy_process)" copy_process.cold
	compare propeller "$(built plain kernel)"
	fork_has_fewer propeller pages
}

# On Linux 6.12, since BOLT can't read the newest (docs/untested.md).
@test "a kernel that BOLT has rewritten boots, and follows its profile" {
	PROFILE_TREE=$(linux_tarball)
	common=('compiler = gcc' "config = $(generic_kernel)/config" 'options = RANDOMIZE_BASE=n' 'profile = bolt')
	build plain
	step=$(grep '^post_link = llvm-bolt' "$TOP/docs/build.md")
	holds "$(bootvet profile plain -o kernel.bolt)" "${step/llvm-bolt-19/llvm-bolt}"
	build bolt "$step"
	compare bolt "$(built plain kernel)"
	fork_has_fewer bolt lines
}
