#!/usr/bin/env bats
# Rounds with --pack, which another machine boots.

load ../common
load ../boot/sweep
load common

setup() { enter "$BATS_TEST_TMPDIR"; }

search() { bootvet search s.ini -o out --pack --json; }

@test "a search goes on from an image that comes back, and from a serial log" {
	write_nap_sweep
	run -3 --separate-stderr search
	same '1 out/round-1/disk.img' "$(jq -r '"\(.round) \(.image)"' <<<"$output")"
	cp out/round-1/disk.img stick.img
	run -3 search
	cmp out/round-1/disk.img stick.img
	boot_alone first.log bios "${PLAIN_CPU[@]}" -drive if=virtio,format=raw,file=stick.img
	cp stick.img out/round-1/disk.img

	run -3 --separate-stderr search
	same 2 "$(jq .round <<<"$output")"
	cp out/round-2/disk.img stick.img
	cp first.log out/round-2
	run -2 search
	holds "$output" 'holds the records of another sweep'
	rm out/round-2/first.log
	boot_alone out/round-2/serial.log bios "${PLAIN_CPU[@]}" -drive if=virtio,format=raw,file=stick.img
	run -0 --separate-stderr search
	same 'brisk true 2' "$(jq -r '"\(.best[]) \(.confirmed) \(.rounds)"' <<<"$output")"
	run -2 bootvet search s.ini -o out
	holds "$output" 'holds the results of "bootvet search --pack"'
}
