# shellcheck shell=bash
# Small kernels, modules and packages for the scanner's tests: `load ../scan`.

KERNEL_CFLAGS=(-c -ffreestanding -fno-pic -mcmodel=kernel -mno-red-zone -mno-sse -mno-mmx -mno-sse2
	-mno-avx -fno-asynchronous-unwind-tables)

# compile COMPILER OBJECT FLAG...: ordinary code, built as the kernel builds it.
compile() {
	"$1" "${KERNEL_CFLAGS[@]}" "${@:3}" -o "$2" "$TOP/tests/scan/ordinary.c"
}

# assemble OBJECT <SOURCE: in the source, "fn NAME" starts a function, far from any other.
assemble() {
	{
		cat <<-'EOF'
			.macro fn name
			.balign 4096, 0xcc
			.globl \name
			.type \name, @function
			\name:
			.endm
		EOF
		cat
	} | as --64 -o "$1"
}

# link_kernel VMLINUX OBJECT...
link_kernel() {
	ld -o "$1" -e 0 -Ttext=0xffffffff81000000 -z noexecstack --unresolved-symbols=ignore-all "${@:2}"
}

# scanned FILTER ARGUMENT...: that part of scan's JSON, with the words of a list between spaces.
scanned() {
	bootvet scan --json "${@:2}" |
		jq -rn "input | $1"' | if type == "array" then join(" ") else . end' || echo "no result"
}

# escapes WIDTH NUMBER: a little-endian number, as printf's %b takes it.
escapes() {
	local i
	for ((i = 0; i < $1; i++)); do
		printf '\\x%02x' $((($2 >> 8 * i) & 255))
	done
}

# poke FILE OFFSET BYTES
poke() {
	printf '%b' "$3" | dd of="$1" bs=1 seek=$(($2)) conv=notrunc status=none
}

# wrap BZIMAGE PAYLOAD: a setup header, then the payload, then no CRC.
wrap() {
	local size
	size=$(stat -c %s "$2")
	head -c 1024 /dev/zero | cat - "$2" >"$1"
	truncate -s $((1024 + (size / 16 + 2) * 16)) "$1"
	poke "$1" 0x1f1 "\\x01\\0\\0$(escapes 4 $((size / 16 + 2)))"
	poke "$1" 0x1fe "\\x55\\xaa\\0\\0HdrS\\x0f\\x02"
	poke "$1" 0x20e '\x00\x01'
	poke "$1" 0x300 '6.12.0-test (a@b) #1'
	poke "$1" 0x236 '\x01'
	poke "$1" 0x24c "$(escapes 4 "$size")"
}

# bzimage BZIMAGE VMLINUX COMPRESSOR...: as Kbuild packs it, with the size after all but gzip.
bzimage() {
	"${@:3}" <"$2" >"$1.payload"
	[ "$3" = gzip ] || printf '%b' "$(escapes 4 "$(stat -c %s "$2")")" >>"$1.payload"
	wrap "$1" "$1.payload"
}

# uki FILE BZIMAGE
uki() { unify "$EFI_STUB" "$1" .linux="$2"; }

# deb FILE FOLDER [DPKG-DEB OPTION...]
deb() {
	install -d -m 755 "$2/DEBIAN"
	printf '%s\n' 'Package: linux-image-test' 'Version: 1' 'Architecture: amd64' \
		'Maintainer: bootvet' 'Description: test' >"$2/DEBIAN/control"
	dpkg-deb "${@:3}" -b "$2" "$1" >/dev/null
}

# bare_code VMLINUX FILE: its code, with no symbols, kallsyms, config or tables.
bare_code() {
	objcopy -S -j .text -j .init.text -j .exit.text -j .altinstr_replacement "$1" "$2" 2>/dev/null
}

# kallsyms ALIGNMENT OFFSET BASE: 300 functions and their tables, where each token is one letter.
kallsyms() {
	echo "base: .rept 299; ret; .endr; popcnt %rdi, %rax; ret
		.section .rodata; .balign 8; .long 300; .balign $1
		.rept 299; .byte 2; .ascii \"tf\"; .endr; .byte 5; .ascii \"Tlast\"
		.balign $1; .long 0, 256 * 3; .balign $1
		.byte 1, 0; i = 1; .rept 255; .byte i, 0; i = i + 1; .endr; .balign $1
		i = 0; .rept 256; .short 2 * i; i = i + 1; .endr
		i = 0; .rept 300; .long $2; i = i + 1; .endr; .balign $1; $3"
}

# deb_part FILE FOLDER NAME VERSION [DEPENDS]
deb_part() {
	install -d -m 755 "$2/DEBIAN"
	printf '%s\n' "Package: $3" "Version: $4" 'Architecture: amd64' 'Maintainer: bootvet' \
		${5:+"Depends: $5"} 'Description: test' >"$2/DEBIAN/control"
	dpkg-deb -Zzstd -z1 -b "$2" "$1" >/dev/null
}

big_endian() {
	local number
	for number; do
		printf '%b' "$(printf '%08x' "$number" | sed 's/../\\x&/g')"
	done
}

# rpm_header TAG=TEXTS...: each row is a list of texts, with spaces between.
rpm_header() {
	local row texts size=0 all=()
	for row; do
		read -ra texts <<<"${row#*=}"
		all+=("${texts[@]}")
	done
	big_endian 0x8eade801 0 $# "$(printf '%s\0' "${all[@]}" | wc -c)"
	for row; do
		read -ra texts <<<"${row#*=}"
		big_endian "${row%%=*}" $((${#texts[@]} > 1 ? 8 : 6)) "$size" ${#texts[@]}
		size=$((size + $(printf '%s\0' "${texts[@]}" | wc -c)))
	done
	printf '%s\0' "${all[@]}"
}

# rpm_part FILE FOLDER NAME VERSION [REQUIREMENT...]
rpm_part() {
	mkdir -p "$2"
	{
		big_endian 0xedabeedb 0x03000000
		head -c 88 /dev/zero
		rpm_header 269=abc
		head -c 4 /dev/zero
		rpm_header "1000=$3" "1001=$4" 1002=1.fc44 1022=x86_64 "1049=/bin/sh ${*:5}"
		(cd "$2" && find . | sort | cpio -o -H newc --quiet) | zstd -1
	} >"$1"
}
