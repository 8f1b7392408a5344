# shellcheck shell=bash
# On Fedora's layout: other GRUBs in the place of the one that has booted.

arm() { bootvet install s.ini --dry-run --loader grub; }

# image PREFIX MODULE...
image() { grub-mkimage -O x86_64-efi -o /boot/efi/EFI/BOOT/BOOTX64.EFI -p "$@" loadenv sleep; }

boot_1() {
	keep usual arm
	sed -i 's/root [0-9a-f-]*$/root 01234567-89ab-cdef-0123-456789abcdef/' /boot/efi/EFI/fedora/grub.cfg
	keep other-stub arm
	image '(,gpt5)/boot/grub' regexp
	keep other-prefix arm
	image '(,gpt3)/grub2' regexp
	keep own-prefix arm
	image '(,gpt3)/grub2'
	keep no-regexp arm
}
