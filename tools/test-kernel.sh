#!/usr/bin/env bash
# usage: test-kernel.sh NAME [MAKE_ARGUMENT...]
#
# Builds the tiny test kernel with those make arguments (KCFLAGS=-march=x86-64-v3, LLVM=1), unless
# the cache has it, and prints its folder: bzImage, vmlinux, config and lib/modules/RELEASE.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

[ $# -ge 1 ] || die "usage: test-kernel.sh NAME [MAKE_ARGUMENT...]"
name=$1
shift
tarball=${LINUX_TARBALL:-$("$top/tools/debian-linux.sh" 6.12)/linux.tar.xz}
fragment=${FRAGMENT:-$top/configs/test-kernels/tiny.config}
[ -f "$tarball" ] || die "$tarball is missing; check LINUX_TARBALL"

digest() {
	sha256sum | cut -c1-12
}

source_key=$(stat -Lc '%s %Y' "$tarball" | digest)
tree=$cache/linux/$source_key
out=$cache/kernels/$name-$({ echo "$source_key $*" && grep '^CONFIG_' "$fragment"; } | digest)

unpack() (
	lock "linux-$source_key"
	[ ! -d "$tree" ] || exit 0
	say "Unpacking $tarball"
	rm -rf "$tree.part"
	mkdir -p "$tree.part"
	tar -xf "$tarball" -C "$tree.part" --strip-components=1
	mv "$tree.part" "$tree"
)

kernel_make() {
	env -u MAKEFLAGS -u CFLAGS -u LDFLAGS make -C "$tree" O="$out.build" \
		-j"${JOBS:-$(nproc)}" "$@" >>"$out.log" 2>&1 || die "the build failed; see $out.log"
}

lock "kernel-$name"
if [ ! -d "$out" ]; then
	unpack
	say "Building the test kernel \"$name\" (a few minutes, once; log: $out.log)"
	rm -rf "$out.part" "$out.log"
	mkdir -p "$out.build" "$out.part"
	kernel_make "$@" tinyconfig
	(cd "$out.build" && "$tree/scripts/kconfig/merge_config.sh" -m .config "$fragment" >>"$out.log")
	kernel_make "$@" olddefconfig
	if dropped=$(grep '^CONFIG_.*=[^n]' "$fragment" | grep -vxFf "$out.build/.config"); then
		die "Kconfig dropped these lines of $fragment: $dropped"
	fi
	kernel_make "$@" bzImage modules
	kernel_make "$@" INSTALL_MOD_PATH="$out.part" modules_install
	rm -f "$out.part"/lib/modules/*/build
	cp "$out.build/arch/x86/boot/bzImage" "$out.build/vmlinux" "$out.part"
	cp "$out.build/.config" "$out.part/config"
	mv "$out.part" "$out"
	rm -rf "$out.build"
fi
echo "$out"
