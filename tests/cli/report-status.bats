#!/usr/bin/env bats
# A report exits with 0 only if its question is answered and all is well.
load ../common
load ../report/common

# sweep EDIT [ARGUMENT...]: b boots in the slots 2, 4 and 6, and is 5% faster.
sweep() { simulate-sweep boots=3 a:0 b:-5 "${@:2}" | sed -E "$1" | frame-records >log; }

# fails_as CASE: the status is 1, and JUnit has that case and no other as a failure.
fails_as() {
	report 1 log --format junit
	same "$1" "$(grep -B1 '<failure' out | grep -oP ' name="\K[^"]+' | sort -u)"
	report 1 log
}

@test "the gate trips under drift, and does not pass what it can't rule out" {
	simulate-sweep drift=3 a:0 b:30 | frame-records >log
	report 1 log --fail-on-regression 5
	simulate-sweep drift=3 a:0 b:0 | frame-records >log
	report 0 log --fail-on-regression 5
	simulate-sweep boots=1 a:0 b:900 | frame-records >log
	report 3 log --fail-on-regression 5 --json
	holds "$(jq -r '.unanswered[]' out)" "b may hide a loss of more than 5% in overall, load1, load2"
	simulate-sweep boots=2 noise=3 a:0 b:1342 | frame-records >log
	report 1 log --fail-on-regression 5
	holds "$output" " times"
	simulate-sweep a:0 b:0 | sed -E '/^6 metric name=load1/s/value=.*/value=1000/' | frame-records >log
	report 3 log --fail-on-regression 5
}

@test "a gate with nothing to compare can't tell" {
	sweep '/^[246] metric name=load2/s/jobs=4/jobs=2/'
	report 3 log --fail-on-regression 5
	holds "$output" "in load2; it has no value there that can be compared"
	sweep '' loads=0
	report 0 log
	report 3 log --fail-on-regression 5
	simulate-sweep a:0 | frame-records >log
	report 3 log --fail-on-regression 5
}

@test "a variant whose slots were all interrupted is not well" {
	sweep '/^2 end/s/ok/interrupted/'
	report 0 log
	sweep '/^[246] end/s/ok/interrupted/'
	report 3 log
	holds "$output" "every slot of b was interrupted"
}

@test "a kernel that skips a load of the baseline's fails, and is not called faster" {
	sweep '/^[246] metric name=load2/d; s/^([246]) done name=load2 result=ok/\1 skip step=load2 reason=no+CONFIG_INET\n\1 done name=load2 result=skip/'
	fails_as "step load2"
	holds "$output" "failed b: step load2 was skipped: no CONFIG_INET; the baseline a ran it"
	run ! grep ^faster out
	report 0 log --baseline b
}

@test "a sweep in which every load was skipped can't tell" {
	sweep '/ metric /d; /done/s/=ok/=skip/'
	report 3 log
	holds "$output" "a skipped every load"
}

@test "a tune that did not take effect fails, and one that was not needed is no difference" {
	sweep 's/^2 cpu.*/&\n2 tune key=tune.thp wanted=never took=0\n2 exclude reason=no+THP/'
	fails_as "finding tune-failed"
	# shellcheck disable=SC2016 # $a is sed's
	sweep 's/^([246]) cpu.*/&\n\1 tune key=tune.thp wanted=never took=1 already=1/
		$a 0 setting variant=1 key=tune.thp value=never'
	report 0 log
	holds "$output" "another build; already set without the tune: tune.thp=never"
}

@test "a refused module fails only if the sweep asked for it" {
	note='s/^2 cpu.*/&\n2 note text=the+kernel+refused+the+module+zfs:+Exec+format+error/'
	sweep "$note"
	report 0 log
	sweep "$note
		\$a 0 setting variant=1 key=add_modules value=loop+zfs"
	fails_as "finding module-refused"
}

@test "a kernel's warning or oops fails, from its log or from its taint alone" {
	for record in 'klog text=WARNING:+CPU:+0+PID:+1+at+a.c:1+f%2B0x1/0x2' 'klog text=BUG:+KASAN' 'taint value=128 flags=D'; do
		sweep "s|^2 taint.*|2 $record|"
		fails_as "finding kernel-bug"
	done
	sweep 's|^2 taint.*|2 klog text=RETBleed:+WARNING:+data+leaks+possible|'
	report 0 log
}

@test "a damaged record may have held the failure, unless another source has it" {
	sweep 's/^2 taint.*/2 finding id=x severity=fail message=bad\n&/'
	sed s/severity/sevurity/ log >damaged
	report 3 damaged
	holds "$output" "records are lost"
	report 1 damaged log
	sweep ''
	sed '/ 2 .* taint/s/value/velue/' log >damaged
	report 0 damaged log
}

@test "the variant that leaves the machine open gets the caution" {
	# shellcheck disable=SC2016 # $a is sed's
	sweep '$a 0 setting variant=1 key=cmdline value=mitigations=off'
	report 0 log
	holds "$output" "caution b: mitigations=off lowers security: it leaves the machine open"
	sweep 's/^([246]) cpu.*/&\n\1 mitigation name=mds state=Vulnerable\n\1 mitigation name=srbds state=Vulnerable/
		s/^([1357]) cpu.*/&\n\1 mitigation name=mds state=Mitigation:+yes\n\1 mitigation name=srbds state=Vulnerable/'
	report 0 log --json
	is '[[],["it lowers security: it leaves the machine open to mds, and a does not"]]' '[.comparisons[0].variants[].cautions]'
}
