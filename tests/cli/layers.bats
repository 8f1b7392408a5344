#!/usr/bin/env bats
# The lint's check of includes and of the names in headers.

load ../common

# refused FILE HEADER MESSAGE
refused() {
	rm -rf "$BATS_TEST_TMPDIR/tree"
	install -D /dev/stdin "$BATS_TEST_TMPDIR/tree/$1" <<<"#include \"$2\""
	run -1 "$TOP/tools/layers.sh" "$BATS_TEST_TMPDIR/tree"
	holds "$output" "$1:1: $3"
}

@test "an include against the layers, or past a public header, is refused" {
	refused host/base/a.c host/sweep/sweep.h 'host/base may not include'
	refused host/build/a.c host/results/results.h 'host/build may not include'
	refused host/build/a.def cli/command.h 'host/build may not include'
	refused lib/a.c probes/probe.h 'lib may not include'
	refused host/medium/a.c cli/command.h 'host/medium may not include'
	refused cli/a.c host/sweep/private.h 'host/sweep/private.h is private'
	refused host/new/a.c lib/io.h 'host/new is in no layer'
}

@test "two headers may not define one struct, though a source file may have its own" {
	cd "$BATS_TEST_TMPDIR"
	mkdir lib cli
	printf 'struct table {\n\tint rows;\n};\n' | tee lib/a.h >cli/b.c
	"$TOP/tools/layers.sh" .
	mv cli/b.c cli/b.h
	run -1 "$TOP/tools/layers.sh" .
	holds "$output" 'lib/a.h:1: cli/b.h defines struct table too'
}
