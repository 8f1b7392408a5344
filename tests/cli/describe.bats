#!/usr/bin/env bats
# describe, and what pack takes from a description.

load ../common
load ../home
load ../boot/sweep
load ../boot/hangs

setup() {
	enter "$BATS_TEST_TMPDIR"
	write_sweep s.ini <<<$'[variant a]\nkernel = generic/bzImage'
}

pack() { bootvet pack s.ini -o disk.img --target laptop "$@"; }
archive() { mtype -i disk.img@@2M "::/bootvet/a${1:-0}.img"; }
member() { archive "${2:-0}" | cpio -i --quiet --to-stdout "$1"; }
loader() { mtype -i disk.img@@2M ::/bootvet/grub.cfg; }

@test "pack says what the slots lack without a description" {
	run -0 bootvet pack s.ini -o disk.img
	holds "$output" "microcode the firmware's"
	holds "$output" 'bootvet describe'
	same '[false,null]' "$(bootvet pack s.ini -o disk.img --json | jq -c '[.home.known, .home.microcode]')"
}

@test "this machine's description gives what --target host gives, and replaces nothing" {
	bootvet describe -o laptop --json >described.json
	same "$(bootvet pack s.ini -o disk.img --target host --json | jq -c '.home | del(.microcode)')" \
		"$(pack --json | jq -c '.home | del(.microcode)')"
	cp laptop/home before
	run -2 bootvet describe -o laptop
	holds "$output" 'exists and is no empty folder'
	cmp before laptop/home
}

@test "a variant gets home's words, firmware and microcode, unless it does without" {
	HEAD=microcode_file=1 describe 'word text=nosmt' 'word text=acpi_osi=%22Windows+2020%22' \
		'module name=i915' 'firmware file=i915/dmc.bin.xz module=i915' \
		'firmware file=updates/wifi.bin' 'firmware file=wifi.bin'
	mkdir laptop/firmware/{i915,updates}
	echo dmc | xz >laptop/firmware/i915/dmc.bin.xz
	echo new >laptop/firmware/updates/wifi.bin
	echo old >laptop/firmware/wifi.bin
	words 0x414d44 0 16 1 2 3 4 >laptop/microcode
	printf '%s\n' 'cmdline = mine' '[variant b]' 'from = a' 'home.without = nosmt i915 typo' \
		'[variant c]' 'from = a' 'home.drivers = off' 'home.cmdline = off' >>s.ini
	run -0 pack
	holds "$output" 'cmdline   nosmt acpi_osi="Windows 2020"'
	holds "$output" 'but for b: acpi_osi="Windows 2020"'
	holds "$output" 'but for c: none'
	holds "$output" 'no word and no driver "typo"'
	same 1 "$(loader | grep -c 'nosmt.*acpi_osi=Windows 2020.*mine')"
	same 'dmc new' "$(member lib/firmware/i915/dmc.bin) $(member lib/firmware/wifi.bin)"
	member kernel/x86/microcode/AuthenticAMD.bin | cmp - laptop/microcode
	same ' new' "$(member lib/firmware/i915/dmc.bin 1) $(member lib/firmware/wifi.bin 1)"
	same '' "$(member lib/firmware/wifi.bin 2)"
}

@test "a distribution's kernel gets home's drivers by name or by device, and those for coming home" {
	describe 'module name=e100' 'module name=old_name' 'blacklist name=8139cp' \
		'device bus=pci name=a alias=pci:v000010ECd00008139sv0sd0bc02sc00i00 driver=old module=old_name'
	mkdir debian
	cp "$(debian_kernel 6.12 amd64)/vmlinuz" debian
	cat "$(debian_kernel 6.12 amd64)"/boot/config-* - <<<CONFIG_EFI_VARS_PSTORE_DEFAULT_DISABLE=y |
		grep -v '# CONFIG_EFI_VARS_PSTORE_DEFAULT' >debian/config
	write_sweep s.ini <<<"[variant a]
kernel = debian/vmlinuz
modules = $(debian_kernel 6.12 amd64)/lib/modules"
	pack
	same 'e100 8139too' "$(member bootvet/home | sed -n 's/^module name=//p' | xargs)"
	holds "$(member bootvet/late.conf)" 'blacklist e100'
	archive | cpio -t --quiet >files
	for module in e100 mii hid-apple hid-logitech-dj fan vmd intel_rapl_tpmi; do
		grep -q "/$module.ko$" files || same "$module" ''
	done
	holds "$(loader)" efi_pstore.pstore_disable=0
}

@test "a description that is damaged is refused, and one that Windows has saved is not" {
	run -2 pack
	holds "$output" 'laptop is no description of a machine'
	for file in gone.bin ../home; do
		describe "firmware file=$file"
		run -2 pack
		holds "$output" 'the description has no firmware file'
	done
	describe 'word text=nosmt' 'word text=nopti'
	sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' laptop/home
	same 'nosmt nopti' "$(pack --json | jq -r .home.cmdline)"
	sed -i '$d' laptop/home
	run -2 pack
	holds "$output" 'laptop/home is damaged'
}
