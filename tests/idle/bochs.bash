# shellcheck shell=bash
# What the tests under Bochs share: `load ../idle/bochs`.

# Linux can't boot on a Bochs that divides wrongly.
need_bochs() {
	need bochs
	as -o divide.o "$TOP/tests/idle/divide.s"
	ld -Ttext=0x7c00 -e 0x7c00 --oformat=binary -o divide.img divide.o
	truncate -s $((16 * 63 * 512)) divide.img
	"$TOP/tests/idle/bochs.sh" divide.img corei7_haswell_4770 && return
	holds "$(<bochs.log)" 'shutdown requested'
	skip "this build of Bochs gets 64-bit divisions wrong"
}

# The report of console.log fails for one flaw of Bochs's Tiger Lake, and for nothing else. Linux
# warns of that model's CPUID in Bochs 2.7, and Bochs 3.0 advertises MOVDIRI and faults on it.
only_bochs_fails() {
	local failed
	run -1 bootvet report console.log --format junit
	# shellcheck disable=SC2154 # run sets it
	failed=$(grep -B1 '<failure' <<<"$output" | grep -oP ' name="\K[^"]+' | sort -u)
	[[ $failed == 'finding '@(kernel-bug|feature-faults) ]]
}
