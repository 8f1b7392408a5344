#!/usr/bin/env bash
# usage: native.sh arch|rpm BUILD_FOLDER VERSION [OPTION...]
#
# Fills in the PKGBUILD or the spec file, puts it beside its sources in BUILD_FOLDER/arch or /rpm,
# and builds the package there. The options are for makepkg or rpmbuild.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/../tools/common.sh"

kind=$1 version=$3
work=$(realpath -m "$2/$kind")
case $kind in
arch) recipe=PKGBUILD names=pacman ;;
rpm) recipe=bootvet.spec names=dnf ;;
esac

depends() { BOOTVET_PACKAGER=$names "$top/tools/packages.sh" list "$@" | xargs; }

rm -rf "${work:?}"
mkdir -p "$work"
"$top/packaging/own-source.sh" >"$work/bootvet.tar.gz"
edits=() addresses=() sums=()
while read -r package sum address; do
	file=$(release_archive "$package")
	cp "$file" "$work/${address##*/}"
	edits+=(-e "s|@$package@|$address|") addresses+=("$address") sums+=("$sum")
done < <(grep -v '^#' "$top/tools/sources.list")
sed "${edits[@]}" -e "s|@VERSION@|$version|" -e "s|@BUILD@|$(depends build manual)|" \
	-e "s|@RUN@|$(depends run)|" -e "s|@ADDRESSES@|${addresses[*]}|" -e "s|@SUMS@|${sums[*]}|" \
	-e "s|@OWN_SUM@|$(sha256sum <"$work/bootvet.tar.gz" | cut -c 1-64)|" \
	"$top/packaging/$kind/$recipe" >"$work/$recipe"

cd "$work"
unset MAKEFLAGS MAKELEVEL
case $kind in
arch) MAKEFLAGS=-j$(nproc) makepkg "${@:4}" ;;
rpm) rpmbuild -bb --define "_topdir $work" --define "_sourcedir $work" "${@:4}" "$recipe" ;;
esac
find "$work" -name 'bootvet-*.rpm' -o -name 'bootvet-*.pkg.tar*'
