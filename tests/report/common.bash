# shellcheck shell=bash
# What the report's tests share. Load it after ../common.

PATH=$BUILD/tests:$PATH

# A name that means something in every format. RECORD_NAME is the same as a record spells it.
# shellcheck disable=SC2016,SC2034
ODD_NAME='=<img src=x>|*a* `b` [c](d) &amp; #"é"'
# shellcheck disable=SC2016,SC2034
RECORD_NAME='=<img+src=x>|%2Aa%2A+`b`+[c](d)+&amp;+#%22%C3%A9%22'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# report STATUS ARGUMENT...: leaves what the report printed in the file "out", and in $output with
# its lines joined, so that a test doesn't depend on where they wrap.
report() {
	local status=0
	bootvet report "${@:2}" >out 2>err || status=$?
	# shellcheck disable=SC2034 # the tests read it
	output=$(cat out err | tr -s ' \n' ' ')
	same "$1" $status || { cat out err >&2 && false; }
}

# is EXPECTED FILTER: of the JSON in "out".
is() {
	same "$1" "$(jq -c "$2" out)"
}

# near EXPECTED TOLERANCE FILTER
near() {
	local actual
	actual=$(jq "$3" out)
	jq -en "$actual - $1 | fabs <= $2" >/dev/null || same "$1 +- $2" "$actual"
}

lacks() {
	[[ $1 != *"$2"* ]] || {
		printf 'expected not to find: %s\nin: %s\n' "$2" "$1" >&2
		return 1
	}
}

# Prints the log of a sweep that has something for every section and chart.
rich_log() {
	simulate-sweep extras=1 loads=3 noise=0.3 drift=1 generic:0 v3:-1.4 thp:-2:generic \
		nomit:-5:generic both:-6.9:thp debug:8 twin:0.1:generic "$RECORD_NAME:0.7" |
		sed -E '
			/^(15|21) (metric name=load3|done name=load3|taint|end)/d
			/^27 metric name=load2/s/value=[0-9.]+/value=222/
			/ taint /s/^(6|13) .*/\1 taint value=512 flags=W\n\1 klog text=WARNING:+at+mm.c:1/
			$a 0 setting variant=2 key=tune.thp value=always
			$a 0 setting variant=3 key=cmdline value=mitigations=off
			$a 0 setting variant=4 key=tune.thp value=always
			$a 0 setting variant=4 key=cmdline value=mitigations=off
			$a 0 config variant=0 set=CONFIG_GENERIC_CPU=y+CONFIG_HZ=250
			$a 0 config variant=1 set=CONFIG_GENERIC_CPU3=y+CONFIG_HZ=250
			$a 0 config variant=5 set=CONFIG_GENERIC_CPU=y+CONFIG_HZ=1000+CONFIG_KASAN=y' |
		frame-records
}

# Prints "SUITE/CASE: RESULT" for each case.
read_junit() {
	PYTHONUTF8=1 /usr/bin/python3 -c 'import junitparser
for suite in junitparser.JUnitXml.fromfile("out"):
    assert suite.tests == len(list(suite))
    for case in suite:
        print(f"{suite.name}/{case.name}:", *[type(r).__name__ for r in case.result] or ["Pass"])'
}

# The totals of the kernel's own parser.
read_ktap() {
	# shellcheck disable=SC2016
	cache=$(bash -c '. "$1/tools/common.sh" && echo "$cache"' - "$TOP")
	parser=$(find "$cache"/linux/*/tools/testing/kunit -name kunit.py | head -1)
	if [ -z "$parser" ]; then
		tar -xf "$(linux_tarball)" --wildcards '*/tools/testing/kunit'
		parser=$(echo ./*/tools/testing/kunit/kunit.py)
	fi
	PYTHONUTF8=1 /usr/bin/python3 -B "$parser" parse "$PWD/out" | grep -o 'Testing complete.*\|ERROR.*'
}

# example PAGE LANGUAGE N: that code block of docs/PAGE.md.
example() {
	awk -v fence="\`\`\`$2" -v wanted="$3" '
		/^```/ { inside = $0 == fence && ++count == wanted; next }
		inside' "$TOP/docs/$1.md"
}
