#!/usr/bin/env bash
# usage: debian-root.sh PACKAGE...
#
# Unpacks those packages, a shell and all that they depend on, unless the cache has them, and
# prints the folder. It needs no root rights, since no package's own scripts are run. They come from
# this system's sources if those have them all, and else from Debian 13.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

[ $# -gt 0 ] || die "usage: debian-root.sh PACKAGE..."
command -v apt-get >/dev/null ||
	die "this system has no apt-get; install apt, dpkg, debootstrap and Debian's keyring, or bring the" \
		"program with \"programs\" or \"root\" instead"
mapfile -t packages < <(printf '%s\n' dash "$@" | LC_ALL=C sort -u)
name=$(echo "${packages[*]}" | sha256sum | cut -c 1-16)
out=$cache/roots/$name

# fetch SUITE: our list of installed packages is empty, so apt fetches every dependency.
fetch() {
	private_apt_update "$1"
	rm -f "$out.part"/debs/*.deb
	private_apt "$1" apt-get -qq --download-only --no-install-recommends -o Debug::NoLocking=true \
		-o "Dir::Cache::archives=$out.part/debs" -o APT::Cmd::Pattern-Only=true install "${packages[@]}"
}

# The modes of the folder become those of a payload.
umask 022
lock "root-$name"
if [ ! -d "$out" ]; then
	rm -rf "$out.part"
	trap 'rm -rf "$out.part"' EXIT
	mkdir -p "$out.part/debs/partial" "$out.part/root"
	fetch system >/dev/null 2>&1 || fetch trixie >&2 ||
		die "can't fetch $*; check the names, and $cache/apt/*/update.log"
	for folder in bin sbin lib lib64; do
		mkdir -p "$out.part/root/usr/$folder"
		ln -s "usr/$folder" "$out.part/root/$folder"
	done
	for deb in "$out.part"/debs/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x -p -C "$out.part/root" --keep-directory-symlink --no-same-owner \
				--exclude=./usr/share/{doc,info,locale,man}/'*'
		dpkg-deb --show "$deb" >>"$out.part/root/packages.txt"
	done
	mv "$out.part/root" "$out"
fi
echo "$out"
