#!/usr/bin/env bats
# campaign.py does the work, on a machine whose firmware starts a small kernel as home.

load ../common
load ../boot/sweep
load firmware

HERE=$TOP/tests/install

# add_program FOLDER PROGRAM...: with its libraries.
add_program() {
	cp "${@:2}" "$1"
	ldd "${@:2}" | grep -o '[[:space:]]/[^ ]*' | sort -u | xargs cp -L --parents -t root
}

home_kernel() {
	grep -hv '^CONFIG_VIRTIO_BLK=m' "$TOP"/configs/test-kernels/{tiny,home}.config >home.config
	FRAGMENT=$PWD/home.config "$TOP/tools/test-kernel.sh" home
}

setup_file() {
	local name
	enter "$BATS_FILE_TMPDIR"
	# It starts in half the time of Debian 12's.
	unpack_package ovmf trixie
	mkdir -p root/{bin,boot,dev,proc,run,sys,tmp,var/lib} esp/EFI/BOOT esp/mine
	for name in bash depmod fsck.fat mount rm stty sync umount; do add_program root/bin "$(command -v $name)"; done
	add_program root/bin "$BUILD/bootvet"
	cp "$BUILD"/{init,probes,busybox,walk.efi} root/bin
	install -m 755 "$HERE/guest/tiny-home.sh" root/home.sh
	mkdir root/generic
	cp -r generic/{bzImage,config,lib} root/generic
	write_sweep root/s.ini boots=6 menu_wait=0 watchdog=off loads=syscall <<-EOF
		[variant good]
		kernel = generic/bzImage
		[variant dead]
		from = good
		cmdline = rdinit=/none
		[variant other]
		from = good
		cmdline = nokaslr
	EOF
	cp "$(home_kernel)/bzImage" esp/EFI/BOOT/BOOTX64.EFI
	for name in {1..20}; do head -c $((name * 3001)) /dev/urandom >"esp/mine/file $name"; done
	truncate -s 170M disk.img
	printf '%s\n' 'label: gpt' 'start=1MiB, size=40MiB, type=uefi' 'start=41MiB, size=128MiB' |
		sfdisk -q disk.img
	mkfs.fat -F 32 -s 1 --offset 2048 disk.img $((40 * 1024)) >/dev/null 2>&1
	mcopy -s -i disk.img@@1M esp/* ::
	# The superblock has two sectors. With checksums, Linux refuses it after any cut between them.
	mke2fs -qF -t ext4 -O ^metadata_csum -d root -E offset=$((41 << 20)),lazy_itable_init=0 disk.img 128M
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

# campaign CUTS SEED [FAULT]
campaign() {
	python3 -B "$HERE/campaign.py" disk.img ovmf/usr/share/OVMF/OVMF_{CODE,VARS}_4M.fd "$@"
}

@test "power cuts lose no flushed record, make no loop, and leave the files and variables as before" {
	local jobs=${CUT_JOBS:-2} started=() i
	for ((i = 0; i < jobs; i++)); do
		campaign $(((${CUTS:-20} + jobs - 1) / jobs)) $((${SEED:-1} * 100 + i)) >&3 &
		started+=($!)
	done
	for i in "${started[@]}"; do wait "$i"; done
}

@test "the campaign notices a disk that only pretends to flush" {
	run ! campaign 40 1 ignore-flushes
	holds "$output" AssertionError
}
