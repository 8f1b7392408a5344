#!/usr/bin/env bash
# usage: build-libkmod.sh SOURCE ARCHIVE COMPILER [FLAG...]
#
# Compiles libkmod into a static archive, which kmod's own build refuses to do. It gets no
# decompressor and no logging: modules are unpacked when the image is made.
set -euo pipefail

source=$1
archive=$2
shift 2

# What kmod's own configuration would find under musl, for its releases from 30 on.
defines=(
	-D_GNU_SOURCE -DNDEBUG '-DSYSCONFDIR="/etc"' '-DDISTCONFDIR="/lib"' '-DKMOD_FEATURES=""'
	'-DMODULE_DIRECTORY="/lib/modules"' -DANOTHER_BRICK_IN_THE -DHAVE_SECURE_GETENV
	-DHAVE_STRUCT_STAT_ST_MTIM -DHAVE_STATIC_ASSERT -DHAVE_NORETURN -DHAVE_LINUX_MODULE_H
	-DHAVE_DECL_STRNDUPA=1 -DHAVE_DECL_BE32TOH=1
	-DHAVE___BUILTIN_U{ADD,MUL}{,L,LL}_OVERFLOW=1
)
# Release 34 tests the values of these, and earlier ones whether they are defined.
if grep -q 'ENABLE_LOGGING ==' "$source/libkmod/libkmod-internal.h"; then
	defines+=(-DENABLE_{LOGGING,DEBUG,ELFDBG}'=0')
fi
# musl 1.2.5 no longer declares basename() in string.h, and releases before 33 rely on that.
grep -qs HAVE_DECL_BASENAME "$source/shared/missing.h" || defines+=(-include libgen.h)
if printf '#include <string.h>\nvoid *p = basename;' | "$@" -D_GNU_SOURCE -fsyntax-only -xc - 2>/dev/null; then
	defines+=(-DHAVE_DECL_BASENAME=1)
else
	defines+=(-DHAVE_DECL_BASENAME=0)
fi

for file in "$source"/libkmod/*.c "$source"/shared/*.c; do
	[[ $file != */libkmod-file-*.c ]] || continue
	"$@" -std=gnu11 -Os -w "${defines[@]}" -I"$source" -I"$source/libkmod" -c -o "${file%.c}.o" "$file"
done
rm -f "$archive"
ar rcsD "$archive" "$source"/libkmod/*.o "$source"/shared/*.o
