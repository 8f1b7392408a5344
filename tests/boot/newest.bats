#!/usr/bin/env bats
# The newest Linux that Debian has, straight from its packages. "make test-newest" goes further.

load ../common
load sweep

@test "a sweep runs on the newest packaged kernel" {
	cd "$BATS_TEST_TMPDIR"
	write_sweep s.ini 'loads=syscall fork pipe' <<-END
		[variant newest]
		kernel = $(debian_kernel newest cloud-amd64)/kernel.deb
	END
	bootvet run s.ini -o out --measure count --json >report.json
	same ok "$(statuses report.json)"
	same 'ok ok ok' "$(jq -r '[.slots[0].steps[-3:][].result] | join(" ")' report.json)"
	same instructions "$(jq -r '.metrics[] | select(.name == "fork").unit' report.json)"
	[ "$(jq -r '.slots[0].release' report.json | cut -d . -f 1)" -ge 7 ]
}
