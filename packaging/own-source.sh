#!/usr/bin/env bash
# usage: own-source.sh
#
# Prints bootvet's source as a compressed tar archive, with or without git.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/../tools/common.sh"

steady_tar -C "$top" --transform='s|^|bootvet/|S' .ci .clang-format .clang-tidy CHANGELOG.md LICENSE \
	Makefile README.md cli configs docs host init initramfs lib packaging probes qemu tests tools walkers
