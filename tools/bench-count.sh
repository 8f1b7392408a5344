#!/usr/bin/env bash
# usage: bench-count.sh BUILD_FOLDER
#
# Times a counted slot beside a timed one, a sweep of two tiny kernels, and the gate on two of
# Debian's. Then shows how far identical kernels differ while every core is busy.
set -euo pipefail
export LC_ALL=C
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tools/compare.bash
. "$top/tools/compare.bash"

[ $# -eq 1 ] || die "usage: bench-count.sh BUILD_FOLDER"
PATH=$(realpath "$1"):$PATH
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
cd "$scratch"
RUNS=${RUNS:-3}

generic=$("$top/tools/test-kernel.sh" generic)/bzImage
v3=$("$top/tools/test-kernel.sh" v3 KCFLAGS=-march=x86-64-v3)/bzImage
debian=$("$top/tools/debian-kernel.sh" 6.12 cloud-amd64)/kernel.deb
newest=$("$top/tools/debian-kernel.sh" newest cloud-amd64)/kernel.deb

# sweep FILE KEY KERNEL...
sweep() {
	local number=0 kernel
	printf '[sweep]\nloads = syscall stat open signal fork exec mmap page-fault pipe futex\n%s\n' "$2"
	for kernel in "${@:3}"; do
		printf '[variant k%d]\nkernel = %s\n' $((number++)) "$kernel"
	done
} >"$1"

measure() { bootvet run "$1" -o out --force --accel tcg --measure "$2" --json >report.json 2>log; }

before_timed() { sweep one.ini 'boots = 1' "$generic"; }
run_timed() { measure one.ini time; }
before_counted() { :; }
run_counted() { measure one.ini count; }
# The same slot with no plugin. QEMU's stand-in drops it, and the run then lacks its counts.
before_bare() {
	mkdir -p bare
	cat >bare/qemu-system-x86_64 <<-END
		#!/bin/bash
		for word; do [[ \$word = -plugin || \$word = *count.so* ]] || words+=("\$word"); done
		exec $(command -v qemu-system-x86_64) "\${words[@]}"
	END
	chmod +x bare/*
}
run_bare() { ! PATH=$PWD/bare:$PATH measure one.ini count && grep -q "can't read the counts" log; }
before_tiny() { sweep two.ini '' "$generic" "$v3"; }
run_tiny() { measure two.ini count; }
before_gate() { :; }
run_gate() { bootvet gate "$debian" "$newest" --cpu x86-64-v2 --fail-on-regression 100 &>log; }

echo "One slot of the tiny kernel with ten loads, and the defaults of each measure"
compare timed counted bare
echo "Verdicts on two tiny kernels and ten loads"
compare tiny
echo "The gate, from Debian's 6.12 to its newest kernel"
RUNS=1 compare gate

for ((core = 0; core < $(nproc); core++)); do
	sha256sum /dev/zero &
done
for kernel in "$generic" "$debian" "$newest"; do
	echo "Two variants of $(basename "$(dirname "$kernel")"): between their means, and over all boots"
	sweep same.ini '' "$kernel" "$kernel"
	measure same.ini count
	jq -r '.metrics[] | [.name, (.variants[1].mean / .variants[0].mean - 1 | fabs * 100),
		([.variants[].values[]] | (max / min - 1) * 100)] | @tsv' report.json |
		awk '{ printf "  %-16s %.4f%% %.4f%%\n", $1, $2, $3 }'
done
