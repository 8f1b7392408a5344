#!/usr/bin/env bash
# usage: debian-kernel.sh SERIES FLAVOUR        for example: debian-kernel.sh 6.12 cloud-amd64
#
# Fetches and unpacks Debian's latest such kernel, unless the cache has one, and prints its folder:
# vmlinuz, lib/modules/RELEASE, and packages/, to whose image package kernel.deb links. Nothing is
# installed. The series "newest" is whatever Debian unstable has.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

[ $# -eq 2 ] || die "usage: debian-kernel.sh SERIES FLAVOUR"
out=$cache/kernels/debian-$1-$2

lock "debian-$1-$2"
if [ ! -d "$out" ]; then
	read -ra suites < <(kernel_suites "$1")
	found=$(find_kernel_package "linux-image-$(series_pattern "$1")\.[0-9]+(-[0-9]+|\+deb[0-9]+)-$2" \
		"${suites[@]}")
	suite=${found% *} release=${found#* linux-image-}
	# In a newer series that package is empty, and depends on these.
	mapfile -t packages < <(private_apt "$suite" apt-cache depends "linux-image-$release" |
		sed -nE 's/.*Depends: (linux-(base|binary|modules)-[0-9].*)/\1/p' | sort -u)
	say "Fetching linux-image-$release"
	rm -rf "$out.part"
	mkdir -p "$out.part/packages"
	(cd "$out.part/packages" &&
		private_apt "$suite" apt-get -qq download "linux-image-$release" "${packages[@]}" >&2) ||
		die "can't fetch linux-image-$release"
	for package in "$out.part"/packages/*.deb; do
		dpkg-deb -x "$package" "$out.part"
	done
	[ -d "$out.part/lib" ] || ln -s usr/lib "$out.part/lib"
	depmod -b "$out.part" "$release"
	(
		cd "$out.part"
		ln -s packages/linux-image-*.deb kernel.deb
		image=boot/vmlinuz-$release
		[ -f "$image" ] || image=lib/modules/$release/vmlinuz
		ln -s "$image" vmlinuz
	)
	mv "$out.part" "$out"
fi
echo "$out"
