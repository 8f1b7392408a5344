#!/usr/bin/env bats
# A netboot folder behind a real web server, asked as iPXE would ask it.

load ../common
load ../boot/sweep
load ../netboot/lab

setup() {
	enter "$BATS_TEST_TMPDIR"
	write_sweep s.ini <<<$'[variant a]\nkernel = generic/bzImage\n[variant b]\nfrom = a\ncmdline = is.b'
	bootvet pack s.ini -o www --loader ipxe
	serve www
}

teardown() { stop_lab; }

ask() { curl -sS --noproxy '*' -g "${@:2}" "$URL/cgi-bin/next.cgi?$1"; }
slot_for() { ask "machine=$1" | sed -n 's/^set bootvet-slot //p'; }
contents() { find . -path ./www/\* -type f -exec cksum {} + | sort; }

# goes_home MACHINE WHY: the answer is a script that only prints.
goes_home() {
	run -0 ask "machine=$1"
	holds "$output" "$2"
	same '#!ipxe' "$(grep -v '^echo ' <<<"$output")"
}

@test "each machine walks the plan, and then stays at home" {
	same '1 2 1' "$(slot_for one) $(slot_for one) $(slot_for 52%3A54:00)"
	run -0 ask machine=52:54:00 -i
	holds "$output" 'Cache-Control: no-store'
	holds "$output" ' is.b '
	same 3 "$(slot_for one)"
	goes_home one 'the sweep is over'
	before=$(contents)
	goes_home one 'the sweep is over'
	same "$before" "$(contents)"
	same '1 2 3 home' "$(tries www/state/one.log)"

	report_to one.json www/state/one.log
	same 'no-boot no-boot no-boot true' "$(statuses one.json) $(jq .home one.json)"
	report_to other.json www/state/52:54:00.log
	same 'pending false' "$(jq -r '"\(.slots[2].status) \(.home)"' other.json)"
}

@test "requests that arrive at once get each slot once" {
	write_sweep s.ini boots=20 <<<$'[variant a]\nkernel = generic/bzImage'
	bootvet pack s.ini -o www --loader ipxe
	# What follows the "#" is not sent, so each machine asks 23 times.
	curl --no-progress-meter --noproxy '*' --parallel --parallel-immediate --parallel-max 50 \
		--create-dirs -o 'answers/#1-#2' "$URL/cgi-bin/next.cgi?machine=m[1-10]#[1-23]"
	for machine in m{1..10}; do
		same "$(echo {1..20}) home" "$(tries "www/state/$machine.log")"
	done
	same "$(printf '10 %d\n' {1..20})" \
		"$(sed -n 's/^set bootvet-slot //p' answers/* | sort -n | uniq -c | awk '{ print $1, $2 }')"
}

@test "a bad request is refused, and touches nothing" {
	same 1 "$(slot_for one)"
	before=$(contents)
	while read -r code query why; do
		run -0 ask "$query" -w '%{http_code}'
		holds "$output" "$why"
		same "$code" "${lines[-1]}"
	done <<END
400 # names no machine
400 machine= a machine's name has
400 machine one with no value
400 mahcine=one unknown key
400 machine=one&machine=two a key twice
400 machine=rack/one a machine's name has
400 machine=../one a machine's name has
400 machine=my%20box a machine's name has
400 machine=\${hostname} a machine's name has
400 machine=$(printf 'x%.0s' {1..65}) a machine's name has
400 machine=$(printf 'x%.0s' {1..600}) too long
400 machine=one&slot=1 go together
400 machine=one&slot=first&failed=fetch a whole number
400 machine=one&slot=1&failed=yes fetch or start
409 machine=one&slot=2&failed=fetch not the slot
409 machine=two&slot=1&failed=fetch not the slot
END
	same 405 "$(ask machine=one -I -o /dev/null -w '%{http_code}')"
	same 405 "$(ask machine=one -d '' -o /dev/null -w '%{http_code}')"
	same "$before" "$(contents)"
}

@test "a cursor that can't move sends the machine home, and the server's log says why" {
	rmdir www/state
	goes_home one ' 0 0 stuck machine=one '
	holds "$(cat cgi-errors.log)" "can't move the cursor in state/one.log: No such file"
	mkdir -p www/state/one.log
	goes_home one 'Is a directory'
}

@test "a try that is half written, or that the disk does not confirm, is taken back" {
	same 1 "$(slot_for one)"
	before=$(contents)
	export REQUEST_METHOD=GET QUERY_STRING=machine=one
	run -0 prlimit --fsize=$(($(stat -c %s www/state/one.log) + 20)) www/cgi-bin/next.cgi
	holds "$output" 'File too large; going home'
	same "$before" "$(contents)"
	for flush in 1 2; do
		run -0 strace -o trace -e inject=fsync:error=EIO:when=$flush www/cgi-bin/next.cgi
		holds "$output" 'I/O error; going home'
		same "$before" "$(contents)"
	done
	same 2 "$(slot_for one)"
}

@test "a request waits for the lock" {
	same 1 "$(slot_for one)"
	exec {held}<www/state/one.log
	flock $held
	slot_for one >answer {held}<&- &
	sleep 0.5
	same 1 "$(tries www/state/one.log)"
	flock -u $held
	wait $!
	same 2 "$(cat answer)"
}

@test "a try that a power cut tore was never handed out" {
	same '1 2' "$(slot_for one) $(slot_for one)"
	truncate -s -12 www/state/one.log
	same '2 3' "$(slot_for one) $(slot_for one)"
}

@test "a folder that lacks a part hands out no slot" {
	rm www/bootvet/v1.ipxe
	same 1 "$(slot_for one)"
	goes_home one "can't read bootvet/v1.ipxe"
	sed -i /order/d www/plan.log
	goes_home one "can't read plan.log"
	same 1 "$(tries www/state/one.log)"
}

@test "a download that failed is not blamed on the kernel" {
	for failure in 1\&failed=fetch 2\&failed=start; do
		slot_for one
		same '#!ipxe #!ipxe' "$(ask "machine=one&slot=$failure") $(ask "machine=one&slot=$failure")"
	done
	same 2 "$(grep -c outcome www/state/one.log)"
	report_to report.json www/state/one.log
	same 'interrupted refused pending' "$(statuses report.json)"
	holds "$(slots report.json b reason)" 'could not start the kernel'
}

@test "packing again needs --force once a machine has started, and spares what is not bootvet's" {
	echo mine | tee www/notes www/bootvet/notes www/state/notes
	bootvet pack s.ini -o www --loader ipxe
	same 1 "$(slot_for one)"
	before=$(contents)
	write_sweep s.ini <<<$'[variant a]\nkernel = generic/bzImage'
	run -2 bootvet pack s.ini -o www --loader ipxe
	holds "$output" --force
	same "$before" "$(contents)"
	bootvet pack s.ini -o www --loader ipxe --force
	same 'boot.ipxe bootvet/a0.img bootvet/k0.efi bootvet/notes bootvet/v0.ipxe cgi-bin/next.cgi notes plan.log state/notes' \
		"$(find www -type f -printf '%P\n' | LC_ALL=C sort | xargs)"
	same 1 "$(slot_for one)"
}

@test "-o takes an empty folder, and nothing that bootvet did not make" {
	mkdir empty theirs
	bootvet pack s.ini -o empty --loader ipxe
	echo '#!ipxe' | tee theirs/boot.ipxe >file
	ln -s absent dangling
	for target in theirs file dangling; do
		run -2 bootvet pack s.ini -o $target --loader ipxe --force
		holds "$output" 'stays as it is'
	done
	same 'theirs/boot.ipxe #!ipxe #!ipxe' "$(find theirs -mindepth 1) $(cat theirs/boot.ipxe file | xargs)"
	run -2 bootvet pack s.ini -o www --force
	mkdir out
	mv empty out/netboot
	run -2 bootvet run s.ini -o out --force
	holds "$output" 'another loader'
}

@test "what a diskless slot can't do is an error that names its line" {
	while IFS='|' read -r sweep line why; do
		printf '%b\n[variant a]\nkernel = generic/bzImage\n' "$sweep" >bad.ini
		run -2 bootvet pack bad.ini -o new --loader ipxe
		holds "$output" "bad.ini:$line: "
		holds "$output" "$why"
		[ ! -e new ]
	done <<'END'
[sweep]\nnetconsole = logs.example.org|2|IPv4 address
[sweep]\nnetconsole = 192.0.2.1:70000|2|IPv4 address
[sweep]\ncmdline = netconsole=192.0.2.1|2|netconsole takes [PORT]@
[load io]\ncommand = true\nscratch = ext4|3|touches no disk
END
	run -2 bootvet run s.ini -o new --loader ipxe --disk nvme
	holds "$output" 'has no disk'
}

@test "listen keeps each sender's lines apart, and answers only a whole frame" {
	listen logs
	exec {first}<>"/dev/udp/127.0.0.1/$UDP_PORT" {second}<>"/dev/udp/127.0.0.1/$UDP_PORT"
	mapfile -t plan <www/plan.log
	echo "${plan[0]/ 0 / 9 }" >&$first
	echo "${plan[1]}" >&$second
	echo "${plan[2]}" >&$first
	same "${plan[2]: -9}" "$(timeout 60 head -c 10 <&$first)"
	same '1 2' "$(grep -ch '' logs/127.0.0.1-*.log | sort | xargs)"
	run -2 bootvet listen -o more --address 127.0.0.1 --port "$UDP_PORT"
	holds "$output" 'already in use'
	[ ! -e more ]
}
