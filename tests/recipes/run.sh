#!/usr/bin/env bash
# usage: run.sh [RECIPE...]
#
# Runs the recipes, or all, once in one sweep on Debian's kernel. Each must give a speed above 0.
# CPUS is the guest's number of CPUs.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/../../tools/common.sh"

build=${BUILD:-$top/build}
out=${OUT:-$build/recipe-sweep}
[ $# -gt 0 ] || mapfile -t recipes < <(basename -s .ini "$top"/configs/loads/*.ini)
recipes+=("$@")

mkdir -p "$out"
# On a busy host, an emulated timer ticks too late for the kernel's check of it. At random addresses,
# QEMU would translate each program again whenever it starts.
{
	printf '%s\n' '[sweep]' 'boots = 1' 'runs = 1' 'timeout = 14400' 'idle.window = 0' \
		"loads = ${recipes[*]}" '[variant debian]' \
		'cmdline = no_timer_check mitigations=off no5lvl norandmaps' \
		"kernel = $("$top/tools/debian-kernel.sh" 6.12 cloud-amd64)/vmlinuz"
	for recipe in "${recipes[@]}"; do
		sed -n "/^\[load $recipe\]/,/^\$/p" "$top/tests/recipes/least.ini"
	done
} >"$out/recipes.ini"

status=0
"$build/bootvet" run "$out/recipes.ini" -o "$out" --force --measure time --cpus "${CPUS:-2}" \
	--memory 4096 || status=$?
[ "$status" -ne 2 ] || exit 2
for recipe in "${recipes[@]}"; do
	if grep -aq " done name=$recipe result=ok " "$out/console.log" &&
		grep -aqE " metric name=$recipe(-[a-z0-9]+)? .* value=[0.]*[1-9]" "$out/console.log"; then
		echo "ok      $recipe"
	else
		echo "FAILED  $recipe"
		status=1
	fi
done
exit "$status"
