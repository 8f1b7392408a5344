# shellcheck shell=bash
# What every bats file needs: `load ../common`.

bats_require_minimum_version 1.5.0

TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=$(realpath "${BUILD:-$TOP/build}")
DATA=${BOOTVET_DATA:-$TOP/../shared/data}
PATH=$BUILD:$PATH:/usr/sbin:/sbin
export TOP BUILD DATA

# The folders of the cached kernels: see the scripts for what they hold.
generic_kernel() { "$TOP/tools/test-kernel.sh" generic; }
v3_kernel() { "$TOP/tools/test-kernel.sh" v3 KCFLAGS=-march=x86-64-v3; }
debian_kernel() { "$TOP/tools/debian-kernel.sh" "$@"; }
debian_linux() { "$TOP/tools/debian-linux.sh" "$@"; }
linux_tarball() { echo "${LINUX_TARBALL:-$(debian_linux 6.12)/linux.tar.xz}"; }

# ovmf CODE|VARS [FLAVOUR]: that file of QEMU's UEFI firmware, where Debian, Fedora or Arch has it.
ovmf() {
	local file
	for file in /usr/share/{OVMF/OVMF_"$1"_4M,edk2/ovmf/OVMF_"$1"}"${2:+.$2}".fd \
		/usr/share/edk2/x64/OVMF_"$1${2:+.$2}".4m.fd; do
		[ ! -f "$file" ] || break
	done
	echo "$file"
}

# need SIGN...: skips where the distribution has no package for it (tools/packages.list).
need() {
	local sign
	for sign; do
		"$TOP/tools/packages.sh" carries "$sign" || skip "this distribution has no $sign"
	done
}

export EFI_STUB=/usr/lib/systemd/boot/efi/linuxx64.efi.stub

# unify STUB FILE SECTION=FILE...: a unified kernel image. All sections but the last have 16 MiB.
unify() {
	local section options=() address
	address=$((16#$(objdump -p "$1" | awk '$1 == "ImageBase" { print $2 }')))
	for section in "${@:3}"; do
		options+=(--add-section "$section" --change-section-vma "${section%%=*}=$((address += 1 << 24))")
	done
	objcopy "${options[@]}" "$1" "$2"
}

# new_repository FOLDER: without the maintenance that git starts after a commit, which would go on
# changing the folder in the background.
new_repository() {
	git -C "$1" init -q -b main
	git -C "$1" config maintenance.auto false
}

need_data() {
	[ -d "$DATA" ] || skip "the data from real machines is absent; set BOOTVET_DATA"
}

# statuses [REPORT]: of every slot in a JSON report, on one line.
statuses() { jq -r '[.slots[].status] | join(" ")' "${1:--}"; }

# same EXPECTED ACTUAL
same() {
	[ "$1" = "$2" ] || {
		printf 'expected: %s\n     got: %s\n' "$1" "$2" >&2
		return 1
	}
}

# holds TEXT PART
holds() {
	[[ $1 == *"$2"* ]] || {
		printf 'expected to find: %s\nin: %s\n' "$2" "$1" >&2
		return 1
	}
}
