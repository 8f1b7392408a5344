#!/usr/bin/env bats
# Run-time power management and blanking, which the test kernel lacks: make test-idle-devices.

load ../common

@test "a distribution's kernel lets its devices and display sleep, and the USB store survives" {
	cd "$BATS_TEST_TMPDIR"
	cat >s.ini <<-END
		[sweep]
		boots = 1
		loads = none
		idle.settle = 3
		idle.window = 1
		[variant debian]
		kernel = $(debian_kernel 6.12 amd64)/vmlinuz
		add_modules = bochs
	END
	bootvet pack s.ini -o disk.img
	# Without a driver a virtual machine is not measured, so its firmware gets an idle state.
	iasl -p halt "$TOP/tests/idle/halt.asl"
	timeout 900 qemu-system-x86_64 -machine q35 -accel tcg,thread=single -smp 2 -m 1024 -display none \
		-nic none -serial file:console.log -acpitable file=halt.aml -device qemu-xhci \
		-drive if=none,id=store,format=raw,file=disk.img -device usb-storage,drive=store
	grep -aE ' idle driver=acpi_idle .* verdict=unknown .* runtime_pm=[1-9].* blanked=1 ' console.log
	bootvet report disk.img --json >report.json
	same ok "$(jq -r '.slots[].status' report.json)"
	holds "$(jq -r '.metrics[].name' report.json)" idle-wakeups
}
