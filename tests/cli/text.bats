#!/usr/bin/env bats
# Every command turns bytes into text in the same way.
load ../common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# shellcheck disable=SC2086 # a command is one or two words
@test "cpu and idle read UTF-16 that has a byte-order mark, and refuse it alike without one" {
	bootvet capture >plain
	for command in "cpu --cpu" idle; do
		run bootvet $command plain --json
		[ "$status" -ne 2 ]
		expected="$status $output"
		for order in LE BE; do
			mkdir -p $order
			{ printf '\xef\xbb\xbf' && cat plain; } | iconv -f UTF-8 -t UTF-16$order >$order/plain
			run env -C $order bootvet $command plain --json
			same "$expected" "$status $output"
			iconv -f UTF-8 -t UTF-16$order plain >bare
			run -2 bootvet $command bare
			holds "$output" 'bare is not text in UTF-8, or in UTF-16 with a byte-order mark'
			head -c -1 $order/plain >short
			run -2 bootvet $command short
			holds "$output" 'short is damaged UTF-16'
		done
	done
}
