#!/usr/bin/env bash
# usage: debian-home.sh
#
# Makes a small Debian 12 system with mmdebstrap, unless the cache has it, and prints the path of
# its tar file. Its loaders are unpacked and not set up: only a virtual machine ever does that.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

packages=systemd-sysv,udev,kmod,initramfs-tools,zstd,linux-image-cloud-amd64
packages+=,grub2-common,grub-pc-bin,grub-efi-amd64-bin,systemd-boot,btrfs-progs,mount
packages+=,shim-signed,grub-efi-amd64-signed,xfsprogs
out=$cache/homes/root-$(sha256sum <<<"$packages" | cut -c1-12).tar

lock debian-home
if [ ! -f "$out" ]; then
	say "Making a Debian system for the tests (a few minutes, once; log: $out.log)"
	mkdir -p "$cache/homes"
	# shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1
	bootstrap mmdebstrap --variant=essential --format=tar --include="$packages" --aptopt="$(apt_settings)" \
		--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
		--dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt=force-unsafe-io \
		--setup-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
		--setup-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/small"' \
		--setup-hook='echo COMPRESSLEVEL=1 >>"$1/etc/initramfs-tools/conf.d/small"' \
		--setup-hook='printf "virtio_pci\nvirtio_blk\next4\n" >"$1/etc/initramfs-tools/modules"' \
		bookworm "$out.part" "$(debian_mirror)" >"$out.log" 2>&1 || die "mmdebstrap failed; see $out.log"
	mv "$out.part" "$out"
fi
echo "$out"
