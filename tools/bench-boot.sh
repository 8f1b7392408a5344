#!/usr/bin/env bash
# usage: bench-boot.sh BUILD_FOLDER
#
# Times a slot that runs no load beside the same kernel booting Debian's initramfs and systemd, and
# "smoke" on a dead kernel beside a healthy one. The two take turns, RUNS (5) times.
set -euo pipefail
export LC_ALL=C
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

[ $# -eq 1 ] || die "usage: bench-boot.sh BUILD_FOLDER"
TOP=$top
PATH=$(realpath "$1"):$PATH
# shellcheck source=tests/install/home.bash
. "$top/tests/install/home.bash"
# shellcheck source=tools/compare.bash
. "$top/tools/compare.bash"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

before_slot() { bootvet pack s.ini -o slot.img --force &>pack.log && rm -f console.log; }
run_slot() { DISK=file=slot.img machine bios -no-reboot && grep -aq ' end ' console.log; }
before_systemd() { new_home grub && mkfs_kit; }
run_systemd() { machine bios -no-reboot && grep -q home=mine out/cmdline-1; }

smoke_says() { { bootvet smoke "$1/bzImage" --cpu Nehalem --json 2>/dev/null || true; } | grep -q "\"$2\""; }
before_healthy() { healthy=$("$top/tools/test-kernel.sh" generic); }
run_healthy() { smoke_says "$healthy" booted; }
before_dead() { dead=$("$top/tools/test-kernel.sh" v3 KCFLAGS=-march=x86-64-v3); }
run_dead() { smoke_says "$dead" illegal-instruction; }

mkdir root
tar -xf "$("$top/tools/debian-home.sh")" -C root --wildcards './boot/*' './usr/lib/modules/*'
printf '%s\n' '[sweep]' 'boots = 1' 'loads = none' 'idle.window = 0' '[variant debian]' \
	"kernel = $(echo root/boot/vmlinuz-*)" "modules = $(echo root/usr/lib/modules/*)" >s.ini
echo 'boot_1() { :; }' >idle.sh
make_kit idle.sh

echo "From power-on to power-off or reset, with $(basename root/boot/vmlinuz-*) under GRUB on BIOS"
compare slot systemd
echo "smoke on Nehalem, with the tiny kernel built for x86-64 and for x86-64-v3"
compare healthy dead
