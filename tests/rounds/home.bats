#!/usr/bin/env bats
# Rounds with --install, inside a Debian system that GRUB boots, on a BIOS and on UEFI.

load ../common
load ../boot/sweep
load ../install/home
load ../install/firmware
load common

setup() {
	need mmdebstrap
	enter "$BATS_TEST_TMPDIR"
}

# rounds_kit SCENARIO FILE...: the service finds the command by the name that it was called by.
rounds_kit() {
	add_bootvet_to_kit
	sed -i 's|--library-path|--argv0 /kit/bin/bootvet &|' kit/bin/bootvet
	make_kit "$TOP/tests/rounds/guest/$1.sh" s.ini "${@:2}"
}

# cut_power_at FIRMWARE PATTERN: runs the machine until its console has shown that.
cut_power_at() {
	start_machine "$1" "${PLAIN_CPU[@]}"
	await_console "$2"
	echo quit >monitor.in
	wait $!
}

# The service has answered and left nothing behind, and the same command boots nothing more.
ended_clean() {
	ended install 0
	same 'armed running' "$(jq -r '"\(.state) \(.rounds.state)"' out/armed)"
	[ -s out/units-armed ]
	same 'none finished' "$(jq -r '"\(.state) \(.rounds.state)"' out/status)"
	[ -s out/before ]
	diff out/before out/after
	diff out/before out/after-again
	[ ! -s out/units ]
}

start_search() {
	write_nap_sweep menu_wait=0 home_wait=0
	printf '%s\n' '[factor fatal]' 'cmdline = rdinit=/absent' >>s.ini
	echo search s.ini >question
	new_home grub
	rounds_kit unattended question
}

# search_ended BOOT: at that boot of home.
search_ended() {
	ended_clean
	holds "$(cat out/install)" REBOOTS
	holds "$(cat out/status-text)" 'The best mix is brisk.'
	same 'brisk true 3' "$(jq -r '"\(.best[]) \(.confirmed) \(.rounds)"' out/again)"
	same 3 "$(jq .rounds.finished out/status)"
	# No slot was booted twice, and the report of this machine has them all.
	same "$(jq .boots out/again)" "$(jq '.slots | length' out/report)"
	same '' "$(grep -aoE '@BV1 [0-9a-f]+ [0-9]+ 1 begin ' console.log | sort | uniq -d)"
	came_home "$1"
	[ ! -e "out/cmdline-$(($1 + 1))" ]
}

@test "a search of three rounds ends by itself, through a power cut in a slot and one at home" {
	start_search
	cut_power_at bios 'home: boot 2.* begin .*slot=3'
	cut_power_at bios 'home: boot 3.*the next round is armed'
	machine bios "${PLAIN_CPU[@]}"
	search_ended 4
}

@test "so does one by BootNext, where the power cut pauses a round" {
	start_search
	cut_power_at uefi 'home: boot 2.* begin .*slot=3'
	nvram drop BootNext
	machine uefi "${PLAIN_CPU[@]}"
	same uefi "$(jq -r .loader out/armed)"
	search_ended 5
}

@test "a whole bisection ends by itself" {
	write_sweep s.ini menu_wait=0 home_wait=0 idle.timers=off <<-EOF
		[variant k]
		source = linux
		config = generic/config
	EOF
	export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@invalid
	cp -r "$TOP/tests/build/tree" linux
	cp "$TOP/tests/rounds/guest/tree.make" linux/Makefile
	seq 1 9 >linux/code
	start_history
	for step in {1..8}; do
		case $step in
		3) sed -i 1s/.*/fatal/ linux/code && commit culprit ;;
		2 | 4 | 5) echo "$step" >>linux/code && commit "code$step" ;;
		*) echo "$step" >linux/notes && commit "notes$step" ;;
		esac
	done
	echo bisect s.ini --good first --bad main >question
	new_home grub
	add_to_kit "$(command -v git)" "$(command -v make)" "$(command -v patch)"
	printf '#!/bin/sh\necho 12\n' | tee kit/bin/gcc >kit/bin/ld
	chmod +x kit/bin/{gcc,ld}
	rounds_kit unattended question linux
	machine bios
	ended_clean
	ended again 0
	same "$(commit_of culprit) good" "$(jq -r '"\(.first_bad) \(.revert)"' out/again)"
	holds "$(cat out/status-text)" "$(commit_of culprit)"
	holds "$(git -C linux bisect replay "$PWD/out/rounds/replay.txt")" "$(commit_of culprit) is the first bad"
}

# stopped NAME STATE REASON [REBOOTS]
stopped() {
	same "none $2" "$(jq -r '"\(.state) \(.rounds.state)"' "out/$1")"
	holds "$(jq -r .rounds.reason "out/$1")" "$3"
	same "reboots=${4:-0}" "$(cat "out/$1.left")"
}

@test "the service stops for each of its reasons, and a home with a passphrase gets one large round" {
	write_sweep s.ini boots=auto budget=6min menu_wait=0 home_wait=0 idle.timers=off <<-EOF
		[variant a]
		kernel = generic/bzImage
		[variant b]
		from = a
		cmdline = b
	EOF
	new_quick_home grub
	rounds_kit stops
	machine bios
	ended dry 0
	holds "$(cat out/dry)" '9 slots'
	refused declined 'nothing was installed'
	stopped refused null null
	stopped loop failed 'without getting further' 3
	ended loop 1
	stopped key stopped 'someone stopped a round'
	stopped menu stopped 'someone stopped a round'
	stopped stalled failed 'started no slot'
	stopped battery stopped battery
	stopped edited stopped 'the sweep file has changed'
	stopped session stopped 'ann logged in'
	stopped login stopped 'root logged in'
	stopped uninstall null null
	same true "$(jq .removed out/removal)"

	holds "$(cat out/passphrase)" 'waits for the passphrase of home'
	same 'armed 11 waiting' "$(jq -r '"\(.state) \(.slot_count) \(.rounds.state)"' out/waiting)"
	same '11 11' "$(jq -s -r 'map([.slots[] | select(.status == "ok")] | length) | join(" ")' out/answer out/report)"
	diff out/before out/after
}

@test "each kind of package that keep writes boots, installs, and goes again without a trace" {
	write_sweep s.ini <<<$'[variant a]\nkernel = generic/bzImage'
	bootvet run s.ini -o first --memory 128 >/dev/null
	for kind in deb rpm arch; do
		bootvet keep first --variant a -o $kind --package $kind
		sed -i '/^\[sweep\]/a boots = 1' $kind/kept.ini
		same ok "$(bootvet run $kind/kept.ini -o $kind.out --memory 128 --json | statuses)"
	done
	new_quick_home grub
	add_to_kit "$(command -v rpm)" "$(command -v pacman)"
	cp -rL /usr/lib/rpm rpm-config
	rounds_kit packages deb rpm arch rpm-config
	machine bios
	for kind in deb rpm arch; do
		for check in '' -files -kernel; do ended $kind$check 0; done
		diff out/before out/$kind-after
	done
	ended deb-entry 0
	for kind in deb rpm; do
		ended $kind-twin 1
		holds "$(cat out/$kind-twin*)" 'is installed already'
	done
}
