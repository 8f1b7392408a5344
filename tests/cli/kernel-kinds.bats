#!/usr/bin/env bats
# Packages, whole and split, and build folders: in scan and check, and as a sweep's kernel.

load ../common
load ../scan
load ../boot/sweep

setup_file() {
	GENERIC=$(generic_kernel)
	export GENERIC
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export BOOTVET_CACHE=$PWD/cache
	R=6.12.0-test
	compile gcc atom.o -O2 -march=bonnell
	assemble fast.ko <<<'fn count; popcnt %rdi, %rax; ret'
	link_kernel atom.elf atom.o
	bzimage image atom.elf gzip
	printf '%s\n' CONFIG_MATOM=y CONFIG_FAST=m >config
}

answer() { scanned '[.format, .declared.symbol, .modules_scanned] + .needs' "$@"; }

# cant_tell REASON ARGUMENT...
cant_tell() {
	run -3 bootvet scan "${@:2}"
	holds "$(tr -s ' \n' ' ' <<<"$output")" "$1"
	same "null unknown" "$(scanned .level "${@:2}") $(bootvet check --cpu haswell --json "${@:2}" | jq -r .verdict)"
	run -3 bootvet check --cpu haswell "${@:2}"
}

# debian_split IMAGE CONFIG MODULES_FOLDER: as Debian's Linux 7, under names that tell nothing.
debian_split() {
	install -D "$1" "binary/usr/lib/modules/$R/vmlinuz"
	install -D "$2" "base/usr/lib/modules/$R/config"
	mkdir -p "modules/usr/lib/modules" debs
	cp -rL "$3" "modules/usr/lib/modules/$R"
	deb_part debs/binary.deb binary "linux-binary-$R" 1 "linux-base-$R (= 1)"
	deb_part debs/base.deb base "linux-base-$R" 1
	deb_part debs/modules.deb modules "linux-modules-$R" 1 "linux-base-$R (= 1)"
	deb_part debs/image.deb empty "linux-image-$R" 1 \
		"dracut | initramfs-tools, linux-base-$R, linux-binary-$R (= 1), linux-modules-$R (= 1)"
	deb_part debs/meta.deb empty linux-image-test 1 "linux-image-$R (= 1)"
}

@test "Debian's split kernel, from any of its parts, among other versions and flavours" {
	install -D fast.ko own/kernel/fast.ko
	debian_split image config own
	mkdir -p "other/usr/lib/modules/$R"
	compile gcc "other/usr/lib/modules/$R/fast.ko" -O2 -march=haswell
	deb_part debs/a-newer.deb other "linux-modules-$R" 2
	deb_part debs/a-flavour.deb other "linux-modules-$R-rt" 1
	echo junk >debs/a-junk.deb
	for part in meta image binary base modules; do
		same "deb CONFIG_MATOM 1 popcnt movbe" "$(answer "debs/$part.deb")"
	done

	rm debs/modules.deb
	cant_tell "the folder debs lacks linux-modules-$R of version 1" debs/binary.deb
	same "deb CONFIG_MATOM 1 popcnt movbe" "$(answer debs/image.deb --modules own)"
	rm debs/binary.deb
	run -2 bootvet scan debs/meta.deb
	holds "$output" "holds no kernel, and the folder debs lacks linux-binary-$R and linux-modules-$R"
}

@test "Ubuntu's image, modules and extra modules" {
	install -D image "a/boot/vmlinuz-$R"
	install -D config "b/boot/config-$R"
	install -D atom.o "b/lib/modules/$R/kernel/a.ko"
	install -D fast.ko "c/lib/modules/$R/kernel/fast.ko"
	deb_part image.deb a "linux-image-$R" 1.1+1 "kmod, linux-base (>= 4.5), linux-modules-$R"
	deb_part unsigned.deb a "linux-image-unsigned-$R" 1.1 "linux-modules-$R"
	cant_tell "lacks linux-modules-$R" image.deb
	deb_part modules.deb b "linux-modules-$R" 1.1
	same "deb CONFIG_MATOM 1 movbe" "$(answer image.deb)"
	deb_part extra.deb c "linux-modules-extra-$R" 1.1 "linux-modules-$R"
	for part in image unsigned extra; do
		same "deb CONFIG_MATOM 2 popcnt movbe" "$(answer $part.deb)"
	done
}

@test "Fedora's split kernel, beside its debug flavour" {
	install -D image "core/lib/modules/$R/vmlinuz"
	install -D config "core/lib/modules/$R/config"
	install -D atom.o "a/lib/modules/$R/kernel/a.ko"
	install -D fast.ko "b/lib/modules/$R/kernel/fast.ko"
	rpm_part core.rpm core kernel-core 6.12.0 kernel-modules-core-uname-r
	rpm_part debug.rpm b kernel-debug-modules-core 6.12.0
	rpm_part newer.rpm b kernel-modules-core 6.12.1
	cant_tell "lacks kernel-modules-core of version 6.12.0-1.fc44.x86_64" core.rpm
	rpm_part modules-core.rpm a kernel-modules-core 6.12.0 kernel-uname-r
	same "rpm CONFIG_MATOM 1 movbe" "$(answer core.rpm)"
	rpm_part kernel.rpm empty kernel 6.12.0 kernel-core-uname-r kernel-modules-uname-r
	cant_tell "lacks kernel-modules of" kernel.rpm
	rpm_part modules.rpm b kernel-modules 6.12.0 kernel-uname-r
	same "rpm CONFIG_MATOM 2 popcnt movbe" "$(answer kernel.rpm)"
	truncate -s -100 modules.rpm
	run -2 bootvet scan kernel.rpm
	holds "$output" "modules.rpm is damaged"
}

@test "pacman's package, and the archives of make tar-pkg" {
	install -D image "arch/usr/lib/modules/$R/vmlinuz"
	zstd -q fast.ko -o "arch/usr/lib/modules/$R/fast.ko.zst"
	touch arch/.PKGINFO
	tar -C arch -caf linux.pkg.tar.zst .PKGINFO usr
	same "pkg  1 popcnt movbe" "$(answer linux.pkg.tar.zst)"

	install -D image "root/boot/vmlinuz-$R"
	install -D atom.elf "root/boot/vmlinux-$R"
	install -D config "root/boot/config-$R"
	tar -C root -cf bare.tar .
	cant_tell "its config has modules, but none came with it" bare.tar
	install -D fast.ko "root/lib/modules/$R/kernel/fast.ko"
	for suffix in "" .gz .bz2 .xz .zst; do
		tar -C root -caf "linux.tar$suffix" .
		same "tar CONFIG_MATOM 1 popcnt movbe" "$(answer "linux.tar$suffix")"
	done
	install -D fast.ko root/lib/modules/6.1.0/kernel/fast.ko
	tar -C root -cf two.tar .
	cant_tell "is not of the kernel's release" two.tar
}

@test "a build folder has the modules of its last build" {
	install -D image tree/arch/x86/boot/bzImage
	cp config "tree/arch/x86/boot/config-$R"
	cant_tell "its modules are not built" tree
	echo drivers/fast.o >tree/modules.order
	cant_tell "tree/drivers/fast.ko can't be read" tree
	install -D fast.ko tree/drivers/fast.ko
	compile gcc tree/drivers/stale.ko -O2 -march=haswell
	for suffix in o ko; do
		echo drivers/fast.$suffix >tree/modules.order
		same "bzImage CONFIG_MATOM 1 popcnt movbe" "$(answer tree)"
	done
}

@test "a module that can't be read leaves the answer open, but hides no fault" {
	mkdir cut empty link noise
	head -c 1000 atom.o >cut/a.ko
	touch empty/a.ko
	ln -s absent link/a.ko
	seq 100000 | gzip >bytes
	assemble noise/a.ko <<<'.incbin "bytes"'
	for folder in cut empty link noise; do
		cant_tell "$folder/a.ko can't be read" image --modules $folder
		run -1 bootvet check image --modules $folder --cpu core2
	done
	install -D image "root/boot/vmlinuz-$R"
	install -D -t "root/lib/modules/$R" empty/a.ko fast.ko
	deb linux.deb root
	cant_tell "a.ko can't be read" linux.deb
}

@test "a kernel's data is no code, even if it is flagged executable" {
	seq 100000 | gzip >bytes
	for flags in awx ax; do
		assemble data.o <<<".section .data.odd, \"$flags\"; .incbin \"bytes\""
		link_kernel vmlinux atom.o data.o
		same "3 movbe" "$(scanned '[.level] + .needs' vmlinux)"
	done
	assemble code.o <<<'.section .init.text, "awx"; fn count; popcnt %rdi, %rax; ret'
	link_kernel vmlinux code.o
	same popcnt "$(scanned .needs vmlinux)"
}

use_test_kernel() {
	ln -s "$GENERIC" generic
	R=$(basename generic/lib/modules/*)
}

# pack_kernel KERNEL [LINE]
pack_kernel() {
	rm -f out.img
	write_sweep s.ini <<<$'[variant a]\n'"kernel = $1"$'\n'"${2-}"
	bootvet pack s.ini -o out.img
}

# packs KERNEL: the image gets the test kernel and its disk driver, and the config was found.
packs() {
	pack_kernel "$1" 2>said
	[[ $(<said) != *warning* ]]
	mtype -i out.img@@2M ::/bootvet/k0.efi | cmp - generic/bzImage
	holds "$(mtype -i out.img@@2M ::/bootvet/a0.img | cpio -t --quiet)" "$R/virtio_blk.ko"
}

@test "a sweep takes packages, and unpacks each once" {
	use_test_kernel
	debian_split generic/bzImage generic/config "generic/lib/modules/$R"
	packs debs/meta.deb
	holds "$(<said)" "Unpacking the modules of $R"
	packs debs/binary.deb
	[[ $(<said) != *Unpacking* ]]
	touch debs/modules.deb
	packs debs/binary.deb
	holds "$(<said)" Unpacking

	cp -r binary/usr base/usr modules
	rm -r modules/DEBIAN
	rpm_part linux.rpm modules kernel 6.12
	packs linux.rpm
	tar -C modules -caf linux.pkg.tar.zst usr
	packs linux.pkg.tar.zst

	rm debs/modules.deb
	run -2 pack_kernel debs/image.deb
	holds "$output" "lacks linux-modules-$R"
	pack_kernel debs/image.deb "modules = generic"
}

@test "a sweep takes a build folder and a unified image, but no vmlinux" {
	use_test_kernel
	install -D generic/bzImage tree/arch/x86/boot/bzImage
	cp generic/config tree/.config
	run -2 pack_kernel tree
	holds "$output" 'run "make modules"'
	cp -rL "generic/lib/modules/$R/kernel/." tree
	sed 's,^kernel/,,; s,\.ko$,.o,' "generic/lib/modules/$R/modules.order" >tree/modules.order
	find tree -name '*.ko.xz' -exec unxz {} +
	packs tree

	mkdir unified
	cp -rL generic/lib generic/config unified
	uki unified/linux.efi generic/bzImage
	packs unified/linux.efi

	run -2 pack_kernel atom.elf
	holds "$output" "can't be booted"
}

@test "no name or link in an archive leads out of the cache" {
	use_test_kernel
	install -D generic/bzImage "root/boot/vmlinuz-$R"
	install -D generic/config "root/boot/config-$R"
	cp -rL generic/lib root
	mkdir outside
	ln -s "$PWD/outside" "root/lib/modules/$R/door"
	tar -C root -cf link.tar .
	cp link.tar dots.tar
	module=$(find root -name 'virtio_blk.ko*')
	cp "$module" extra
	name=extra.${module##*virtio_blk.}
	tar -rf link.tar --transform "s,.*,lib/modules/$R/door/$name," extra
	tar -Prf link.tar --transform "s,.*,$PWD/outside/$name," extra
	packs link.tar
	tar -Prf dots.tar --transform "s,.*,lib/modules/$R/../../../../../../outside/$name," extra
	run -2 pack_kernel dots.tar
	holds "$output" "leads out of its folder"
	same "" "$(find outside -mindepth 1)$(find cache -maxdepth 2 -name '*.modules-*')"
}
