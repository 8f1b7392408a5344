#!/usr/bin/env bash
# usage: lava-root.sh
#
# Makes a Debian 12 system that holds LAVA's server, dispatcher and database, unless the cache has
# it, and prints its folder. On a real system those packages would start services. It needs root.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

packages=lava-server,lava-dispatcher,postgresql,qemu-system-x86,iproute2,socat,tftpd-hpa,procps,curl,ipxe-qemu
out=$cache/lava/root-$(sha256sum <<<"$packages" | cut -c1-12)

lock lava-root
if [ ! -d "$out" ]; then
	[ "$(id -u)" -eq 0 ] || die "LAVA's dispatcher runs as root, and so must this"
	say "Making a Debian system with LAVA (a few minutes, once; log: $out.log)"
	mkdir -p "$cache/lava"
	rm -rf --one-file-system "$out.part"
	# In a mount namespace of its own, so that an interrupted run leaves nothing mounted.
	# shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1
	bootstrap unshare --mount mmdebstrap --variant=essential --format=directory --include="$packages" \
		--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
		--dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt=force-unsafe-io \
		--setup-hook='mkdir -p "$1/etc/postgresql-common/createcluster.d"' \
		--setup-hook='echo create_main_cluster=false >"$1/etc/postgresql-common/createcluster.d/none.conf"' \
		bookworm "$out.part" "$(debian_mirror)" >"$out.log" 2>&1 || die "mmdebstrap failed; see $out.log"
	mv "$out.part" "$out"
fi
echo "$out"
