#!/usr/bin/env bash
# usage: install.sh BUILD_FOLDER DESTDIR PREFIX ZSH_FOLDER PART...
#
# Copies what is built. The parts, files or folders below BUILD_FOLDER, go where the command looks
# for them (host/base/base.h). Each file is listed for uninstall.sh.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/../tools/common.sh"

build=$1 destdir=$2 prefix=$3 zsh=$4
doc=$prefix/share/doc/bootvet
sources=$prefix/share/bootvet/sources
umask 022

put() {
	local mode=644
	if cmp -sn 4 "$1" <(printf '\177ELF') || cmp -sn 3 "$1" <(printf '#!/'); then
		mode=755
	fi
	install -D -m $mode "$1" "$destdir$2"
	printf '%s\n' "$2" >>"$destdir$prefix/share/bootvet/installed"
}

mkdir -p "$destdir$prefix/share/bootvet"
put "$build/bootvet" "$prefix/bin/bootvet"
while IFS= read -r part; do
	put "$build/$part" "$prefix/lib/bootvet/$part"
done < <(cd "$build" && find -L "${@:5}" -type f)

for page in "$build"/man/*.[1-9]; do
	put "$page" "$prefix/share/man/man${page##*.}/${page##*/}"
done
for page in "$top"/docs/*; do
	put "$page" "$doc/docs/${page##*/}"
done
put "$top/README.md" "$doc/README.md"
put "$top/CHANGELOG.md" "$doc/CHANGELOG.md"
put "$top/packaging/completion/bootvet.bash" "$prefix/share/bash-completion/completions/bootvet"
put "$top/packaging/completion/bootvet.zsh" "$zsh/_bootvet"

# The static programs hold other people's code: docs/packaging.md.
put "$top/LICENSE" "$doc/licences/bootvet"
put "$build/third-party/busybox/LICENSE" "$doc/licences/busybox"
put "$build/third-party/kmod/libkmod/COPYING" "$doc/licences/libkmod"
for licence in "${MUSL_LICENCE:-}" /usr/share/doc/musl/copyright /usr/share/licenses/musl*/{COPYRIGHT,LICENSE}; do
	[ ! -f "$licence" ] || break
done
if [ -f "$licence" ]; then
	put "$licence" "$doc/licences/musl"
else
	say "musl's licence was not found; set MUSL_LICENCE before you pass this on"
fi
put "$build/third-party/busybox.tar.gz" "$sources/busybox.tar.gz"
put "$build/third-party/kmod.tar.gz" "$sources/kmod.tar.gz"
own=$(mktemp)
trap 'rm -f "$own"' EXIT
"$top/packaging/own-source.sh" >"$own"
put "$own" "$sources/bootvet.tar.gz"
say "Installed $destdir$prefix/bin/bootvet"
