# shellcheck shell=bash
# Changes to home's ESP and to its firmware, made while the machine is off. Needs home.bash.

nvram() { python3 -B "$HERE/nvram.py" vars.fd "$@"; }

# Firmware with full variables rewrites them all at each boot, which is slow to emulate.
choose_small_flash() {
	[ -f /usr/share/OVMF/OVMF_VARS.fd ] || return 0
	export FIRMWARE=/usr/share/OVMF/OVMF_CODE.fd
	cp /usr/share/OVMF/OVMF_VARS.fd vars.fd
}

# on_esp MTOOL ARGUMENT...
on_esp() { "$1" -i disk.img@@2M "${@:2}"; }

# add_entry NUMBER DESCRIPTION PATH: first in the firmware's order.
add_entry() {
	[ -f vars.fd ] || cp "$(ovmf VARS)" vars.fd
	nvram entry "$1" "$2" "$(sfdisk --part-uuid disk.img 2)" "$3"
}

# make_key NAME [EXTENSION]: NAME.key, and its certificate as NAME.pem and NAME.der.
make_key() {
	openssl req -x509 -newkey rsa:2048 -nodes -subj "/CN=$1" -keyout "$1.key" -out "$1.pem" \
		${2:+-addext "$2"} 2>/dev/null
	openssl x509 -in "$1.pem" -outform der -out "$1.der"
}

# unpack_package NAME [SUITE]: Debian 12's or that suite's, into a folder of that name.
unpack_package() {
	(
		# shellcheck source=tools/common.sh
		. "$TOP/tools/common.sh"
		private_apt_update "${2:-bookworm}"
		private_apt "${2:-bookworm}" apt-get -qq download "$1"
	) && dpkg-deb -x "$1"_*.deb "$1"
}

HOME_OPTIONS='root=LABEL=root ro quiet console=ttyS0 home=mine'

# A home with its kernel and initrd on the ESP, and no loader yet.
new_bare_home() {
	new_quick_home systemd-boot
	on_esp mdeltree ::/loader ::/EFI/systemd ::/EFI/BOOT
}

# make_uki FILE
make_uki() {
	printf %s "$HOME_OPTIONS" >cmdline
	unify "systemd-boot-efi$EFI_STUB" "$1" .cmdline=cmdline .linux=vmlinuz .initrd=initrd
}

# new_uki_home [KEY]: signed with that key, which is then the firmware's only one.
new_uki_home() {
	new_bare_home
	on_esp mdel ::/vmlinuz ::/initrd
	unpack_package systemd-boot-efi
	make_uki home.efi
	[ $# -eq 0 ] || sbsign --key "$1.key" --cert "$1.pem" --output home.efi home.efi
	on_esp mcopy home.efi ::/EFI/Linux/
	add_entry 0020 mine '\EFI\Linux\home.efi'
	[ $# -eq 0 ] || nvram own-keys "$1.der"
}

# came_round [NAME]: the morning after a sweep of write_mixed_sweep.
came_round() {
	same finished "$(state_of "${1:-first}-status")"
	same 'ok no-boot ok' "$(slot_statuses "${1:-first}-report")"
	left_clean "${1:-first}"
}
