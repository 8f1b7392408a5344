#!/usr/bin/env bats
# More rounds for a finished sweep, and keeping a variant. tests/rounds has the longer ones.

load ../common
load sweep

setup() { enter "$BATS_TEST_TMPDIR"; }

count() { bootvet run "$1" -o "$2" --measure count --memory 128 --json; }
boots() { jq -r '.metrics[] | select(.name == "syscall") | [.variants[] | "\(.name):\(.boots)"] | join(" ")'; }

@test "more boots and another variant extend a sweep, and keep writes out what was measured" {
	cp generic/bzImage own
	write_sweep s.ini loads=syscall <<<$'[variant a]\nkernel = own\ncmdline = one'
	same a:1 "$(count s.ini out | boots)"
	cp out/disk.img first.img
	sed -i 's/^boots=1/boots=2/' s.ini
	same a:2 "$(count s.ini out | boots)"
	sed -i 's/^boots=2/boots=1/' s.ini
	printf '%s\n' '[variant b]' 'from = a' 'cmdline += two="x ;y"' 'tune.sysctl.vm.swappiness = 7' >>s.ini
	same 'a:4 b:1' "$(count s.ini out | boots)"
	same 'a:4 b:1' "$(count s.ini out | boots)"
	same 'a:4 b:1' "$(bootvet report out --json | boots)"
	cmp first.img out/disk.img
	bootvet explain out --variant b >/dev/null

	run -0 bootvet keep out --variant b -o kept --package tar --json
	holds "$output" kept/kernel.tar.gz
	same 'one two="x ;y"' "$(cat kept/cmdline)"
	grep -x 'w /proc/sys/vm/swappiness - - - - 7' kept/tunes.conf
	tar -xOf kept/kernel.tar.gz --wildcards 'boot/vmlinuz-*' | cmp - own
	bootvet keep out --variant b -o arch --package arch
	tar -xOf arch/kernel.pkg.tar.zst --wildcards 'usr/lib/modules/*/vmlinuz' | cmp - own
	run -2 bootvet keep out --variant b -o other --package msi
	run -2 bootvet keep out --variant b -o kept
	holds "$output" 'is no empty folder'

	echo changed >>own
	run -2 bootvet keep out --variant b -o other
	holds "$output" 'b is not what was measured any more'
	[ ! -e other ]
	run -2 count s.ini out
	holds "$output" 'holds the results of another sweep'
	[ -e out/round-3/disk.img ]
}
