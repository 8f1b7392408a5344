#!/usr/bin/env bats
# The keys of the ready sweeps, as far as the config step.

load ../common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	ln -s "$(linux_tarball)" linux.tar.xz
}

# configure STATUS LINE...: of [variant v]. Leaves the JSON in "out", and stderr in "err".
configure() {
	local status=0
	printf '%s\n' '[variant v]' 'source = linux.tar.xz' 'config = tinyconfig tiny' "${@:2}" >s.ini
	bootvet build s.ini --config-only --json >out 2>err || status=$?
	same "$1" $status || { cat out err >&2 && false; }
}

@test "idle_table patches a real tree, and refuses a model that has a table" {
	configure 0 'idle_table = 183'
	holds "$(cat out)" 'model 0xb7 (RAPTORLAKE) takes the table of 0x97 (ALDERLAKE)'
	holds "$(jq -r '.variants[0].revision' out)" 'patched with idle_table'
	configure 1 'idle_table = haswell like skylake'
	holds "$(cat err)" 'already has a table for model 0x3c (HASWELL)'
	configure 2 'idle_table = 0xb7 0x97'
	holds "$(cat err)" 's.ini:4:'
}

@test "what a profile-guided round lacks is said before anything is built" {
	configure 2 'profile = autofdo'
	holds "$(cat err)" 'AutoFDO needs Clang 17 or later, and the compiler is gcc'
	configure 2 'compiler = clang-19' 'autofdo = k.afdo'
	holds "$(cat err)" 'give its results to "bootvet profile"'
	touch 'a b' k_cc_profile.txt
	configure 2 'compiler = clang-19' 'autofdo = a b'
	holds "$(cat err)" "can't pass on the path"
	configure 2 'compiler = clang-19' 'propeller = k'
	holds "$(cat err)" 'k_ld_profile.txt is no file'

	configure 1 'compiler = clang-19' 'profile = autofdo'
	holds "$(cat err)" 'this tree has no AutoFDO (CONFIG_AUTOFDO_CLANG); use Linux 6.13 or later'
	grep -qs '^[1-9]' /sys/devices/cpu*/caps/branches || holds "$(cat err)" 'offers no branch sampling'
}
