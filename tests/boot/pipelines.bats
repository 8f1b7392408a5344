#!/usr/bin/env bats
# bootvet gate, and the jobs in docs/pipelines.md as they stand there.
load ../common
load ../report/common

prepare() {
	ln -s "$(v3_kernel)" v3
	ln -s "$(generic_kernel)" generic
}

# package NAME FOLDER [PART...]: a .deb of that kernel, with those parts of the folder.
package() {
	mkdir -p "$1"/{DEBIAN,boot}
	printf '%s\n' "Package: $1" 'Version: 1' 'Architecture: amd64' 'Maintainer: none' 'Description: -' \
		>"$1/DEBIAN/control"
	cp "$2/bzImage" "$1/boot/vmlinuz-$(basename "$2"/lib/modules/*)"
	[ $# -lt 3 ] || cp -r "$2/$3" "$1"
	dpkg-deb -Znone -b "$1" "$1.deb" >/dev/null
}

verdicts() { jq -r '[.verdict, .checks[].verdict] | join(" ")' <<<"$1"; }

@test "the jobs pass a good package, and leave what they name" {
	prepare
	package old generic lib
	package new generic lib
	example pipelines yaml 1 >gitlab.yaml
	sh -c "$(sed -n 's/^    - //p' gitlab.yaml)"
	grep -o 'gate/[a-z./]*' gitlab.yaml | xargs ls
	cp gate/junit.xml out
	holds "$(read_junit)" "gate/cost: Pass"
	lacks "$(read_junit)" Failure
	example pipelines yaml 2 >github.yaml
	holds "$(cat github.yaml)" "run: $(sed -n 's/^    - //p' gitlab.yaml)"
	GITHUB_STEP_SUMMARY=summary sh -c "$(sed -n 's/^      run: //p' github.yaml)"
	holds "$(cat summary)" 'passes the gate'
	holds "$(cat summary)" 'loads its module virtio'
	grep -qE '^\| syscall \| ([0-9.]+) \| \1 \| [+-]0.00% \|$' summary

	# No green result outlives the next gate, however that ends.
	run -2 bootvet gate old.deb absent.deb --cpu x86-64-v2
	cp gate/junit.xml out
	lacks "$(read_junit)" Pass
	lacks "$(cat gate/summary.md)" 'passes the gate'
}

@test "a kernel that is built too new fails, with a JUnit file, and is not booted" {
	prepare
	run -1 --separate-stderr bootvet gate generic/bzImage v3/bzImage --cpu Nehalem --json
	same 'fail fail pass unknown unknown unknown' "$(verdicts "$output")"
	cp gate/junit.xml out
	holds "$(read_junit)" 'gate/level: Failure'
	[ ! -e gate/console.log ]
}

@test "a package with no modules fails, and so does a kernel that costs more" {
	prepare
	# With any compiler, the shifts of x86-64-v3 save some instructions.
	package bare generic
	run -1 --separate-stderr bootvet gate v3/bzImage bare.deb --cpu x86-64-v3 --json \
		--fail-on-regression 0.1
	same 'fail fail' "$(jq -r '[.checks[] | select(.name == "modules" or .name == "cost").verdict] |
		join(" ")' <<<"$output")"
	bootvet explain gate --json | jq -e '.metrics | any(.difference / .baseline > 0.001)'
}

@test "an old kernel that does not boot leaves the cost open" {
	prepare
	run -3 --separate-stderr bootvet gate v3/bzImage generic/bzImage --cpu Nehalem --json
	same 'unknown pass pass pass unknown unknown' "$(verdicts "$output")"
	holds "$output" 'slot 1 ended as no-boot'
}

@test "the gate keeps out of a folder that is not its own" {
	prepare
	mkdir gate
	echo precious >gate/summary.md
	run -2 bootvet gate generic/bzImage generic/bzImage --cpu x86-64
	same precious "$(cat gate/summary.md)"
}

@test "every command takes the same names for a CPU" {
	prepare
	run -0 bootvet check v3/bzImage --cpu EPYC
	run -1 bootvet check v3/bzImage --cpu IvyBridge
	run -0 bootvet smoke v3/bzImage --cpu x86-64-v3
	run -1 bootvet smoke v3/bzImage --cpu x86-64-v2
}
