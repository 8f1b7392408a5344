#!/usr/bin/env bats
# Pastes, bad input, and the live machine.

load ../common
load ../idle/idle

@test "a paste of names and descriptions is enough to find the fallback" {
	cat >pasted <<-'END'
		Here is mine.
		$ cd /sys/devices/system/cpu/cpu0/cpuidle; grep . */name */desc
		state0/name:POLL
		state1/name:C1_ACPI
		state2/name:C3_ACPI
		state0/desc:CPUIDLE CORE POLL IDLE
		state1/desc:ACPI FFH MWAIT 0x0
		state2/desc:ACPI FFH MWAIT 0x60
	END
	idle 0 pasted
	is '[intel_idle,acpi,0x60,null]' '.driver, .table, .deepest_hint, .states[2].idle_share'
	findings acpi-fallback/warn
	holds "$(cat err)" 'pasted:1: passing over a line that is no PATH:VALUE (1 in all)'
}

@test "a paste that doesn't show the depth is no pass" {
	window
	grep -v desc b >pasted
	idle 3 pasted
	grep current_driver b >pasted
	idle 3 pasted
	is '[intel_idle,null,[]]' '.driver, .table, .states'
	echo '/proc/cmdline:quiet idle=poll' >pasted
	idle 1 pasted
}

@test "grep's output alone names the model, and tells a virtual machine" {
	window states='C1_ACPI:0x0:1:9 C3_ACPI:0x60:1048:90'
	local modalias=/sys/devices/system/cpu/modalias:cpu:type:x86,ven0000fam0006mod00CC:feature:
	{ grep ^/sys b && echo "$modalias,0000,0083"; } >pasted
	idle 0 pasted
	says 'Panther Lake, family 6 model 204'
	says 'Linux 7.1 has a table'
	{ grep ^/sys b && echo "$modalias,0000,0083,009F"; } >pasted
	idle 3 pasted
}

@test "the later capture may hold only the times" {
	window
	grep /time: b >c
	idle 0 a c
	is '[C10,0.9091]' '.states[3] | .name, .idle_share'
}

@test "a capture reads the same from Windows, from mail and from a pipe" {
	window
	idle 0 b
	mv out.json plain.json
	sed 's/$/\r/' b | iconv -t UTF-16 >windows
	sed 's/^/> /' b >mail
	for form in windows mail; do
		idle 0 $form
		diff plain.json out.json
	done
	sort -r b | bootvet idle --json - | diff plain.json -
}

@test "garbled and repeated values are pointed out" {
	window
	sed 's,\(cpu1/cpuidle/state3/time:\).*,\19 000 000,' b >garbled
	idle 0 garbled
	holds "$(cat err)" 'cpu1/cpuidle/state3/time is "9 000 000", which is no number'
	cat b a >both
	idle 2 both
	holds "$(cat err)" 'put each in its own file'
}

# refuses MESSAGE ARGUMENT...
refuses() {
	idle 2 "${@:2}"
	holds "$(cat err)" "$1"
	[ ! -s out.json ]
}

@test "bad input is refused with the reason" {
	window
	echo hello >words
	gzip -k b
	refuses 'No such file' absent
	refuses 'Is a directory' .
	refuses 'words is no capture' words
	refuses 'b.gz is not text' b.gz
	refuses 'a is not later than b' b a
	refuses 'b is not later than b' b b
	sed -i /uptime/d a b
	refuses 'a is not later than b' b a
	sed 's/Test CPU/Other CPU/' b >other
	refuses 'two captures of one machine' a other
	refuses 'give seconds from 0 to 600' --window -1
	refuses 'for the live machine' --window 1 b
	refuses 'give one of: native acpi' --table own b
}

@test "this machine and its capture agree, for idle and for cpu" {
	bootvet capture >now
	local filter='[.cpu, .driver, .governor, .table, .deepest_hint, [.states[].name], .driverless]'
	same "$(bootvet idle --window 0 --json | jq -c "$filter")" \
		"$(bootvet idle now --json 2>err | jq -c "$filter")"
	same '' "$(cat err)"
	same "$(bootvet cpu --json | jq -c 'del(.source)')" \
		"$(bootvet cpu --cpu now --json | jq -c 'del(.source)')"
	same "$(grep '^/sys/devices/system/cpu/online:' now | cut -d: -f2)" \
		"$(bootvet capture --json | jq -r '.values["/sys/devices/system/cpu/online"]')"
}

@test "the live machine is measured, and timers never end early" {
	bootvet idle --window 0.3 --settle 0 --json >out.json || [ $? != 2 ]
	is '[window,true,10,100000,true]' '.span, .seconds >= 0.3, .timers[0].sleep_us,
		.timers[-1].sleep_us, all(.timers[]; 0 < .median_us and .median_us <= .worst_us)'
}

@test "without root it says what needs root" {
	[ "$(id -u)" = 0 ] || skip 'only root can give up root'
	[ -e /dev/cpu_dma_latency ] || skip 'this machine has no /dev/cpu_dma_latency'
	# By its descriptor, since the build may lie where only root can look.
	setpriv --reuid 65534 --regid 65534 --clear-groups /proc/self/fd/7 idle --window 0 --json \
		7<"$BUILD/bootvet" >out.json || [ $? != 2 ]
	is 'needs root' '.absent[] | select(.what == "latency limit").reason'
}
