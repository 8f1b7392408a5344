# shellcheck shell=bash
# shellcheck source=tests/scan.bash
. "$TOP/tests/scan.bash"

seeds=$PWD
cd "${scratch:?}" || exit

# small NAME LINKER_OPTION... <SOURCE: a kernel with no padding to pages.
small() {
	as --64 -o code.o
	link_kernel "$seeds/$1" -N --no-warn-rwx-segments code.o "${@:2}"
}

# f NAME INSTRUCTIONS
f() { echo ".balign 16, 0xcc; .globl $1; .type $1, @function; $1: $2; ret; .size $1, . - $1"; }

code() {
	f start 'endbr64; push %rbp; cpuid; fxsave (%rdi); call count; jne start'
	f count 'popcnt %rdi, %rax; shlx %rax, %rbx, %rcx; shl %cl, %rax'
	f HUF_decode 'shrx %rax, %rbx, %rcx; lzcnt %eax, %eax'
	f sha 'vpaddd %ymm0, %ymm1, %ymm2; aesenc %xmm1, %xmm0; mulx %rax, %rbx, %rcx'
	f copy 'movups (%rsi), %xmm0; vmovups %zmm0, (%rdi)'
	f apx '.byte 0xd5, 0x18, 0x89, 0xf8, 0x62, 0xf4, 0xfc, 0x18, 0x01, 0xf7'
	f swap '1: jmp 2f; movbe (%rdi), %rax; 2: nop'
	echo '.section .altinstructions, "a"; .long 1b - ., 1b - .; .short 4 * 32 + 22, 0; .byte 2, 0
		.section .altinstr_replacement, "ax"; popcnt %rdi, %rax'
}

printf '%s\n' '# Linux/x86 6.12.0 Kernel Configuration' CONFIG_{X86_64,SMP,KERNEL_GZIP,IKCONFIG}=y \
	'CONFIG_CC_VERSION_TEXT="gcc 12"' 'CONFIG_LOCALVERSION="-test"' '# CONFIG_MZEN is not set' \
	CONFIG_MHASWELL=y CONFIG_X86_64_VERSION=2 >config
gzip -kn config
banner='.section .rodata; .asciz "Linux version 6.12.0-test (a@b) (gcc 12) #1 SMP today"'

{ code && echo "$banner"; } | small vmlinux
code | small stripped -s
{
	code
	echo '.section .orc_unwind_ip, "a"; .long start - ., swap - .
		.section .orc_unwind, "a"; .short 8, 0, 5, 0, 0, 0'
	echo "$banner"'; .ascii "IKCFG_ST"; .incbin "config.gz"'
} | small orc-and-config -s
kallsyms 8 i '.quad base' | small kallsyms -s
kallsyms 4 'base + i - .' '' | small kallsyms-relative -s
for i in 1 2 3 4 5; do f "copy$i" 'movups (%rsi), %xmm0; movups %xmm0, (%rdi)'; done | small leak
{
	f init 'testb %al, boot_cpu_data+66(%rip); call kernel_fpu_begin_mask'
	code
} | as --64 -o "$seeds/module"
{ cat "$seeds/vmlinux" && printf '<next>' && cat config; } >"$seeds/with-config"
zstd -q --no-check <"$seeds/module" >"$seeds/module.zst"

# Without a checksum where the format allows it, so that a change gets through.
for row in 'gzip -n' bzip2 'lzma -0' 'xz -0 --check=none --x86 --lzma2=dict=4k' 'lz4 -l' \
	'zstd --no-check'; do
	read -ra words <<<"$row"
	bzimage image "$seeds/vmlinux" "${words[@]}"
	cp image "$seeds/${words[0]}"
done
{ cat "$seeds/gzip" && printf '<next>' && cat config.gz; } >"$seeds/with-packed-config"

# A PE file with one section, whose header is at 0x58 and whose data is at 0x80.
size=$(escapes 4 "$(stat -c %s "$seeds/lz4")")
head -c 128 /dev/zero | cat - "$seeds/lz4" >"$seeds/uki"
poke "$seeds/uki" 0 MZ
poke "$seeds/uki" 0x3c '\x40\0\0\0PE\0\0\x64\x86\x01'
poke "$seeds/uki" 0x58 ".linux\\0\\0$size\\0\\0\\0\\0$size\\x80"

install -D "$seeds/lz4" root/boot/vmlinuz-6.12.0-test
install -D config root/boot/config-6.12.0-test
install -D "$seeds/module" root/lib/a.ko
deb "$seeds/deb" root -Znone
deb "$seeds/deb-zstd" root -Zzstd
deb_part "$seeds/deb-part" root linux-image-6.12.0-test 1 'kmod, linux-modules-6.12.0-test (= 1)'
rm -r root/DEBIAN
rpm_part "$seeds/rpm" root kernel-core 6.12.0 kernel-modules-core-uname-r
tar -C root -b 1 -cf "$seeds/tar" .
touch root/.PKGINFO
tar -C root -c .PKGINFO boot lib | zstd -q --no-check >"$seeds/pkg"
