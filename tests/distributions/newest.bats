#!/usr/bin/env bats
# The newest Linux that Debian has, from its packages and from its source, under both loaders.

load ../common
load ../boot/sweep

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	write_sweep s.ini 'loads=syscall fork' <<-END
		[variant generic]
		source = $(debian_linux newest)/linux.tar.xz
		config = tinyconfig tiny
		[variant v3]
		from = generic
		march = x86-64-v3
		[variant packaged]
		kernel = $(echo "$(debian_kernel newest amd64)"/packages/linux-binary-*.deb)
	END
	bootvet build s.ini --json >built.json
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

built() { jq -r --arg name "$1" '.variants[] | select(.name == $name).kernel' built.json; }

@test "every slot is ok under GRUB on BIOS and UEFI, and under systemd-boot" {
	for way in 'grub bios' 'grub uefi' 'systemd-boot uefi'; do
		bootvet run s.ini -o out --force --loader "${way% *}" --firmware "${way#* }" --json >report.json
		same 'ok ok ok ok' "$(statuses report.json)"
	done
}

@test "check and smoke reject the v3 kernel on Ivy Bridge, and accept the others" {
	run -1 bootvet check "$(built v3)" --cpu ivybridge
	holds "$output" bmi2
	run -1 bootvet smoke "$(built v3)" --cpu IvyBridge
	for kernel in "$(built generic)" "$(debian_kernel newest amd64)"/packages/linux-binary-*.deb; do
		bootvet check "$kernel" --cpu ivybridge
		bootvet smoke "$kernel" --cpu IvyBridge
	done
}
