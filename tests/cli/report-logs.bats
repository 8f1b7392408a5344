#!/usr/bin/env bats
# Console logs as loggers, LAVA and netconsole leave them, and whose boots they hold.
load ../common
load ../report/common

# log_of N [SED_SCRIPT]: of the machine mN, with the slots a b a b a
log_of() {
	simulate-sweep boots=2 machine="$1" level="$1" a:0 b:-3 | sed -E "${2:-}" | frame-records
}

# like SOURCE: the report of the other arguments is that of the source.
like() {
	bootvet report "$1" --json >wanted || true
	bootvet report "${@:2}" --json >out || true
	[ -s wanted ]
	diff wanted out
}

statuses_are() {
	is "\"$1\"" '[.slots[].status] | join(" ")'
}

@test "LAVA's log: a panic is read without its quoting, and LAVA's own lines are no console" {
	log_of 1 '/^2 try/a [  0.3] Kernel panic - not syncing: no \\"luck\\"
		/^[24] try/b; /^[24] /d' >plain
	awk '{ printf "- {\"dt\": \"2026-01-02T03:04:%02d.5\", \"lvl\": \"target\", \"msg\": \"%s\"}\n", NR % 60, $0 }
		/ try / {
			print "- {\"dt\": \"2026-01-02T03:04:05.6\", \"lvl\": \"info\", \"msg\": \"Waiting for start message: @BV1 0001\"}"
			print "- {\"dt\": \"2026-01-02T03:04:05.6\", \"lvl\": \"debug\", \"msg\": \"wait for Kernel panic - not syncing: .*\"}"
			print "- {\"dt\": \"2026-01-02T03:04:05.6\", \"lvl\": \"results\", \"msg\": {\"case\": \"boot\"}}"
		}' plain | xz >output.yaml.xz
	report 1 output.yaml.xz --json
	statuses_are "ok no-boot ok no-boot ok"
	is '["kernel panic: no \"luck\"",[]]' '[.slots[1].reason, .warnings]'
	holds "$(jq -r '.slots[3].reason' out)" "its init wrote nothing"
}

@test "frames that a terminal has wrapped, or netconsole has sent in fragments" {
	log_of 1 >plain
	fold -w 40 plain | sed 's/$/\r/' >wrapped
	like plain wrapped
	for end in '' '\n'; do
		awk -v end="$end" '{ for (at = 0; at < length($0); at += 30)
			printf "%s6,%d,1758426,-,ncfrag=%d/%d;%s", at ? end : "", NR, at, length($0) + 1, substr($0, at + 1, 30)
			print "" }' plain >fragments
		like plain fragments
	done
	iconv -t UTF-16 plain >wide
	like plain wide
}

@test "a panic in the middle of a frame is the slot's reason, and the line is named" {
	# shellcheck disable=SC2016 # sed's last line
	log_of 1 '/^5 (done name=load2|taint|end)|^0 home/d' |
		sed '$s/ value=.*/[  9.1] Kernel panic - not syncing: Fatal machine check/' >log
	report 1 log --json
	is '"during load2: kernel panic: Fatal machine check"' '.slots[4].reason'
	is "[\"log: 1 damaged record was left out, on line $(wc -l <log)\"]" '.warnings'
}

@test "machines that share a log are told apart by what stands before their lines" {
	mkdir apart
	log_of 1 >apart/1
	log_of 2 '/^4 (done|taint|end)/d; /^4 step name=load2/a Kernel panic - not syncing: no luck' >apart/2
	for prefix in 'Jan  2 03:04:05 10.0.0.N kernel: ' '[rackN] 1767323045.5 ' '2001:470::N;'; do
		paste -d '\n' <(sed "s/^/${prefix/N/1}/" apart/1) <(sed "s/^/${prefix/N/2}/" apart/2) >together
		like apart together
	done
	holds "$(jq -r '.slots[8].reason' out)" "no luck"
	paste -d '\n' apart/1 apart/2 >together
	report 2 together
	holds "$output" "the lines of two machines that boot the same slot are mixed"
}

@test "a boot whose begin is damaged does not go to the machine before it" {
	for n in 1 2; do log_of $n '/^[0-9]+ try/d'; done >sound
	sed '/ 3 1 begin .*machine=m2/s/release/relaese/' sound >log
	report 3 log --format csv
	bootvet report sound --format csv | diff - out
}

@test "a kernel that can't read the machine's UUID is still on that machine" {
	ids='/^[0-9]+ try/d; s/^([135] begin.*)machine=m(.)/\1machine_id=0000000\2-0000-4000-8000-00000000000a/
		s/^(2 begin.*)machine=m(.)/\1machine_id=52:54:00:00:00:0\2/; s/^(4 begin.*) machine=m./\1/'
	for n in 1 2; do log_of $n "$ids"; done >log
	report 0 log --json
	is '[["00000001",5],["00000002",5]]' '[.machines[] | [.name[:8], ([.variants[].ok] | add)]]'
}

@test "machines with only MAC addresses, in one log but never in one slot at once" {
	for n in 1 2; do
		log_of $n "/^[0-9]+ try/d; s/machine=m/machine_id=52:54:00:00:00:0/" | sed "s/^/10.0.0.$n /" >$n.log
	done
	# The second is a slot behind the first.
	awk '{ print $4 + (FILENAME == "2.log") * 1.5 + 9 * / home /, $0 }' 1.log 2.log | sort -sn -k1,1 | cut -d' ' -f2- >together
	cat 1.log 2.log >apart
	like apart together
	is '[5,5]' '[.machines[] | [.variants[].ok] | add]'
}

@test "a slot that was tried again counts once, and a retry hides no panic" {
	log_of 1 >whole
	simulate-sweep boots=2 machine=1 seed=2 a:0 b:-3 | sed -n '/^3 /p' | sed 4q | frame-records >stopped
	for sources in "stopped whole" "whole stopped whole stopped"; do
		# shellcheck disable=SC2086
		report 0 $sources --json
		statuses_are "ok ok ok ok ok"
		holds "$(jq -r '.warnings[]' out)" "slot 3 was booted more than once on m1"
	done
	echo "Kernel panic - not syncing: no luck" >>stopped
	report 1 stopped whole --json
	statuses_are "ok ok crashed ok ok"
}

@test "a second pass of a machine adds its boots" {
	log_of 1 >first
	simulate-sweep boots=2 machine=1 seed=2 a:0 b:-3 | frame-records >second
	report 0 first second second --json
	is '[1,2,[6,4]]' '[(.machines, .sweeps | length), [.metrics[0].variants[].boots]]'
}

@test "the plan and a loader's log show a machine on which nothing booted" {
	log_of 1 >booted
	log_of 1 '/^0 home|^[1-9]/d' >plan.log
	log_of 2 '/ try /!d' >loader.log
	report 3 plan.log --json
	statuses_are "pending pending pending pending pending"
	report 1 plan.log loader.log booted --json
	is '[["m1","ok"],["m2","no-boot"]]' '[.machines[] | [.name, .variants[0].boot]]'
}

@test "a variant whose settings no log holds is not said to differ" {
	log_of 1 '/^[24] |^0 setting variant=1/d; /^0 home/a 0 setting variant=0 key=cmdline value=quiet' >log
	report 1 log
	holds "$output" " b not known"
}

@test "a sweep with no usable plan is named once, with the cause" {
	for n in 1 2 3; do log_of $n '/^0 order/d'; done >log
	report 2 log
	same 1 "$(grep -c 'not its whole plan' err)"
	for n in 1 2 3; do log_of $n "s/name=b/name=b$n/"; done >log
	report 2 log
	same 1 "$(grep -c 'contradict each other' err)"
}
