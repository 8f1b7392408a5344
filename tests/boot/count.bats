#!/usr/bin/env bats
# Counted sweeps, and "explain" on them. tests/count/planted.bats has the test with a real patch.

load ../common
load sweep

setup_file() {
	enter "$BATS_FILE_TMPDIR"
	cat >s.ini <<'END'
[sweep]
loads = syscall open fork pipe one ten control
[load one]
command = head -c 1000 /dev/zero | dd bs=1 of=/dev/null
[load ten]
command = head -c 10000 /dev/zero | dd bs=1 of=/dev/null
[variant generic]
kernel = generic/bzImage
[variant twin]
from = generic
[variant v3 <&>]
kernel = v3/bzImage
END
	bootvet run s.ini -o out --accel tcg --json >report.json
	bootvet explain out --variant 'v3 <&>' --json >v3.json
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

# mean METRIC VARIANT_INDEX
mean() { jq ".metrics[] | select(.name == \"$1\") | .variants[$2].mean" report.json; }

@test "emulation counts by default, with two boots, and identical kernels agree" {
	same 'ok ok ok ok ok ok ok' "$(statuses report.json)"
	same 'boot fork one open pipe syscall ten' \
		"$(jq -r '[.metrics[] | select(.unit == "instructions").name] | sort | join(" ")' report.json)"
	for metric in syscall open fork pipe; do
		jq -ne "$(mean $metric 1) / $(mean $metric 0) - 1 | fabs < 0.0005"
	done
	report_to again.json out
	same "$(jq -c .metrics report.json)" "$(jq -c .metrics again.json)"
	report_to log.json out/console.log
	same "$(jq -c .metrics report.json)" "$(jq -c .metrics log.json)"
}

@test "a payload's count grows with its system calls" {
	# Each further byte is a read and a write, and neither is cheaper than the empty call.
	jq -ne "($(mean ten 0) - $(mean one 0)) / 9000 / $(mean syscall 0) | . > 2 and . < 20"
}

@test "explain's functions add up to the difference, largest first" {
	jq -e '.metrics | all(([.functions[].difference] | add) - .difference | fabs < 0.001)' v3.json
	jq -e '.metrics | all([.functions[].difference | -fabs] | . == sort)' v3.json
	jq -e ".metrics[] | select(.name == \"open\") |
		(.difference - ($(mean open 2) - $(mean open 0)) | fabs) < 1 and (.difference | fabs) > 5" v3.json
	jq -e '.metrics[] | select(.name == "syscall") | any(.functions[]; .name == "do_syscall_64")' v3.json
	jq -e '[.metrics[].functions[].name] | all(test("\\.(isra|constprop|cold|part)") | not)' v3.json
}

@test "page faults belong to the load, and the timer does not" {
	bootvet explain out --variant twin --metric fork --format folded >stacks
	grep -q '^fork;asm_exc_page_fault;exc_page_fault;.*handle_mm_fault [1-9][0-9]* [1-9][0-9]*$' stacks
	run -1 grep 'asm_sysvec\|asm_common_interrupt\|kthread;' stacks
	jq -e '.metrics[] | select(.name == "fork") | .apart.baseline < .baseline / 10' v3.json
}

@test "explain as text and as a page" {
	run -0 bootvet explain out --variant twin --metric syscall
	holds "$output" 'No function differs.'
	holds "$output" 'They are not time.'
	bootvet explain out/disk.img --variant 'v3 <&>' --format html >page.html
	grep -qF '<h3>Where v3 &#60;&#38;&#62; differs from generic</h3>' page.html
	grep -qF '>do_syscall_64</p>' page.html
	bootvet report out --format html >report.html
	same 2 "$(grep -c '<h3>Where .* differs from generic' report.html)"
}

@test "explain names what it can't take" {
	run -2 bootvet explain out --variant twim
	holds "$output" 'did you mean "twin"'
	run -2 bootvet explain out --variant twin --metric frok
	holds "$output" 'did you mean "fork"'
	run -2 bootvet explain out
	cp out/console.log "$BATS_TEST_TMPDIR"
	run -3 bootvet explain "$BATS_TEST_TMPDIR/console.log" --variant twin
}

@test "what can't be counted is refused, and a counted folder is not timed over" {
	for options in '--loader grub' '--cpus 2' '--disk nvme'; do
		# shellcheck disable=SC2086 # a list of words
		run -2 bootvet run s.ini -o other --measure count $options
		holds "$output" 'use --measure time'
	done
	run -2 bootvet run s.ini -o other --measure weight
	run -2 bootvet run s.ini -o out --accel tcg --measure time
	holds "$output" 'holds the results of another sweep'
}

@test "a counted sweep survives a dead variant, and resumes after a kill" {
	enter "$BATS_TEST_TMPDIR"
	write_sweep s.ini boots=2 loads=syscall <<<$'[variant a]\nkernel = generic/bzImage
[variant dead]\nfrom = a\ncmdline = rdinit=/absent'
	bootvet run s.ini -o out --accel tcg >/dev/null 2>&1 3>&- &
	wait_for out/console.log ' 1 [0-9]+ end '
	kill -KILL $!
	wait $! || true
	run -1 --separate-stderr bootvet run s.ini -o out --accel tcg --json
	same 'ok no-boot ok no-boot ok' "$(statuses <<<"$output")"
	same 1 "$(grep -ac ' 1 [0-9]* metric name=syscall ' out/console.log)"
}

@test "QEMU's error is read whole, though it comes in pieces" {
	cd "$BATS_TEST_TMPDIR"
	mkdir bin
	printf '#!/bin/sh\nprintf "no such" >&2\nsleep 0.3\necho " thing" >&2\nexit 1\n' >bin/qemu-system-x86_64
	chmod +x bin/*
	PATH=$PWD/bin:$PATH run -2 bootvet run "$BATS_FILE_TMPDIR/s.ini" -o out --accel tcg
	holds "$output" 'no such thing'
}
