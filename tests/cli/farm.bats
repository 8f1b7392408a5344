#!/usr/bin/env bats
# "bootvet farm" against a mock of LAVA's server (tests/farm/mock-lava.py).
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and runs each test in a subshell

load ../common
load ../boot/sweep

SECRET=secret-of-the-tests

setup() {
	enter "$BATS_TEST_TMPDIR"
	export LAVA_TOKEN=$SECRET XDG_CONFIG_HOME=$PWD/config no_proxy=127.0.0.1
	mkdir mock config
	sweep_of
	echo '{"devices": [
		{"name": "a", "type": "qemu", "tags": ["big", "is-a"]},
		{"name": "b", "type": "qemu", "tags": ["big", "fast", "old"]},
		{"name": "c", "type": "qemu", "tags": ["big", "fast"], "health": "Bad"},
		{"name": "twin-1", "type": "twin"}, {"name": "twin-2", "type": "twin"},
		{"name": "pc", "type": "x86", "boot": "ipxe"},
		{"name": "board", "type": "arm", "boot": "u-boot"}]}' >mock/lab.json
}

teardown() {
	kill "${mock:-}" "${farm:-}" 2>/dev/null || true
}

# sweep_of [WORD...]: a healthy variant and one for each word. Without a word, it has three slots.
sweep_of() {
	local word
	{
		printf '[variant healthy]\nkernel = generic/bzImage\n'
		for word in "${@:-fine}"; do
			printf '[variant %s]\nfrom = healthy\ncmdline = x.%s\n' "$word" "$word"
		done
	} | write_sweep s.ini
}

# lab JQ_FILTER: changes the mock's settings.
lab() {
	jq "$1" mock/lab.json >mock/new.json
	mv mock/new.json mock/lab.json
}

# serve [JQ_FILTER]
serve() {
	lab "${1:-.}"
	"$TOP/tests/farm/mock-lava.py" mock 3>&- &
	mock=$!
	wait_for mock/port '^[0-9]+$'
	server=http://127.0.0.1:$(cat mock/port)
	common=(s.ini -o out --url "$server/files" --poll 0.002 --json)
}

# farm STATUS OPTION...: leaves the report in r.json. No run may show or save the token.
farm() {
	run "-$1" --separate-stderr bootvet farm "${common[@]}" ${server:+--server "$server"} "${@:2}"
	echo "$output" >r.json
	echo "$stderr"
	[[ $output$stderr != *"${LAVA_TOKEN:-$SECRET}"* ]]
	same '' "$(grep -rl "$SECRET" out 2>/dev/null)"
}

# farm_until FILE PATTERN OPTION...: leaves it running in the background.
farm_until() {
	bootvet farm "${common[@]}" --server "$server" "${@:3}" >/dev/null 2>progress 3>&- &
	farm=$!
	wait_for "$1" "$2"
}

submitted() { jq -r '.job_name | sub("^bootvet \\w+ on "; "")' mock/job-*.json | paste -sd '|'; }

# statuses MACHINE
statuses() {
	report_to m.json out/logs/plan.log "out/logs/$1"/*
	jq -r '[.slots[].status] | join(" ")' m.json
}

@test "each device runs the whole plan in order, and a dead kernel fails only its slot" {
	sweep_of panic hang reset
	serve '.cut = true'
	farm 1 --device b,a
	same 'a, job 1: slots 1 to 5|b, job 1: slots 1 to 5' "$(submitted)"
	same '1 2 3 4 5' "$(grep -o 'bootvet.slot=[0-9]*' mock/job-1.json | cut -d= -f2 | xargs)"
	for machine in a b; do
		same 'ok no-boot no-boot no-boot ok' "$(statuses $machine)"
		same 'kernel panic: No root on ""' "$(slots m.json panic reason)"
		holds "$(slots m.json hang reason)" "before LAVA's timeout"
		holds "$(slots m.json reset reason)" 'reset or powered off'
		same true "$(jq .home m.json)"
		holds "$stderr" "$machine  slot 5/5  healthy: ok"
	done
	report_to again.json out/logs
	same "$(jq -S . r.json)" "$(jq -S . again.json)"
}

@test "lists are read page by page, and never from the address that the server gives" {
	serve
	farm 0 --device pc,b
	grep -q 'devices/.*offset=6' mock/requests
	grep -q 'tags/.*offset=2' mock/requests
	run ! grep behind-the-proxy mock/requests
	same '["old"] null' "$(jq -c .tags mock/job-*.json | xargs -d '\n')"
}

@test "a loader gets the device's own commands and console, in lines that iPXE takes" {
	serve
	farm 0 --device pc
	jq -r '.actions[1].boot.commands[]' mock/job-1.json >commands
	same 'dhcp net1' "$(head -n 1 commands)"
	# shellcheck disable=SC2016 # iPXE expands them
	grep -Fx 'kernel tftp://{SERVER_IP}/{KERNEL} initrd=a0.img ${bv0} ${bv1} || reboot' commands
	grep ' panic=0 bootvet.monitor console=ttyS1,57600n8$' commands
	run ! grep -E 'ip=dhcp|.{256}' commands
	holds "$(jq -r '.actions[2].test.monitors[0].end' mock/job-1.json)" '|(?:Hit any key)'
}

@test "--all-of takes each working device, and --tag narrows it" {
	serve
	farm 0 --all-of qemu --tag fast
	holds "$stderr" 'c is left out: its health is Bad'
	same 'b, job 1: slots 1 to 3' "$(submitted)"
}

@test "--slots-per-job keeps to one device, with one job at a time" {
	serve
	farm 0 --device a --slots-per-job 2 --priority 10 --public --queue-timeout 3 --context memory=1024
	same 'a, job 1: slots 1 to 2|a, job 2: slots 3 to 3' "$(submitted)"
	same '[["is-a"],10,"public",180,1024]' \
		"$(jq -c '[.tags, .priority, .visibility, .timeouts.queue.seconds, .context.memory]' mock/job-2.json)"
	same 'ok ok ok' "$(statuses a)"
}

@test "a failure of the lab is retried from its slot, and leaves no trace in the report" {
	serve '.breaks = ["a:2", "a:2", "a:3"]'
	farm 0 --device a
	holds "$stderr" 'the lab failed in job 1, before the end of slot 2 (Infrastructure error: Connection closed); trying again'
	same 'a, job 1: slots 1 to 3|a, job 2: slots 2 to 3|a, job 3: slots 2 to 3|a, job 4: slots 3 to 3' "$(submitted)"
	same '1 3 4' "$(grep -rho 'name=job .* value=[0-9]*' out/logs/a | sed 's/.*=//' | sort | xargs)"
	same 'ok ok ok' "$(statuses a)"
}

@test "silence counts against a kernel only once the console has shown that it works" {
	sweep_of hang
	serve '.breaks = ["a:before 3"]'
	farm 3 --device a --retries 0
	same 'ok pending pending' "$(statuses a)"
	farm 1 --device a --slots-per-job 1
	same 'ok no-boot ok' "$(statuses a)"
}

@test "a record that the serial line damaged is not the kernel's failure" {
	sweep_of noise
	serve
	farm 3 --device a
	same 'ok interrupted ok' "$(statuses a)"
}

@test "a lab that keeps failing leaves slots pending, spares the other machines, and is resumed" {
	serve '.breaks = ["a:2", "a:2"]'
	farm 3 --device a,b --retries 1
	holds "$stderr" 'giving up on this machine'
	same 'ok pending pending' "$(statuses a)"
	same 'ok ok ok' "$(statuses b)"
	farm 0 --device b --device a
	same 'ok ok ok' "$(statuses a)"
	same 4 "$(grep -c ^POST mock/requests)"
}

@test "a device that LAVA picked is kept for the retry where a tag allows it" {
	serve '.breaks = ["b:2"]'
	farm 0 --device-type qemu
	same 'qemu, job 1: slots 1 to 3|qemu, job 2: slots 2 to 3' "$(submitted)"
	same 'null ["old"]' "$(jq -c .tags mock/job-*.json | xargs -d '\n')"
	holds "$stderr" 'b  slot 3/3'
	same 'ok ok ok' "$(statuses qemu)"
}

@test "where none does, the sweep starts over, so that two devices are never mixed" {
	serve '.breaks = ["twin-2:3", "twin-1:2"]'
	farm 3 --device-type twin --retries 1
	same 'twin, job 1: slots 1 to 3|twin, job 2: slots 1 to 3' "$(submitted)"
	same 'ok pending pending' "$(statuses twin)"
	run ! grep -r twin-2 out/logs
}

@test "a job that goes to another device is cancelled, and none of it counts" {
	serve '.devices[0].health = "Maintenance"'
	farm_until progress 'the health of a is Maintenance' --device a --retries 0
	lab '.devices[1].tags += ["is-a"]'
	wait $farm || same 2 $?
	grep 'it went to b' progress
	grep -q 'jobs/1/cancel' mock/requests
	same plan.log "$(ls out/logs)"
}

@test "a farm that is stopped or killed resumes the same job" {
	serve
	touch mock/hold
	for signal in INT KILL; do
		rm -f progress
		farm_until progress 'slot 1/3' --device a
		farm 2 --device a
		holds "$stderr" 'another "bootvet farm" is at work in out'
		kill -$signal $farm
		wait $farm || true
	done
	rm mock/hold
	farm 0 --device a
	farm 0 --device a
	same 1 "$(grep -c ^POST mock/requests)"
	same 'ok ok ok' "$(statuses a)"
}

@test "a farm that is killed before it hears the job's number finds the job" {
	serve '.faults = [{on: "POST", do: "take-and-drop"}]'
	farm_until progress 'trying again' --device a --poll 100
	kill -KILL $farm
	wait $farm || true
	farm 0 --device a
	same 1 "$(grep -c ^POST mock/requests)"
}

@test "a submission without an answer is repeated only if the server doesn't have it" {
	serve '.faults = [{on: "POST", do: 502}, {on: "POST", do: "take-and-drop"}]'
	farm 0 --device a
	same 2 "$(grep -c ^POST mock/requests)"
	same 'a, job 1: slots 1 to 3' "$(submitted)"
}

@test "if the server takes a submission late, the double is cancelled" {
	serve '.faults = [{on: "POST", do: "take-late"}]'
	farm 0 --device a
	holds "$stderr" 'job 2 is a double of job 1'
	same 'GET /api/v0.2/jobs/2/cancel/' "$(grep jobs/2/ mock/requests)"
}

@test "passing trouble is waited out, as long as the server asks" {
	serve '.faults = [{on: "tags", do: 429}, {on: "jobs/1/$", do: 503, times: 3},
		{on: "jobs/1/$", do: "page", skip: 1}, {on: "logs", do: "drop", skip: 2}]'
	farm 0 --device a
	holds "$stderr" 'HTTP 429: Trouble for Token *******************; trying again in 1 s'
	holds "$stderr" 'HTTP 503: Trouble for Token *******************; trying again in 0.008 s'
	holds "$stderr" 'the answer is not JSON'
	same 'ok ok ok' "$(statuses a)"
}

@test "a server that stays down ends the command, and not the sweep" {
	serve '.faults = [{on: "jobs/1/$", do: 500, skip: 2, times: 12}]'
	farm 2 --device a
	holds "$stderr" 'giving up after 12 tries'
	farm 0 --device a
	same 1 "$(grep -c ^POST mock/requests)"
}

@test "a job that the server has lost is a failure of the lab" {
	serve '.faults = [{on: "jobs/1/$", do: 404}]'
	farm 0 --device a
	holds "$stderr" '(the server has lost it); trying again'
}

@test "a job that the server refuses is not retried, and other options may follow" {
	serve '.faults = [{on: "POST", do: 400}]'
	farm 2 --device a --context wrong=1
	holds "$stderr" 'refused out/jobs/a-1.yaml (HTTP 400: Trouble for'
	same 1 "$(grep -c ^POST mock/requests)"
	farm 0 --device a
}

@test "--cancel ends the jobs, whoever follows them gives up, and the sweep can go on later" {
	serve
	touch mock/hold
	farm_until progress 'slot 1/3' --device a
	kill $farm
	wait $farm || true
	run -0 bootvet farm -o out --server "$server" --cancel
	same 'a  job 1 is cancelled' "$output"
	farm_until progress 'slot 2/3' --device a
	cp -r out copy
	bootvet farm -o copy --server "$server" --cancel
	wait $farm || same 3 $?
	grep 'job 2 was cancelled before the end of slot 3' progress
	same 'a, job 1: slots 1 to 3|a, job 2: slots 2 to 3' "$(submitted)"
}

@test "a folder is resumed only with its own sweep, machines and server" {
	serve
	farm 0 --device a
	farm 2 --device a,b
	holds "$stderr" 'runs with --device a;'
	server=$server/other farm 2 --device a
	holds "$stderr" "went to $server;"
	sweep_of other
	farm 2 --device a
	holds "$stderr" 'holds another sweep'
	truncate -s 100 out/farm.json
	farm 2 --device a
	holds "$stderr" 'farm.json is damaged'
	rm out/farm.json
	farm 2 --device a
	holds "$stderr" 'bootvet did not make it'
	same 1 "$(grep -c ^POST mock/requests)"
}

@test "--dry-run writes the very job that is submitted later, and its files" {
	serve
	farm 0 --device a --dry-run
	run ! grep ^POST mock/requests
	cp "$(jq -r '.jobs[0]' r.json)" written.yaml
	farm 0 --device a
	cmp written.yaml out/jobs/a-1.yaml
	url=$(jq -r '.actions[0].deploy.images.kernel.url' mock/job-1.json)
	cmp generic/bzImage "out/${url#"$server"/}"
}

@test "the token comes from lavacli's settings, by name or by server" {
	serve
	unset LAVA_TOKEN
	farm 2 --device a
	holds "$stderr" "there is no token for $server"
	printf 'other: {uri: "%s/other", token: wrong}\nlab:\n  uri: %s/RPC2/\n  token: %s\nold: {uri: "%s"}\n' \
		"$server" "$server" $SECRET "${server/\/\//\/\/me:$SECRET@}/RPC2" >config/lavacli.yaml
	farm 0 --device a
	server='' farm 0 --device a --identity lab
	server='' farm 0 --device a --identity old
	server='' farm 2 --device a --identity lba
	holds "$stderr" 'did you mean "lab"?'
	printf 'lab:\n  token: "%s\n' $SECRET >config/lavacli.yaml
	farm 2 --device a
	holds "$stderr" 'lavacli.yaml:3: this is not YAML'
}

@test "a wrong or misplaced token is refused at once, and not shown" {
	serve '.faults = [{on: "tags", do: 302}]'
	LAVA_TOKEN=not-the-token farm 2 --device a
	holds "$stderr" 'refused the token in LAVA_TOKEN (HTTP 403: Invalid token.'
	LAVA_TOKEN=$'two\nlines' farm 2 --device a
	server=${server/\/\//\/\/me:$SECRET@} farm 2 --device a
	holds "$stderr" 'take the token out of --server'
	same 1 "$(wc -l <mock/requests)"
	LAVA_TOKEN=$SECRET$'\r\n' farm 2 --device a
	holds "$stderr" "see $server/elsewhere/"
	run ! grep elsewhere mock/requests
}

@test "the token goes only to a server whose certificate holds" {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock \
		-addext subjectAltName=IP:127.0.0.1 -keyout mock/key.pem -out mock/certificate.pem
	serve
	server=${server/http/https}
	farm 2 --device a
	holds "$stderr" "can't verify the certificate"
	[ ! -e mock/requests ]
	SSL_CERT_FILE=mock/certificate.pem farm 0 --device a
	echo "lab: {uri: '$server', verify_ssl_cert: false}" >config/lavacli.yaml
	server='' farm 0 --device a --identity lab
}

# refuses TEXT OPTION...
refuses() {
	farm 2 "${@:2}"
	holds "$stderr" "$1"
}

@test "what can't run is refused before any job is submitted" {
	serve '.devices += [{name: "pc-2", type: "x86", boot: "ipxe", console: "ttyS0", tags: ["two"]}]'
	refuses 'did you mean "twin-1"?' --device a,twin1
	refuses 'did you mean "qemu"?' --device-type qmeu
	refuses 'another qemu has every tag that c has' --device a,c
	refuses "the device board can't boot a kernel and a ramdisk" --device board
	refuses 'by grub' --device a --boot grub
	refuses 'may pick a, which is named too' --device a --device-type qemu
	refuses 'in working order and has those tags' --device-type qemu --tag absent
	refuses 'boot by different commands' --device-type x86
	refuses 'may get another device' --device-type twin --slots-per-job 1
	refuses 'name the machines'
	refuses '--retries takes a whole number' --device a --retries -1
	refuses '--priority takes' --device a --priority urgent
	refuses '--context takes KEY=VALUE' --device a --context memory
	refuses 'farm needs --url' --device a --url out/files
	server='' refuses 'name the LAVA server' --device a
	server=ftp${server#http} refuses '--server takes an http or https address' --device a
	server=$server/wrong refuses 'is it a LAVA server?' --device a
	echo 'cmdline = a;b' >>s.ini
	sed -i '/x\.fine/d' s.ini
	refuses 'whose prompt gives ; a meaning' --device pc-2
	run ! grep ^POST mock/requests
}

@test "boots = auto gives a new variant a round of its own, on one device" {
	sed -i 's/^boots=1/boots=auto/' s.ini
	serve
	farm 2 --device a,b
	holds "$stderr" 'rounds need one --device'
	farm 3 --device a
	printf '%s\n' '[variant new]' 'from = healthy' 'cmdline = x.new' >>s.ini
	farm 3 --device a
	same '18 2' "$(jq '.slots | length' r.json) $(echo mock/job-*.json | wc -w)"
	grep -qr "$server/round-2/files/" out/round-2/jobs
}
