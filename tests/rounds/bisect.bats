#!/usr/bin/env bats
# bootvet bisect with real boots, on a small tree that hands out the cached kernels.

load ../common
load ../build/common
load common

# Before each test gets a cache of its own.
setup_file() {
	export KERNELS=$BATS_FILE_TMPDIR
	ln -s "$(generic_kernel)" "$KERNELS/generic"
	ln -s "$(v3_kernel)" "$KERNELS/v3"
}

# hand_out KEY=VALUE...: makes the tree do so, and writes s.ini with those keys.
hand_out() {
	sed -i '/^\(bzImage\|modules_install\):/,/^$/d' linux/Makefile
	cat "$TOP/tests/rounds/hand-out.make" >>linux/Makefile
	echo sound >linux/kind
	printf '%s\n' '[sweep]' 'work = 0.01' 'idle.window = 0' 'idle.timers = off' "$@" \
		'[variant k]' 'source = linux' >s.ini
}

# commits PREFIX COUNT
commits() {
	for ((i = 1; i <= $2; i++)); do
		echo "$1$i" >"linux/$1"
		commit "$1$i"
	done
}

answers() { jq -r '[.steps[].answer] | unique | join(" ")' out.json; }

@test "a dead kernel is traced through a merge, past other faults and a kill" {
	hand_out 'loads = none'
	start_history
	commits a 1
	echo '#error no' >>linux/kernel/fork.c
	commits broken 8
	git -C linux checkout -q first -- kernel/fork.c
	commit mended
	git -C linux checkout -q -b side
	echo reset >linux/kind
	commit culprit
	git -C linux checkout -q main
	commits b 1
	git -C linux merge -q --no-edit side
	git -C linux checkout -q -b other first
	echo halt >linux/kind
	commit other-fault
	echo reset >linux/kind
	commit same-fault
	git -C linux bisect start main a1 >/dev/null
	before=$(snapshot linux)

	stop_after 'Round 4 .*slot 1/' bootvet bisect s.ini -o out --memory 128 --good first --bad main
	rounds=$(snapshot out/round-2)
	bisect 0 --good first --bad main
	same "$(commit_of culprit)" "$(jq -r .first_bad out.json)"
	same good "$(jq -r .revert out.json)"
	same 'bad good skip' "$(answers)"
	holds "$(jq -r '.steps[].reason' out.json)" 'not booted, since it builds the same kernel as'
	same "$rounds" "$(snapshot out/round-2)"
	same "$before" "$(snapshot linux)"

	run -0 bootvet bisect s.ini -o out --memory 128 --good first --bad main
	holds "$output" '("culprit")'
	[[ $output != *Round* && $output != *Building* ]]
	git -C linux bisect reset
	holds "$(git -C linux bisect replay "$PWD/out/replay.txt")" "$(commit_of culprit) is the first bad commit"

	bisect 3 --good first --bad same-fault
	same "null $(commit_of other-fault) $(commit_of same-fault)" "$(jq -r '"\(.first_bad) \(.suspects | join(" "))"' out.json)"
	holds "$(jq -r '.steps[2].reason' out.json)" 'it fails in another way'
}

@test "a change in a count is traced to its commit, and to functions" {
	hand_out 'loads = open'
	start_history
	commits a 1
	echo v3 >linux/kind
	commit culprit
	commits b 1
	bisect 0 --good first --bad main --test open --cpu Haswell
	same "$(commit_of culprit)" "$(jq -r .first_bad out.json)"
	same 'true true' "$(jq -r '"\(.low * .high > 0 and (.change - .ends.change | fabs) < 0.05) \(.functions | length > 0)"' out.json)"
	bisect 3 --good first --bad a1 --test open --cpu Haswell
	holds "$(jq -r .problem out.json)" 'the two ends showed no difference'
}

@test "one symbol among a hundred is found, though it comes before the one that it needs" {
	hand_out 'loads = none'
	sed -i '/^config TUNNEL/,/^$/d' linux/Kconfig
	{
		printf 'config TUNNEL\n\tbool "Tunnel"\n\tdefault y\n\tdepends on O60\n'
		for i in {1..99}; do printf 'config O%d\n\tbool "Option"\n' "$i"; done
	} >>linux/Kconfig
	printf 'CONFIG_O%d=y\n' {1..50} >good.config
	printf 'CONFIG_O%d=y\n' {51..99} >bad.config
	echo CONFIG_CC_OPTIMIZE_FOR_SIZE=y >>bad.config
	bisect 0 --good good.config --bad bad.config
	same CONFIG_TUNNEL "$(jq -r .first_bad out.json)"
	holds "$(cat messages)" '101 symbols are under suspicion'
	grep -x CONFIG_TUNNEL=y out/culprit.config
}
