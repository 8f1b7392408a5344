#!/usr/bin/env bats
# The files that scan takes, and those that it refuses.

load ../common
load ../scan

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	compile gcc atom.o -O2 -march=bonnell
	link_kernel atom.elf atom.o
	bzimage image atom.elf gzip
}

# refused MESSAGE ARGUMENT...: the error also names the last argument, and nothing is on stdout.
refused() {
	local status=0
	bootvet scan "${@:2}" >out 2>error || status=$?
	holds "$(<error)" "$1"
	holds "$(<error)" "${*: -1}"
	same 2 "$status$(<out)"
}

# flip FILE OFFSET
flip() {
	poke "$1" "$2" "$(escapes 1 $(($(od -An -tu1 -j "$2" -N 1 "$1") ^ 0x55)))"
}

@test "a bzImage in each of the kernel's compressions" {
	hash=$(scanned .code_hash atom.elf)
	for row in "gzip gzip" "bzip2 bzip2" "lzma lzma" "xz xz --check=crc32 --x86 --lzma2" \
		"lzo lzop" "lz4 lz4 -l" "zstd zstd"; do
		read -ra words <<<"$row"
		bzimage image atom.elf "${words[@]:1}"
		same "bzImage ${words[0]} 6.12.0-test movbe $hash" \
			"$(scanned '[.format, .compression, .release, .needs[], .code_hash]' image)"
	done
}

@test "a unified kernel image, and a compressed vmlinux" {
	uki linux.efi image
	same "uki movbe" "$(scanned '[.format] + .needs' linux.efi)"
	xz atom.elf
	same "vmlinux movbe" "$(scanned '[.format] + .needs' atom.elf.xz)"
}

# Leaves five modules in the folder, of which one needs more than the kernel.
modules() {
	mkdir -p "$1/kernel" "$1/extra"
	for name in a b c d; do
		cp atom.o "$1/kernel/$name.ko"
	done
	xz "$1/kernel/b.ko"
	zstd -q --rm "$1/kernel/c.ko"
	gzip "$1/kernel/d.ko"
	compile gcc "$1/extra/fast.ko" -O2 -march=silvermont
}

@test "modules in each compression, and the one that needs more" {
	modules lib
	mkdir tree
	compile gcc tree/stray.ko -O2 -march=haswell
	ln -s ../tree lib/build
	same "5 popcnt movbe / movbe / lib/extra/fast.ko popcnt weight1" "$(scanned '[.modules_scanned,
		.needs[], "/", .kernel_needs[], "/", (.modules[] | .path, .needs[], .evidence.symbol)]' \
		image --modules lib)"
	holds "$(bootvet scan image --modules lib)" "  modules   lib/extra/fast.ko needs popcnt"
	same 1 "$(scanned .modules_scanned image --modules lib/extra/fast.ko)"
	same "module movbe" "$(scanned '[.format] + .needs' lib/kernel/c.ko.zst)"
}

@test "a package, with its config and its modules" {
	install -D image root/boot/vmlinuz-6.12.0-test
	echo CONFIG_MATOM=y >root/boot/config-6.12.0-test
	modules root/lib/modules/6.12.0-test
	for compression in xz zstd gzip none; do
		deb linux.deb root "-Z$compression"
		same "deb CONFIG_MATOM 5 popcnt movbe" \
			"$(scanned '[.format, .declared.symbol, .modules_scanned] + .needs' linux.deb)"
	done
	rm root/boot/vmlinuz-*
	deb linux.deb root
	refused "holds no boot/vmlinuz" linux.deb
}

@test "names come from a vmlinux beside the image only if it has the same code" {
	strip -o stripped atom.elf
	bzimage image stripped gzip
	same null "$(scanned .evidence.movbe.symbol image)"
	cp atom.elf vmlinux
	same big_endian1 "$(scanned .evidence.movbe.symbol image)"
	compile gcc other.o -O2 -march=silvermont
	link_kernel vmlinux other.o
	same null "$(scanned .evidence.movbe.symbol image)"
}

@test "what can't be read is unknown, not harmless" {
	wrap odd atom.o
	run -3 bootvet scan odd
	holds "$output" "can't tell what it needs: its payload is in an unknown compression"
	same "null null" "$(scanned '[.level, .code_hash] | map(tostring)' odd)"

	bzimage image atom.elf lzop
	run -3 env PATH=/nowhere "$BUILD/bootvet" scan image
	holds "$output" "install lzop"

	seq 100000 | gzip >noise
	assemble noise.o <<<'.incbin "noise"'
	link_kernel noise.elf noise.o
	run -3 bootvet scan noise.elf
	holds "$output" "much of its code is not x86-64 instructions"
}

@test "truncated files" {
	uki linux.efi image
	install -D image root/boot/vmlinuz-1
	deb linux.deb root
	xz -k atom.o
	zstd -q atom.o
	gzip -k atom.o
	for file in image atom.elf atom.o atom.o.xz atom.o.zst atom.o.gz linux.deb; do
		size=$(stat -c %s "$file")
		for length in $((size / 2)) $((size - 20)); do
			head -c "$length" "$file" >short
			refused truncated short
		done
	done
	head -c $(($(grep -abo HdrS linux.efi | tail -n 1 | cut -d: -f1) + 100)) linux.efi >short
	refused truncated short
	head -c 10 atom.elf >short
	refused truncated short
}

@test "a damaged payload" {
	for compressor in gzip bzip2 xz lzop zstd; do
		bzimage image atom.elf "$compressor"
		flip image 1300
		refused damaged image
	done
}

@test "damage that only the image's own CRC shows" {
	cp "$(generic_kernel)/bzImage" real
	flip real 5000
	run -0 bootvet scan real
	holds "$output" "warning: real was changed after it was built"
	# LZ4's legacy frame has no checksum.
	bzimage image atom.elf lz4 -l
	flip image $(($(stat -c %s image) - 1))
	refused "its CRC is wrong" image
}

@test "other architectures" {
	echo 'int x;' >x.c
	clang --target=aarch64-linux-gnu -c x.c -o arm.ko
	refused "an ELF file for arm64" arm.ko
	clang --target=i386-linux-gnu -c x.c -o old.ko
	refused "a 32-bit x86 ELF file" old.ko
	bzimage old old.ko gzip
	refused "a 32-bit x86 kernel" old
	poke image 0x236 '\0'
	refused "a 32-bit x86 kernel" image
	head -c 4096 /dev/zero >Image
	poke Image 56 ARMd
	gzip -k Image
	refused "a kernel for arm64" Image
	refused "a kernel for arm64" Image.gz
}

@test "files that are no kernel" {
	echo CONFIG_64BIT=y >config
	touch empty
	mkfifo pipe
	refused "a kernel config" config
	refused "is empty" empty
	refused "No such file" absent
	refused "is a folder" "$PWD"
	refused "a device or a pipe" pipe
	refused "a device or a pipe" /dev/zero
	refused "a program or a library" "$BUILD/bootvet"
	refused "no kernel in it" /usr/lib/systemd/boot/efi/systemd-bootx64.efi
}

@test "bad --modules and --config" {
	refused "No such file" image --modules absent
	refused "No such file" image --config absent
	refused "is no kernel config" image --config atom.o
	mkdir lib
	run -0 bootvet scan image --modules lib
	holds "$output" "warning: lib holds no module"
	head -c 1000 atom.o >lib/cut.ko
	run -3 bootvet scan image --modules lib
	holds "$output" "lib/cut.ko is truncated"
}

@test "a module's name can't steer the terminal" {
	mkdir lib
	assemble lib/$'a\e[2J.ko' <<<'fn count; popcnt %rdi, %rax; ret'
	run -0 bootvet scan image --modules lib
	holds "$output" "lib/a?[2J.ko needs popcnt"
	[[ $output != *$'\e'* ]]
}
