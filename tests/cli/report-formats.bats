#!/usr/bin/env bats
# Each format through a reader that others wrote, with names that mean something in it.
load ../common
load ../report/common

setup_file() {
	rich_log >"$BATS_FILE_TMPDIR/rich"
}

widest() {
	LC_ALL=C.UTF-8 wc -L <out
}

@test "text stays inside 100 columns, and holds no control character" {
	long=$(printf 'long%.0s' {1..40})
	simulate-sweep "a$long:0" "$(printf '%%E6%%97%%A5%.0s' {1..60}):5" 'x%1B[2J%0Ay:-5' |
		sed "s/load1/$long/; /^2 cpu/a 2 klog text=$long+$long" | frame-records >log
	for source in log "$BATS_FILE_TMPDIR/rich"; do
		bootvet report "$source" --all >out || true
		holds "$(cat out)" "slower"
		[ "$(widest)" -le 100 ]
		run ! grep -P '[\x00-\x1f]' out
	done
}

@test "100 variants: a short answer, and every row on request" {
	mapfile -t variants < <(seq 0 99 | awk '{ print "v" $1 ":" ($1 ? ($1 - 50) / 10 : 0) }')
	simulate-sweep boots=4 loads=10 "${variants[@]}" | frame-records >log
	report 0 log
	[ "$(widest)" -le 100 ]
	[ "$(grep -n '^Slots' out | cut -d: -f1)" -le 40 ]
	[ "$(wc -l <out)" -le 250 ]
	holds "$output" "100 variants ok all"
	report 0 log --all
	[ "$(grep -c ' v57 ' out)" -ge 10 ]
}

@test "names stay text in Markdown" {
	need cmark-gfm
	report 1 "$BATS_FILE_TMPDIR/rich" --format md
	cmark-gfm --unsafe -e table -e autolink -e strikethrough out >page
	# shellcheck disable=SC2016
	holds "$(cat page)" '<td>=&lt;img src=x&gt;|*a* `b` [c](d) &amp;amp; #&quot;é&quot;</td>'
	simulate-sweep 'www.example.org:0' '1.+__x__:5' 'https%3A//example.org:-5' | frame-records >log
	bootvet report log --format md | cmark-gfm --unsafe -e table -e autolink >>page
	same "h1 h2 li p strong table tbody td th thead tr ul" \
		"$(grep -o '<[a-z][a-z0-9]*' page | tr -d '<' | sort -u | xargs)"
	holds "$(cat page)" "<td>1. __x__</td>"
}

@test "the page has every chart, fetches nothing, and names stay text" {
	report 1 "$BATS_FILE_TMPDIR/rich" --format html
	for part in "Each boot, with quartiles" "Change and its 95% interval" "The anchors over time" \
		"C-state residency" "Memory latency" "Kernel image, in MiB" "Modules, in MiB" \
		"<code>CONFIG_KASAN=y</code>" "command line: mitigations=off" "=&#60;img src=x&#62;"; do
		holds "$output" "$part"
	done
	holds "$output" '<a href="#part1">Overview</a>'
	holds "$output" '<h2 id="part1">Overview</h2>'
	sed -n '/>Overview</,/<\/table>/p' out | grep -qE '<td>debug</td>(<td class="bad">[78]\.[0-9]+% slower</td>){4}'
	run ! grep -E '<(img|script|link)|url\(|href="[^#]|nan%' out
	# A point in the box plot for each of the 49 boots.
	same 49 "$(sed -n '/<summary>load1 /,/<\/figure>/p' out | grep -o '<circle' | wc -l)"
}

@test "names stay text in spreadsheets, and every run has its row" {
	report 1 "$BATS_FILE_TMPDIR/rich" --format csv
	same "$(grep -c ' metric ' "$BATS_FILE_TMPDIR/rich")" $(($(wc -l <out) - 1))
	names=$(/usr/bin/python3 -c 'import csv
print(*{row["variant"] for row in csv.DictReader(open("out", encoding="utf-8"))}, sep="\n")')
	holds "$names" "'$ODD_NAME"
}

@test "junitparser reads the JUnit" {
	need py:junitparser
	report 1 "$BATS_FILE_TMPDIR/rich" --format junit --fail-on-regression 8.2
	read_junit >cases
	same "debug/finding kernel-bug: Failure
debug/speed overall: Failure
debug/speed load3: Failure
twin/slot 21: Failure
$ODD_NAME/slot 15: Failure" "$(grep Failure cases)"
	holds "$(cat cases)" "v3/speed overall: Pass"
	holds "$(cat cases)" "debug/speed load1: Skipped"
	same 49 "$(grep -c '/slot ' cases)"
}

@test "the kernel's parser reads the KTAP, even where a reason quotes a panic" {
	simulate-sweep boots=2 a:0 "$RECORD_NAME:5" -+x+%23+SKIP:50 |
		sed -E '/^2 /d; /^7 |^0 home/d
			/^1 cpu/a 2 death text=Kernel+panic+-+not+syncing:+VFS:+Unable+to+mount
			/^1 cpu/a 1 klog text=KTAP+version+1' | frame-records >log
	report 1 log --format ktap
	holds "$output" "Unable to mount"
	same "Testing complete. Ran 19 tests: passed: 14, failed: 1, skipped: 4" "$(read_ktap)"
	printf '%s\n' k,v a,1 a,1.1 b,5 b,5.1 >in.csv
	report 0 in.csv --variant k --value v --better lower --format ktap
	same "Testing complete. Ran 2 tests: passed: 1, skipped: 1" "$(read_ktap)"
}
