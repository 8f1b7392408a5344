#!/usr/bin/env bats
# Four real kernels from one tarball, built and swept by one command: "make test-build".

load ../common

setup_file() {
	cat >"$BATS_FILE_TMPDIR/four.ini" <<-EOF
		[sweep]
		source = $(linux_tarball)
		config = tinyconfig tiny
		boots = 2
		runs = 1
		loads = syscall pipe

		[variant isa]
		march = generic, v3

		[variant small]
		optimize = s

		[variant thin]
		compiler = clang
		lto = thin
	EOF
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
}

# fact VARIANT KEY
fact() {
	jq -r ".variants[] | select(.name == \"$1\") | .$2" built.json
}

@test "one command builds and sweeps generic, v3, -Os and ThinLTO" {
	bootvet run four.ini -o out --json >report.json 2>&3
	same "isa-generic isa-v3 small thin" "$(jq -r '[.slots[].variant] | unique | join(" ")' report.json)"
	same ok "$(jq -r '[.slots[].status] | unique | join(" ")' report.json)"
}

@test "a second build does nothing" {
	{ time bootvet build four.ini --json >built.json 2>progress; } 2>&3
	same "" "$(cat progress)"
	same up-to-date "$(jq -r '[.variants[].status] | unique | join(" ")' built.json)"
	bootvet build four.ini >&3
}

@test "each kernel is what was asked for" {
	same 1 "$(bootvet scan --json "$(fact isa-generic kernel)" | jq .level)"
	same 3 "$(bootvet scan --json "$(fact isa-v3 kernel)" | jq .level)"
	holds "$(fact small flags)" -Os
	[ "$(fact small text)" -lt $(($(fact isa-generic text) * 9 / 10)) ]
	holds "$(fact thin flags)" -flto=thin
	grep -aq 'Linux version .*clang version' "$(fact thin vmlinux)"
}
