#!/usr/bin/env bash
# usage: fetch-source.sh PACKAGE DESTINATION
#
# Puts the source of kmod or busybox at DESTINATION, and as DESTINATION.tar.gz to be passed on with
# the programs. It is $SOURCES/PACKAGE*, a folder or a tar archive, where the user names SOURCES,
# and else the distribution's source package under apt, or the release that sources.list names.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

[ $# -eq 2 ] || die "usage: fetch-source.sh PACKAGE DESTINATION"
package=$1
destination=$2
tree=

if [ -n "${SOURCES:-}" ]; then
	for candidate in "$SOURCES/$package"*.tar{,.gz,.bz2,.xz} "$SOURCES/$package"*/; do
		[ ! -e "$candidate" ] || tree=$candidate
	done
	[ -n "$tree" ] || die "$SOURCES holds no source of $package (a folder or a tar archive named $package*)"
elif [ "$(packager)" != apt ]; then
	tree=$(release_archive "$package") ||
		die "you may also put the source of $package in a folder, and set SOURCES"
else
	tree=$cache/sources/$package
	lock "source-$package"
	if [ ! -d "$tree" ]; then
		say "Fetching the source of $package"
		private_apt_update system
		rm -rf "$tree.part"
		mkdir -p "$tree.part"
		(cd "$tree.part" && private_apt system apt-get -qq source --download-only "$package" >&2) ||
			die "can't fetch the source of $package; see $cache/apt/system/update.log, or set SOURCES"
		dpkg-source -q --no-check -x "$tree.part"/*.dsc "$tree.part/tree" >/dev/null 2>&1 ||
			die "can't unpack $tree.part/*.dsc"
		mv "$tree.part/tree" "$tree"
		rm -rf "$tree.part"
	fi
fi

rm -rf "$destination"
mkdir -p "$destination"
if [ -d "$tree" ]; then
	cp -a "$tree/." "$destination"
else
	tar -xf "$tree" -C "$destination" --strip-components=1 --no-same-owner
fi
chmod -R u+w "$destination"
steady_tar -C "$(dirname "$destination")" --exclude=.git --exclude=.pc "$(basename "$destination")" \
	>"$destination.tar.gz"
