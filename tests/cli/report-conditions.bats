#!/usr/bin/env bats
# What the report says of the slots' conditions and energy, and of the machine itself.

load ../common
load ../report/common

# sweep SED_SCRIPT: a log of 7 slots, a b a b a b a, each with its conditions, edited so.
sweep() {
	simulate-sweep boots=3 a:0 b:-5 |
		sed -E 's/^([0-9]+) cpu .*/&\n\1 conditions governor=powersave pl1_watts=28 supply=mains clocksource=tsc/' |
		sed -E "$1" | frame-records >log
}

@test "a slot that ran under other conditions is flagged, unless its variant asked for them" {
	sweep ''
	report 0 log --json
	is '[[],"powersave",28,null]' '[.warnings, (.slots[0].conditions | .governor, .pl1_watts, .epp)]'
	sweep '/^3 cond/s/mains/battery/; /^[246] cond/s/tsc/hpet/; /^[246] cond/s/powersave/performance/'
	report 0 log
	holds "$output" 'the supply was battery, not mains, in slot 3 (a).'
	holds "$output" 'the clocksource was hpet, not tsc, in slot 2 (b); hpet, not tsc, in slot 4'
	holds "$output" 'the cpufreq governor was performance'
	# shellcheck disable=SC2016 # it is sed's
	sweep '/^[24] cond/s/powersave/performance/; /^[246] cond/s/tsc/hpet/
		$a 0 setting variant=1 key=tune.governor value=performance\n0 setting variant=1 key=cmdline value=clocksource=hpet'
	report 0 log --json
	is 1 '.warnings | length'
	holds "$output" 'governor was powersave, not performance, in slot 6 (b).'
}

@test "each load's energy stands beside its time, with a verdict" {
	simulate-sweep a:0 b:8 |
		sed -E 's/^([0-9]+) metric name=load1 .* value=(.*)/&\n\1 metric name=load1.energy unit=uJ\/op better=lower role=counter value=\2/' |
		frame-records >log
	report 0 log
	holds "$output" 'more energy b than a: load1 +'
	same 'load1 load1.energy load2' "$(sed -n '/^Metrics/,$p' out | grep -oE '^ *load[0-9.a-z]+' | head -n 3 | xargs)"
}

@test "a limit of the firmware is said once, and fails no variant" {
	sweep 's/^([0-9]+) cpu .*/&\n\1 finding id=acpi-fallback severity=warn of=machine message=nothing+below+C8/'
	report 0 log --all
	same 1 "$(grep -o 'nothing below C8' <<<"$output" | wc -l)"
	holds "$output" "which is the machine's and no variant's"
}

@test "a demand that could not be measured is can't tell" {
	sweep '/^2 cpu/a 2 finding id=demand-unknown severity=warn message=no+watts'
	report 3 log
	holds "$output" "can't tell b: demand-unknown (warn): no watts"
}
