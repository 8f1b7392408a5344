#!/usr/bin/env bats
# Factors, bootvet search and boots = auto, with counted boots of the test kernel.

load ../common
load ../boot/sweep
load common

setup() {
	enter "$BATS_TEST_TMPDIR"
	OPTIONS=(--measure count --memory 128)
	printf '%s\n' '[sweep]' 'work = 0.01' 'loads = open' '[variant base]' 'kernel = generic/bzImage' \
		'cmdline = init_on_alloc=1 init_on_free=1' >s.ini
}

factor() { printf '%s\n' "[factor $1]" "$2" >>s.ini; }

@test "among six factors search finds the two that matter, and what is kept measures the same" {
	factor no-alloc 'cmdline = init_on_alloc=0'
	factor swap 'tune.sysctl.vm.swappiness = 10'
	factor word 'cmdline = some.word'
	factor no-free 'cmdline = init_on_free=0'
	factor dirty 'tune.sysctl.vm.dirty_ratio = 30'
	factor level 'cmdline = loglevel=3'
	stop_after 'slot 5/' bootvet search s.ini -o out "${OPTIONS[@]}"
	bootvet search s.ini -o out "${OPTIONS[@]}" --json >out.json 2>messages
	same 'no-alloc no-free true' "$(jq -r '.best + [.low <= .change and .change <= .high and .high < 0] | join(" ")' out.json)"
	holds "$(jq -r '.prices[]' out.json)" 'no-free lowers security with init_on_free=0'
	run ! grep 'slot 1/18' messages
	run -0 bootvet search s.ini -o out "${OPTIONS[@]}"
	holds "$output" 'The best mix is no-alloc + no-free.'
	[[ $output != *Round* ]]

	bootvet report out --json >report.json
	same 'no-alloc no-free' "$(jq -r '[.metrics[] | select(.name == "open") | .factors[] | select(.verdict == "faster") | .name] | join(" ")' report.json)"
	bootvet report "$(printf '%s\n' out/round-* | tail -n 1)" --json >report.json
	bootvet keep out --variant best -o kept
	bootvet run kept/kept.ini -o again "${OPTIONS[@]}" --json >again.json
	jq -se '[.[].metrics[] | select(.name == "open") | .variants[] | select(.name == "best" or .name == "kept") | .mean] |
		length == 2 and (.[0] / .[1] - 1 | fabs) < 0.005' report.json again.json
}

@test "a factor that fails is traced, and the budget leaves the winner unconfirmed" {
	sed -i '1a budget = 1s' s.ini
	factor no-free 'cmdline = init_on_free=0'
	factor fatal 'cmdline = rdinit=/absent'
	run -1 --separate-stderr bootvet search s.ini -o out "${OPTIONS[@]}" --json
	same '["fatal"] false null 1' "$(jq -r '"\(.factor_failures[].factors) \(.confirmed) \(.change) \(.rounds)"' <<<"$output")"
	run -1 bootvet report out
	holds "$output" 'every mix with fatal failed'
}

@test "boots = auto stops once all is settled, and gives a new variant a round of its own" {
	sed -i '1a boots = auto' s.ini
	printf '%s\n' '[variant no-free]' 'from = base' 'cmdline += init_on_free=0' >>s.ini
	bootvet run s.ini -o out "${OPTIONS[@]}" --json >out.json
	same 5 "$(jq '.slots | length' out.json)"
	printf '%s\n' '[variant word]' 'from = base' 'cmdline += some.word' >>s.ini
	stop_after 'Round 2.*slot 2/' bootvet run s.ini -o out "${OPTIONS[@]}"
	bootvet run s.ini -o out "${OPTIONS[@]}" --json >out.json
	same 10 "$(jq '.slots | length' out.json)"
	same 'faster same' "$(jq -r '[.metrics[] | select(.name == "open") | .pairs[] | select(.a == "base") | .verdict] | join(" ")' out.json)"
	sed -i '/variant no-free/,$d' s.ini
	bootvet run s.ini -o out "${OPTIONS[@]}" --force >/dev/null
	[ ! -e out/round-2 ]
}
