# shellcheck shell=bash
# A Debian system under QEMU as home. install and uninstall run only in there, driven by a scenario
# on a second disk, the kit. Needs common.bash and sweep.bash, or their TOP, BUILD and wait_for.

HERE=$TOP/tests/install
MOST_BOOTS=200
QUICK="quiet console=ttyS0 mitigations=off cryptomgr.notests panic=-1 init=/usr/local/bin/drive"

# The partitions, in MiB: 1 GRUB's, 2 the ESP, 3 for /boot, 4 spare, 5 the root.
write_partitions() {
	truncate -s 1000M "$1"
	sfdisk -q "$1" <<-EOF
		label: gpt
		start=1MiB, size=1MiB, type=21686148-6449-6E6F-744E-656564454649
		start=2MiB, size=96MiB, type=uefi
		start=98MiB, size=128MiB
		start=226MiB, size=8MiB
		start=234MiB, size=760MiB
	EOF
	mkfs.fat -F 32 -s 1 -n ESP --offset $((2 * 2048)) "$1" $((96 * 1024)) >/dev/null 2>&1
}

# In an empty folder, with the right to make root's files.
write_root() {
	local units=root/etc/systemd/system unit
	mkdir root && tar -xf "$1" -C root && mkdir root/kit root/boot/efi || return
	cp root/boot/vmlinuz-* vmlinuz && cp root/boot/initrd.img-* initrd
	install -m 755 "$2" root/usr/local/bin/drive
	printf '%s\n' 'LABEL=root / ext4 defaults 0 0' \
		'LABEL=ESP /boot/efi vfat umask=0077,x-systemd.device-timeout=0 0 0' >root/etc/fstab
	echo 0123456789abcdef0123456789abcdef >root/etc/machine-id
	printf '[Service]\nExecStart=/usr/local/bin/drive\n' >$units/drive.service
	ln -s ../drive.service $units/multi-user.target.wants/
	# They cost seconds under emulation, and no test needs them.
	for unit in getty.target ldconfig.service e2scrub_reap.service timers.target \
		systemd-journal-catalog-update.service systemd-boot-update.service \
		systemd-boot-system-token.service systemd-sysusers.service; do
		ln -sf /dev/null "$units/$unit"
	done
	# fakeroot doesn't let mke2fs read a file of mode 0, such as etc/shadow-.
	chmod -R u+r root
	mke2fs -qF -t ext4 -L root -d root -E offset=$((234 << 20)) disk.img 760M && rm -rf root
}

# make_kit SCENARIO FILE...: kit.img, with the command, its libraries, the test kernels and those.
make_kit() {
	mkdir -p kit/{bin,lib,out}
	cp "$1" kit/scenario.sh
	[ $# -eq 1 ] || cp -rL "${@:2}" kit
	mkfs_kit
}

mkfs_kit() {
	rm -f kit.img
	mke2fs -qF -t ext4 -O ^has_journal -L kit -d kit kit.img 200M >/dev/null
}

# add_to_kit PROGRAM...: before make_kit. Each runs with this machine's libraries, whose C library
# may be newer than that of home.
add_to_kit() {
	local program
	mkdir -p kit/{bin,lib}
	for program; do
		cp "$program" kit/lib
		ldd "$program" | grep -o '/[^ ]*' | xargs -r cp -t kit/lib
		printf '#!/bin/sh\nexec %s --library-path /kit/lib /kit/lib/%s "$@"\n' \
			/kit/lib/ld-linux-x86-64.so.2 "${program##*/}" >"kit/bin/${program##*/}"
		chmod +x "kit/bin/${program##*/}"
	done
}

add_bootvet_to_kit() {
	local name
	add_to_kit "$BUILD/bootvet"
	cp "$BUILD"/{init,probes,busybox,walk.efi} kit/lib
	for name in generic v3; do
		mkdir "kit/$name"
		cp -r "$name"/{bzImage,config,lib} "kit/$name"
	done
}

# machine bios|uefi|secure|direct QEMU_ARGUMENT...: runs until it powers off, and unpacks the kit's
# out/. "direct" skips the loader and systemd. DISK and SERIAL may change the first disk, and
# FIRMWARE the code of "uefi".
machine() {
	local start=() boots
	case $1 in
	uefi)
		[ -f vars.fd ] || cp "$(ovmf VARS)" vars.fd
		start=(-drive "if=pflash,format=raw,readonly=on,file=${FIRMWARE:-$(ovmf CODE)}"
			-drive 'if=pflash,format=raw,file=vars.fd')
		;;
	secure)
		[ -f vars.fd ] || cp "$(ovmf VARS ms)" vars.fd
		start=(-drive "if=pflash,format=raw,readonly=on,file=$(ovmf CODE secboot)"
			-drive 'if=pflash,format=raw,file=vars.fd' -global ICH9-LPC.disable_s3=1
			-global 'driver=cfi.pflash01,property=secure,value=on')
		;;
	direct)
		start=(-kernel vmlinuz -initrd initrd
			-append "root=LABEL=root $QUICK")
		;;
	esac
	# A new QEMU for each boot: one that has been reset can take minutes to write over the code that
	# it has translated. It traces a power-off, and no reset.
	for ((boots = 0; boots < MOST_BOOTS; boots++)); do
		# An AMD model, since page table isolation is slow to emulate.
		timeout 3000 qemu-system-x86_64 -machine q35 -global ICH9-LPC.noreboot=false -accel tcg \
			-cpu qemu64 -m 768 -nodefaults -display none -no-reboot \
			-trace qemu_system_shutdown_request -D trace.log \
			-chardev file,id=log,path=console.log,append=on -serial chardev:log \
			-drive "if=none,id=home,format=raw,cache=unsafe,${DISK:-file=disk.img}" \
			-device "virtio-blk-pci,drive=home,bootindex=1,serial=${SERIAL:-home}" \
			-drive if=none,id=kit,format=raw,cache=unsafe,file=kit.img \
			-device virtio-blk-pci,drive=kit "${start[@]}" "${@:2}" </dev/null || return
		! grep -q shutdown_request trace.log || break
		[[ $1 != direct && " $* " != *' -no-reboot '* ]] || break
	done
	((boots < MOST_BOOTS)) || return
	rm -rf out
	debugfs -R 'rdump /out .' kit.img >/dev/null 2>&1
}

# The same in the background, taking commands for QEMU's monitor from monitor.in.
start_machine() {
	rm -f monitor.in
	mkfifo monitor.in
	: >monitor.out
	machine "$@" -monitor pipe:monitor 3>&- &
}

# await_console PATTERN: the pattern may span lines. Fails if that machine stops first.
await_console() {
	until tr -d '\0' 2>/dev/null <console.log | tr '\r\n' '  ' | grep -aqE "$1"; do
		kill -0 $!
		sleep 0.2
	done
}

set_up_layout() {
	local as_root=()
	[ "$EUID" -eq 0 ] || as_root=(fakeroot)
	write_partitions disk.img &&
		"${as_root[@]}" bash -c "$(declare -f write_root); write_root \"\$@\"" - \
			"$2" "$HERE/guest/drive.sh" &&
		echo "$1" >layout && make_kit "$HERE/guest/layouts.sh" layout && machine direct &&
		[ "$(cat out/layout.status)" = 0 ] && rm -r kit kit.img
}

# new_home LAYOUT: puts a fresh disk.img here. Each layout of guest/layouts.sh is made once, and cached.
new_home() {
	local tar made
	tar=$("$TOP/tools/debian-home.sh") || return
	made=${tar%.tar}-$1-$({
		cat "$HERE"/guest/{drive,layouts}.sh
		declare -f write_partitions write_root
	} | cksum | cut -d ' ' -f 1)
	(
		flock 9
		[ ! -d "$made" ] || exit 0
		rm -rf "$made.part" && mkdir "$made.part" && cd "$made.part" || exit
		set_up_layout "$1" "$tar" || {
			echo "can't set up the layout $1; see $made.part" >&2
			exit 1
		}
		mv "$made.part" "$made"
	) 9>"${tar%.tar}-$1.lock" || return
	cp --sparse=always "$made"/{disk.img,vmlinuz,initrd} .
}

# The same with the scenario in systemd's place, which boots in a fraction of the time.
new_quick_home() {
	new_home "$1" && printf 'cd /usr/sbin\nrm init\nsymlink init ../local/bin/drive\n' |
		debugfs -w -f - "disk.img?offset=$((234 << 20))" >/dev/null 2>&1
}

# ended NAME STATUS: the command that the guest kept under that name ended so.
ended() {
	same "$2" "$(cat "out/$1.status")" || {
		cat "out/$1" "out/$1.err" >&2
		return 1
	}
}

# refused NAME TEXT
refused() {
	ended "$1" 2 && holds "$(cat "out/$1.err")" "$2"
}

# came_home BOOT [ENTRY]: that boot of home was of the user's own default.
came_home() {
	holds "$(cat "out/cmdline-$1")" "home=${2:-mine}"
}

# left_clean NAME: that morning's uninstall left all as it was before.
left_clean() {
	ended "$1-uninstall" 0 && [ -s out/before ] && diff out/before "out/$1-after"
}

# While the sweep was armed, all that differed was bootvet's own.
loader_untouched() {
	same '' "$(diff out/before out/during | grep '^[<>]' |
		grep -vE '^> .*(/bootvet|/(Boot0100|BootNext|BootvetCursor)-)')"
}

# kit_for SCENARIO FILE...: with bootvet and s.ini.
kit_for() {
	add_bootvet_to_kit
	make_kit "$HERE/guest/$1.sh" s.ini "${@:2}"
}

# slot_statuses NAME: in the report or status that the guest kept under that name.
slot_statuses() { statuses "out/$1"; }

state_of() { jq -r .state "out/$1"; }

# write_mixed_sweep KEY=VALUE...: s.ini, whose second variant dies of a triple fault on this CPU.
write_mixed_sweep() {
	write_sweep s.ini preflight=warn menu_wait=0 "$@" <<-EOF
		[variant good]
		kernel = generic/bzImage
		[variant dead]
		kernel = v3/bzImage
	EOF
}

# The sectors of the store in out/ledger, as "FIRST COUNT" lines.
store_sectors() {
	sed -n 's/^place .*sectors=//p' out/ledger | tr ',:' '\n '
}

# changed_outside BEFORE AFTER: the sectors that differ, but for the store's and the cursor's.
changed_outside() {
	local cursor
	cursor=$(grep -abom 1 '^bootvet_stopped=0$' "$1" | cut -d : -f 1)
	{
		store_sectors
		echo "$((cursor / 512)) 1"
		echo
		cmp -l "$1" "$2" || true
	} | awk '
		!NF { listed = 1; next }
		!listed { for (i = 0; i < $2; i++) ours[$1 + i] = 1; next }
		{ sector = int(($1 - 1) / 512); if (!ours[sector]++) print sector }'
}
