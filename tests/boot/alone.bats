#!/usr/bin/env bats
# A packed disk on a machine that nobody watches: QEMU is only the hardware here.

load ../common
load sweep

setup() { enter "$BATS_TEST_TMPDIR"; }

# pack_with_a_dead_kernel BOOTS PACK_OPTION...
pack_with_a_dead_kernel() {
	write_sweep s.ini "boots=$1" <<'END'
[variant healthy]
kernel = generic/bzImage
[variant dead]
kernel = v3/bzImage
END
	bootvet pack s.ini -o disk.img "${@:2}"
}

pack_healthy() {
	write_sweep s.ini <<<$'[variant healthy]\nkernel = generic/bzImage'
	bootvet pack s.ini -o "$1"
}

virtio() { echo "if=virtio,format=raw,file=$1"; }

# extract IMAGE PARTITION FILE
extract() {
	read -r start size < <(sfdisk -J "$1" | jq -r ".partitiontable.partitions[$2 - 1] | \"\(.start) \(.size)\"")
	dd if="$1" of="$3" bs=512 skip="$start" count="$size" status=none
}

# boot_slot_1 ARCHIVE WORDS QEMU_ARGUMENT...: disk.img's first kernel, with no loader.
boot_slot_1() {
	mcopy -o -i disk.img@@2M ::/bootvet/k0.efi .
	id=$(mtype -i disk.img@@2M ::/bootvet/cursor.env | sed -n 's/^sweep=//p')
	timeout 600 qemu-system-x86_64 -machine q35 -accel tcg -m 512 -nodefaults -display none -no-reboot \
		-kernel k0.efi -initrd "$1" "${@:3}" \
		-append "quiet console=ttyS0 panic=-1 bootvet.sweep=$id bootvet.slot=1 $2"
}

@test "before any boot, every slot is pending" {
	pack_with_a_dead_kernel 2
	run -3 --separate-stderr bootvet report disk.img --json
	same 'pending' "$(jq -r '[.slots[].status] | unique | join(" ")' <<<"$output")"
	same 'healthy dead healthy dead healthy' "$(jq -r '[.slots[].variant] | join(" ")' <<<"$output")"
}

@test "GRUB skips a variant that has failed twice, and each source shows it" {
	pack_with_a_dead_kernel 3
	boot_alone serial.log bios -drive "$(virtio disk.img)"
	extract disk.img 3 store.bin
	for source in disk.img serial.log store.bin; do
		report_to report.json $source
		same 'ok ok ok ok' "$(slots report.json healthy status)"
		same 'no-boot no-boot skipped' "$(slots report.json dead status)"
	done
	holds "$(slots report.json dead reason)" 'booted and failed to reach the store'

	# Another power-on goes straight home, and writes nothing.
	cp disk.img before.img
	boot_alone again.log bios -drive "$(virtio disk.img)"
	grep -aq ' 0 0 home \*' again.log
	cmp before.img disk.img
}

@test "systemd-boot passes over a dead kernel" {
	pack_with_a_dead_kernel 1 --loader systemd-boot
	boot_alone serial.log uefi -drive "$(virtio disk.img)"
	for source in disk.img serial.log; do
		report_to report.json $source
		same 'ok no-boot ok true' "$(jq -r '[.slots[].status, .home] | join(" ")' report.json)"
	done
}

@test "systemd-boot skips a variant that has failed twice, and stays home once it is there" {
	pack_with_a_dead_kernel 3 --loader systemd-boot
	boot_alone serial.log uefi -drive "$(virtio disk.img)"
	for source in disk.img serial.log; do
		report_to report.json $source
		same 'no-boot no-boot skipped' "$(slots report.json dead status)"
	done
	cp disk.img before.img
	boot_alone again.log uefi -drive "$(virtio disk.img)"
	grep -aq ' 0 0 home \*' again.log
	cmp before.img disk.img
}

@test "on a read-only disk, every loader goes home and starts no kernel" {
	for way in 'grub bios' 'grub uefi' 'systemd-boot uefi'; do
		pack_with_a_dead_kernel 1 --loader "${way% *}"
		boot_alone serial.log "${way#* }" -drive "$(virtio disk.img),readonly=on"
		same 1 "$(grep -ac ' 0 0 stuck \*' serial.log)"
		run ! grep -aE 'init is running| try \*' serial.log
	done
}

@test "a cursor that falls back makes the init power off, and repeat nothing" {
	pack_healthy disk.img
	extract disk.img 2 esp.bin
	boot_alone serial.log bios -drive "$(virtio disk.img)"
	extract disk.img 3 before.bin
	dd if=esp.bin of=disk.img bs=1M seek=2 conv=notrunc status=none
	boot_alone again.log bios -drive "$(virtio disk.img)"
	grep -aq 'the cursor is stuck; powering off' again.log
	extract disk.img 3 after.bin
	cmp before.bin after.bin
}

@test "another sweep's store is left alone" {
	pack_healthy disk.img
	pack_healthy other.img
	cp other.img before.img
	boot_alone serial.log bios -drive if=none,id=other,format=raw,file=other.img \
		-device virtio-blk-pci,drive=other -drive if=none,id=own,format=raw,file=disk.img \
		-device virtio-blk-pci,drive=own,bootindex=0
	cmp before.img other.img
	run -0 bootvet report disk.img
}

@test "of two stores with this sweep's id, neither is written" {
	pack_healthy disk.img
	cp disk.img clone.img
	cp disk.img before.img
	boot_alone serial.log bios -drive "$(virtio disk.img)" -drive "$(virtio clone.img)"
	cmp before.img clone.img
	extract before.img 3 before.bin
	extract disk.img 3 after.bin
	cmp before.bin after.bin
	report_to report.json serial.log
	holds "$(slots report.json healthy reason)" "2 stores carry this sweep's id"
}

@test "the init waits for a disk that comes late" {
	write_sweep s.ini store_wait=300 <<<"[variant debian]
kernel = $(debian_kernel 6.12 amd64)/vmlinuz"
	bootvet pack s.ini -o disk.img
	mcopy -i disk.img@@2M ::/bootvet/a0.img .
	{
		wait_for serial.log 'step name=cpu'
		sleep 10
		echo 'device_add usb-storage,drive=late'
	} | boot_slot_1 a0.img '' -monitor stdio -serial file:serial.log -device qemu-xhci \
		-drive if=none,id=late,format=raw,file=disk.img
	report_to report.json disk.img
	same ok "$(slots report.json debian status)"
}

@test "bootvet.shell gives a shell, and the init needs none" {
	pack_healthy disk.img
	mcopy -i disk.img@@2M ::/bootvet/a0.img .
	# shellcheck disable=SC2016,SC2094 # it is for the guest's shell, once the log shows its prompt
	{
		wait_for shell.log '# '
		echo 'echo "$((6 * 7)) $(ls /dev/vda)"; exit'
	} | boot_slot_1 a0.img bootvet.shell -serial stdio -drive "$(virtio disk.img),snapshot=on" >shell.log
	grep -aq '^42 /dev/vda' shell.log
	grep -aq ' end status=ok' shell.log

	mkdir root
	(cd root && cpio -id --quiet -f 'bin/*' 'dev/*' <../a0.img && find . | cpio -o -H newc --quiet >../bare.img)
	boot_slot_1 bare.img '' -serial null -drive "$(virtio disk.img)"
	report_to report.json disk.img
	same ok "$(slots report.json healthy status)"
}
