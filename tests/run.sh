#!/usr/bin/env bash
# usage: tests/run.sh [FILE...]
#
# Runs test files (tests/unit/test_*.c as built, tests/*/*.bats), and sums them up. It runs one more
# than there are cores, because several spend their time waiting for a guest's timeout.
set -euo pipefail
cd "$(dirname "$0")/.."
BUILD=$(realpath "${BUILD:-build}")
export BUILD

# Prints one file's results as TAP. A file that dies or says nothing is a failure too.
run_file() {
	local output status=0 start=$SECONDS
	case $1 in
	*.c) output=$(CMOCKA_MESSAGE_OUTPUT=TAP "$BUILD/tests/$(basename "$1" .c)" 2>&1) || status=$? ;;
	*) output=$(bats --tap "$1" 2>&1) || status=$? ;;
	esac
	if ! grep -q '^not ok [0-9]' <<<"$output" &&
		{ [ $status -ne 0 ] || ! grep -q '^ok [0-9]' <<<"$output"; }; then
		output+=$'\n'"not ok 0 $1 ended with status $status"
	fi
	flock "$0" printf '== %s (%d s)\n%s\n' "$1" $((SECONDS - start)) "$output"
}

if [ "${1:-}" = --one ]; then
	run_file "$2" </dev/null
	exit
fi

if [ $# -eq 0 ]; then
	# Made here, so that their progress shows and no test waits for a compiler.
	tools/test-kernel.sh generic >/dev/null
	tools/test-kernel.sh v3 KCFLAGS=-march=x86-64-v3 >/dev/null
	for kernel in '6.12 amd64' '6.12 cloud-amd64' '6.1 cloud-amd64' 'newest cloud-amd64'; do
		tools/debian-kernel.sh "${kernel% *}" "${kernel#* }" >/dev/null
	done
	shopt -s nullglob
	set -- tests/unit/test_*.c tests/boot/*.bats tests/cli/*.bats
fi

passed=0 skipped=0 failures=()
while IFS= read -r line; do
	echo "$line"
	case $line in
	'ok '[0-9]*'# skip'* | *'ok '[0-9]*'# SKIP'*) skipped=$((skipped + 1)) ;;
	'ok '[0-9]*) passed=$((passed + 1)) ;;
	'not ok '[0-9]*) failures+=("$line") ;;
	esac
done < <(printf '%s\0' "$@" | xargs -0 -n 1 -P "${JOBS:-$(($(nproc) + 1))}" "$0" --one ||
	echo 'not ok 0 the run was cut short')

printf '%s\n' '' "${failures[@]}"
echo "$passed passed, ${#failures[@]} failed$([ $skipped -eq 0 ] || echo ", $skipped skipped")"
[ ${#failures[@]} -eq 0 ] && [ $passed -gt 0 ]
