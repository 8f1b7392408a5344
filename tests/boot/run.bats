#!/usr/bin/env bats
# bootvet run on healthy kernels: what it measures, how it stops, and how it resumes.

load ../common
load sweep

setup() { enter "$BATS_TEST_TMPDIR"; }

no_qemu_is_left() {
	local tries
	for ((tries = 0; tries < 100; tries++)); do
		pgrep -f "^qemu-system.*$PWD/" >/dev/null || return 0
		sleep 0.1
	done
	return 1
}

# stop_during PATTERN SIGNAL|qemu: starts the sweep, and stops it once the console shows that.
stop_during() {
	bootvet run s.ini -o "$PWD/out" --measure time >/dev/null 2>>progress 3>&- &
	local pid=$!
	wait_for out/console.log "$1" "${3:-1}"
	pgrep -f "^qemu-system.*$PWD/"
	if [ "$2" = qemu ]; then pkill -TERM -P $pid qemu-system; else kill -"$2" $pid; fi
	stopped_with=0
	wait $pid || stopped_with=$?
	no_qemu_is_left
}

@test "a healthy sweep measures every load of every variant" {
	write_sweep s.ini runs=2 'loads=syscall fork exec pipe mmap' <<'END'
[variant generic]
kernel = generic/bzImage
[variant v3]
kernel = v3/bzImage
cmdline = mitigations=off
END
	run -0 --separate-stderr bootvet run s.ini -o out --cpu Haswell --accel tcg --measure time --json
	echo "$output" >report.json
	same 'ok ok ok true tcg' "$(jq -r '[.slots[].status, .home, .accelerator] | join(" ")' report.json)"
	for metric in boot syscall fork exec pipe mmap; do
		same '2 1' "$(jq -r ".metrics[] | select(.name == \"$metric\") |
			[.variants[] | select(.mean > 0) | .boots] | join(\" \")" report.json)"
	done
	same 6 "$(grep -ac ' metric name=fork ' out/console.log)"
	holds "$(slots report.json v3 cmdline)" ' mitigations=off '
	same "$(basename generic/lib/modules/*)" "$(slots report.json v3 release)"
	same 0 "$(slots report.json v3 taint)"
	# shellcheck disable=SC2154 # bats sets it
	holds "$stderr" 'slot 2/3  v3: ok'
	holds "$stderr" ' left'

	report_to log.json out/console.log
	same "$(jq -c .metrics report.json)" "$(jq -c .metrics log.json)"
	report_to both.json out/disk.img out/console.log
	same "$(jq -c .metrics report.json)" "$(jq -c .metrics both.json)"

	# The same command on a finished sweep boots nothing; another sweep may not take its place.
	cp out/disk.img before.img
	run -0 bootvet run s.ini -o out --cpu Haswell --accel tcg --measure time
	holds "$output" 'software emulation'
	run -2 bootvet run s.ini -o out --cpu Skylake-Client --accel tcg --measure time
	holds "$output" 'holds the results of another sweep'
	run -2 bootvet pack s.ini -o out/disk.img
	holds "$output" '--force'
	cmp before.img out/disk.img
}

@test "the kernel's warnings and taint are kept" {
	write_sweep s.ini loads=complain <<'END'
[load complain]
command = echo '<6>------------[ cut here ]' >/dev/kmsg; echo '<4>WARNING: made up' >/dev/kmsg; echo '<6>chatter' >/dev/kmsg; echo 512 >/proc/sys/kernel/tainted
[variant generic]
kernel = generic/bzImage
END
	run -1 --separate-stderr bootvet run s.ini -o out --json
	echo "$output" >report.json
	same 'WARNING: made up' "$(jq -r '.slots[0].kernel_log[] | select(test("made up|chatter"))' report.json)"
	holds "$(jq -r '.slots[0].kernel_log[]' report.json)" '[ cut here ]'
	same 512 "$(slots report.json generic taint)"
}

@test "a word that the kernel does not know fails the variant" {
	write_sweep s.ini <<'END'
[variant generic]
kernel = generic/bzImage
cmdline = mitigatoins=off nokaslr loglevel=3 nosmpp -- other
END
	run -1 --separate-stderr bootvet run s.ini -o out --json
	same 'mitigatoins nosmpp' "$(jq -r '.slots[0].findings[] | select(.id == "unknown-word").message' <<<"$output" |
		cut -d '"' -f 2 | xargs)"
}

@test "a load that fails or leaves a process behind spoils no other" {
	write_sweep s.ini 'loads=fails lingers looks' <<'END'
[load fails]
command = exit 7
[load lingers]
command = setsid sleep 1000 >/dev/null 2>&1 &
[load looks]
command = sleep 0.1 && ! grep -qx '100[0]' /proc/[0-9]*/cmdline
[variant generic]
kernel = generic/bzImage
END
	run -1 --separate-stderr bootvet run s.ini -o out --json
	same 'fail ok ok' "$(jq -r '[.slots[0].steps[-3:][].result] | join(" ")' <<<"$output")"
	holds "$(jq -r '.slots[0].steps[-3].reason' <<<"$output")" 'status 7'
}

@test "the boot's own timeout ends a load that never does" {
	write_sweep s.ini timeout=20 'loads=endless syscall' <<'END'
[load endless]
command = sleep 1000
[variant generic]
kernel = generic/bzImage
END
	run -1 --separate-stderr bootvet run s.ini -o out --json
	same "timeout: endless was still running after the boot's 20 s" \
		"$(jq -r '.slots[0] | "\(.status): \(.reason)"' <<<"$output")"
}

@test "Ctrl-C, a kill, or a signal to QEMU: the same command boots the slot again, twice at most" {
	write_sweep s.ini boots=2 loads=waits <<'END'
[load waits]
command = grep -q slot=2 /proc/cmdline || sleep 1000
[variant generic]
kernel = generic/bzImage
END
	stop_during ' 1 [0-9]+ step name=waits' INT
	same 130 "$stopped_with"
	holds "$(cat progress)" 'The same command resumes'
	stop_during ' 1 [0-9]+ step name=waits' KILL 2
	run -3 --separate-stderr bootvet report out/disk.img --json
	same 'interrupted pending' "$(statuses <<<"$output")"
	stop_during ' 1 [0-9]+ step name=waits' qemu 3
	run -0 --separate-stderr bootvet run s.ini -o "$PWD/out" --measure time --json
	same 'interrupted ok' "$(statuses <<<"$output")"
	same 'interrupted ok' "$(bootvet report out/console.log --json | statuses)"
}

@test "an interrupted slot doesn't count against its variant" {
	write_sweep s.ini boots=4 <<'END'
[variant dead]
kernel = generic/bzImage
cmdline = rdinit=/absent rootdelay=2
END
	stop_during ' 1 0 try' KILL
	run -1 --separate-stderr bootvet run s.ini -o "$PWD/out" --measure time --json
	same 'no-boot no-boot skipped skipped' "$(statuses <<<"$output")"
}

@test "Ctrl-Z for longer than the timeout freezes the guest, and blames no kernel" {
	write_sweep s.ini loads=waits load_timeout=6 <<'END'
[load waits]
command = sleep 2
[variant generic]
kernel = generic/bzImage
END
	set -m
	bootvet run s.ini -o out --loader grub --json >report.json 2>progress 3>&- &
	wait_for out/console.log ' 1 [0-9]+ step name=waits'
	kill -TSTP $!
	sleep 7
	same T "$(ps -o state= -p $!)"
	same 0 "$(bootvet report out/disk.img --json | jq '[.slots[0].steps[] | select(.name == "waits").result // empty] | length')"
	kill -CONT $!
	wait -f $!
	same ok "$(statuses report.json)"
}

@test "text from the sweep file reaches the kernel as text, under each loader" {
	mkdir 'my kernels, v1'
	cp -rL generic/bzImage generic/lib 'my kernels, v1'
	long=x.long=$(printf 'ab%.0s' {1..700})
	# shellcheck disable=SC2016 # it must stay as it is
	tricky='x.a=$root;halt x.b=${prefix} x.c=`reboot`|&<>{}#% x.d=é'
	# shellcheck disable=SC2016
	name='it'\''s "$1"; halt # é'
	printf '\xef\xbb\xbf' >s.ini
	sed 's/$/\r/' >>s.ini <<END
[Sweep]
  BOOTS = 1
  Loads = "NONE"
  idle.window = 0
[VARIANT $name]
	Kernel = "my kernels, v1/bzImage"   ; a comment
	cmdline = $tricky x.e="two words" $long -- for-init
END
	for loader in grub systemd-boot; do
		bootvet run s.ini -o "out, $loader:1" --loader $loader --json >report.json
		same ok "$(slots report.json "$name" status)"
		cmdline=$(slots report.json "$name" cmdline)
		holds "$cmdline" " $tricky "
		holds "${cmdline//\"/}" " x.e=two words $long "
		holds "$cmdline" ' bootvet.slot=1 -- for-init'
	done
}

@test "a single quote in the command line doesn't end GRUB's quoting" {
	write_sweep s.ini <<'END'
[variant quoted]
kernel = generic/bzImage
cmdline = x.a=';halt;' x.b=\
END
	run -0 --separate-stderr bootvet run s.ini -o out --loader grub --json
	holds "$stderr" 'puts a backslash before'
	holds "$(jq -r '.slots[0].cmdline' <<<"$output")" ";halt;"
}

@test "a model on which QEMU would hang every kernel is not held against the variant" {
	write_sweep s.ini timeout=60 <<<$'[variant generic]\nkernel = generic/bzImage'
	run -0 --separate-stderr bootvet run s.ini -o out --cpu Opteron_G5 --accel tcg --json
	same ok "$(statuses <<<"$output")"
}

@test "with several emulated CPUs, each runs the code that another has just patched" {
	cc -O1 -o patch-code "$TOP/tests/payload/patch-code.c"
	write_sweep s.ini loads=patch <<'END'
[variant generic]
kernel = generic/bzImage
[load patch]
files = patch-code
command = ./patch-code
END
	run -0 bootvet run s.ini -o out --accel tcg --measure time --cpus 2
	grep -aq ' cpu .* cpus=2 ' out/console.log
	grep -aq ' done name=patch result=ok ' out/console.log
}
