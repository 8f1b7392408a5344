#!/usr/bin/env bash
# usage: debian-linux.sh SERIES        such as 6.12, or "newest" for what Debian unstable has
#
# Fetches Debian's source of that Linux, unless the cache has it, and prints its folder:
# linux.tar.xz, and config.xz, the config of the flavour amd64. Nothing is installed.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

[ $# -eq 1 ] || die "usage: debian-linux.sh SERIES"
out=$cache/sources/linux-$1

lock "source-linux-$1"
if [ ! -d "$out" ]; then
	read -ra suites < <(kernel_suites "$1")
	found=$(find_kernel_package "linux-source-$(series_pattern "$1")" "${suites[@]}")
	suite=${found% *} series=${found##*-}
	say "Fetching the source of Linux $series"
	rm -rf "$out.part"
	mkdir -p "$out.part"
	cd "$out.part"
	private_apt "$suite" apt-get -qq download linux-{source,config}-"$series" >&2 ||
		die "can't fetch linux-source-$series"
	for package in *.deb; do
		dpkg-deb -x "$package" .
	done
	mv "usr/src/linux-source-$series.tar.xz" linux.tar.xz
	mv "usr/src/linux-config-$series/config.amd64_none_amd64.xz" config.xz
	rm -rf usr ./*.deb
	mv "$out.part" "$out"
fi
echo "$out"
