#!/usr/bin/env bash
# usage: demo.sh BUILD_FOLDER
#
# Fetches the kernels that configs/sweeps/demo.ini names, and sweeps them in BUILD_FOLDER/demo.
# It counts even where there is KVM, so that two boots give verdicts.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

demo=$1/demo
mkdir -p "$demo"
cp "$top/configs/sweeps/demo.ini" "$demo"

fetches=()
while read -r name; do
	(
		folder=$("$top/tools/debian-kernel.sh" "${name%%-*}" "${name#*-}")
		ln -sfn "$folder" "$demo/$name"
	) &
	fetches+=($!)
done < <(sed -n 's|^kernel = \(.*\)/vmlinuz$|\1|p' "$demo/demo.ini")
for fetch in "${fetches[@]}"; do
	wait "$fetch"
done

PATH=$(realpath "$1"):$PATH
show() {
	say $'\n'"$*"
	"$@"
}

show bootvet run "$demo/demo.ini" -o "$demo/out" --measure count --force
show bootvet explain "$demo/out" --variant newest-cloud --metric syscall
