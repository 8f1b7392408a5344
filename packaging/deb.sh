#!/usr/bin/env bash
# usage: deb.sh BUILD_FOLDER VERSION
#
# Builds the Debian package from a copy of the source, and prints its path. The maintainer is
# $DEBFULLNAME <$DEBEMAIL>, or else whoever runs this, as git or the system knows them.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/../tools/common.sh"

mkdir -p "$1"
build=$(realpath "$1") version=$2
work=$build/deb
name=${DEBFULLNAME:-$(git config user.name 2>/dev/null || id -un)}
email=${DEBEMAIL:-$(git config user.email 2>/dev/null || echo "$(id -un)@$(uname -n)")}
date=${SOURCE_DATE_EPOCH:-$(git -C "$top" log -1 --format=%ct 2>/dev/null || date +%s)}
[ -z "${SOURCES:-}" ] || SOURCES=$(realpath "$SOURCES")

depends() { "$top/tools/packages.sh" list "$@" | grep -vxE 'gcc|libc6-dev|linux-libc-dev|binutils|diffutils|util-linux' | paste -sd , -; }

rm -rf "$work"
mkdir -p "$work"
"$top/packaging/own-source.sh" | tar -xz -C "$work"
cd "$work/bootvet"
cp -r packaging/debian debian
sed -i -e "s|@BUILD@|$(depends build manual)|" -e "s|@RUN@|$(depends run)|" debian/control
awk -v who="$name <$email>" '/^Maintainer:/ { $0 = "Maintainer: " who } 1' debian/control >debian/signed
mv debian/signed debian/control
printf 'bootvet (%s) unstable; urgency=medium\n\n  * Built from the source of %s.\n\n -- %s <%s>  %s\n' \
	"$version" "$version" "$name" "$email" "$(date -uR -d "@$date")" >debian/changelog
{
	printf '\nbootvet:\n\n' && cat LICENSE
	printf '\nmusl:\n\n' && cat /usr/share/doc/musl/copyright
} >>debian/copyright

say "Building the package (log: $work/log)"
env -u MAKEFLAGS -u MAKELEVEL DEB_BUILD_OPTIONS="noautodbgsym parallel=$(nproc) ${DEB_BUILD_OPTIONS:-}" \
	dpkg-buildpackage --build=binary --no-sign >"$work/log" 2>&1 || die "that failed; see $work/log"
mv "$work/bootvet_${version}_amd64.deb" "$build"
echo "$build/bootvet_${version}_amd64.deb"
