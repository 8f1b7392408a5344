#!/usr/bin/env bats
# bootvet plan, and what the commands for rounds refuse before they boot anything.

load ../common
load ../build/common
load ../rounds/common

# Before each test gets a cache of its own.
setup_file() {
	GENERIC=$(generic_kernel)
	export GENERIC
}

plan() { bootvet plan s.ini --json >out.json 2>messages; }
differences() { jq -r --arg name "$1" '.variants[] | select(.name == $name) | .differences | join("; ")' out.json; }

@test "plan tells the differences, the builds and the slots, and writes nothing" {
	sweep 'cmdline = x y' '[variant b]' 'from = a' 'cmdline = y z' 'tune.thp = always' \
		'[variant c]' 'from = a' 'options += NET=y' 'optimize = s' '[variant d]' 'from = a' 'cmdline = y x'
	plan
	same '' "$(differences a)$(cat messages)"
	same 'cmdline: z; cmdline: without x; tune.thp: always' "$(differences b)"
	same 'options: NET=y; optimize: s' "$(differences c)"
	same 'cmdline: the same items in another order' "$(differences d)"
	same '2 25 true' "$(jq -r '"\(.builds) \(.slots | length) \(.seconds > .build_seconds and .build_seconds > 0)"' out.json)"
	[ ! -e cache ]

	bootvet build s.ini >/dev/null 2>&1
	plan
	same 0 "$(jq .builds out.json)"
	holds "$(bootvet plan s.ini)" 'order     a, b, c, d, a, d, c, b, a,'
}

@test "plan's slots are those that pack writes" {
	printf '%s\n' '[sweep]' "kernel = $GENERIC/bzImage" 'loads = none' '[variant a]' '[variant b]' 'cmdline = b' \
		'[factor f]' 'cmdline = f' '[factor g]' 'tune.smt = off' >s.ini
	plan
	same "$(bootvet pack s.ini -o stick.img --json | jq -c .slots)" "$(jq -c .slots out.json)"
	same 'a b a+f a+f+g a+g' "$(jq -r '[.variants[].name] | .[:2] + (.[2:] | sort) | join(" ")' out.json)"
}

@test "plan catches a variant that equals the baseline, and a factor that changes nothing" {
	echo kernel >one
	cp one copy
	printf '%s\n' '[variant a]' 'kernel = one' 'tune.smt = off' '[variant b]' 'from = a' 'kernel = copy' 'store_wait = 30' \
		'[factor f]' 'tune.smt = no' >s.ini
	plan
	same '' "$(differences b)"
	holds "$(cat messages)" 'variant b equals the baseline'
	holds "$(cat messages)" 'the baseline has all that factor f sets'
	rm copy
	run -2 bootvet plan s.ini
	holds "$output" 's.ini:6: the kernel copy does not exist'
}

@test "a medium with one round refuses boots = auto, and so do timings of QEMU" {
	printf '%s\n' '[sweep]' 'boots = AUTO' '[variant a]' "kernel = $GENERIC/bzImage" >s.ini
	run -2 bootvet pack s.ini -o stick.img
	holds "$output" 's.ini:2: "boots = auto" takes several rounds'
	run -2 bootvet run s.ini -o out --measure time --accel tcg
	holds "$output" 'rounds would settle nothing'
	[ ! -e stick.img ] && [ ! -e out ]
}

@test "rounds take only the options of their place" {
	sweep
	run -2 bootvet search s.ini -o out --yes
	holds "$output" 'go only with --install'
	run -2 bootvet run s.ini -o out --pack --memory 128
	holds "$output" 'no QEMU boots the rounds of --pack'
	run -2 bootvet run s.ini --pack
	holds "$output" 'needs -o DIR'
}

@test "layouts add variants that cost only a link, and need a source that can be linked so" {
	sweep 'cmdline = x' '[variant b]' 'from = a' 'optimize = s'
	plan
	seconds=$(jq .build_seconds out.json)
	sed -i '1a layouts = 3' s.ini
	plan
	same 'a b a~2 a~3 b~2 b~3 13 true' "$(jq -r "[.variants[].name, (.slots | length), .build_seconds < 1.2 * $seconds] | join(\" \")" out.json)"
	build 1
	same 'built built failed failed failed failed' "$(facts .status)"
	holds "$(fact a~2 .reason)" 'its functions lie in the usual order'
	same 'a a~2 a~3 b b~2 b~3' "$(sed -n 's/^Building \([^ ]*\).*/\1/p' messages | xargs)"
	printf '%s\n' '[sweep]' 'layouts = 2' '[variant a]' "kernel = $GENERIC/bzImage" >s.ini
	run -2 bootvet plan s.ini
	holds "$output" 's.ini:2: layouts are linked from source'
}

@test "builds tell their cost first, share their objects, and leave none" {
	# shellcheck disable=SC2016 # for make
	printf 'bzImage: count\ncount:\n\t@echo >>$(O)/count && wc -l <$(O)/count >>%s\n' "$PWD/counts" >>linux/Makefile
	sweep '[variant b]' 'optimize = s'
	build 0
	holds "$(head -n 1 messages)" '2 kernels are to be built. That takes roughly'
	same '1 2' "$(xargs <counts)"
	same '' "$(find cache -name count)"
}

@test "search and bisect refuse a question that they could not answer" {
	sweep
	run -2 bootvet search s.ini -o out
	holds "$output" 's.ini has no factor'
	printf '%s\n' '[sweep]' 'search.goal = sycall:2' '[variant a]' 'source = linux' '[factor f]' 'cmdline = f' >f.ini
	run -2 bootvet search f.ini -o out
	holds "$output" 'f.ini:2: no load of the sweep measures "sycall"; did you mean "syscall"?'

	start_history
	commit second
	refused() {
		run -2 bootvet bisect "${@:2}" -o out
		holds "$output" "$1"
	}
	refused 'must have one variant' f.ini --good HEAD^ --bad HEAD
	refused 'needs --good and --bad' s.ini --good HEAD^
	refused 'has no branch, tag or commit "v9"' s.ini --good v9 --bad HEAD
	refused '--bad must come after --good' s.ini --good HEAD --bad HEAD^
	refused 'f.ini is a file and HEAD is none' s.ini --good f.ini --bad HEAD
	refused 'did you mean "fork"?' s.ini --good HEAD^ --bad HEAD --test frok
	refused 'no extended regular expression' s.ini --good HEAD^ --bad HEAD --pattern '('
	[ ! -e out ]
	echo CONFIG_NET=y | tee one >two
	refused 'give the same config' s.ini --good one --bad two
}

@test "bisect stops at an end that does not build, and leaves the repository as it was" {
	start_history
	echo '#error no' >>linux/kernel/fork.c
	commit broken
	commit later
	echo edited >>linux/Kconfig
	before=$(snapshot linux)
	sweep
	for builds in 1 0; do
		run -3 --separate-stderr bootvet bisect s.ini --good HEAD^ --bad HEAD -o out --json
		same null "$(jq .first_bad <<<"$output")"
		holds "$(jq -r .problem <<<"$output")" 'does not build'
		# shellcheck disable=SC2154 # bats sets it
		same $builds "$(grep -c '^Building' <<<"$stderr")"
	done
	same "$before" "$(snapshot linux)"
	run -2 bootvet run s.ini -o out
	holds "$output" 'out holds the results of "bootvet bisect"'
}
