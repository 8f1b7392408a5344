#!/usr/bin/env bats
# What pack puts in an image, and how pack, run and report take bad input.

load ../common
load ../boot/sweep

setup() {
	enter "$BATS_TEST_TMPDIR"
	mkdir tmp
	export TMPDIR=$PWD/tmp
}

# refused LINE TEXT <SWEEP_FILE: both commands exit 2, name the place, and write nothing.
refused() {
	cat >s.ini
	for command in pack run; do
		run -2 --separate-stderr bootvet $command s.ini -o out
		same '' "$output"
		# shellcheck disable=SC2154 # bats sets it
		holds "$stderr" "bootvet: s.ini:$1: "
		holds "$stderr" "$2"
		same '' "$(find . -name 'out*' -o -path './tmp/*')"
	done
}

one_variant() { write_sweep s.ini <<<$'[variant a]\nkernel = generic/bzImage'; }

archive_listing() { mtype -i "$1@@2M" "::/bootvet/$2" | cpio -t --quiet; }

@test "a missing kernel" { refused 2 'absent/bzImage does not exist' <<<$'[variant a]\nkernel = absent/bzImage'; }

@test "a damaged kernel" {
	head -c 1000000 generic/bzImage >short
	refused 2 short <<<$'[variant a]\nkernel = short'
	cp generic/bzImage flipped
	printf 'damage' | dd of=flipped bs=1 seek=1500000 conv=notrunc status=none
	refused 2 flipped <<<$'[variant a]\nkernel = flipped'
	refused 2 config <<<$'[variant a]\nkernel = generic/config'
}

@test "modules of another release, also under the right name" {
	release=$(basename generic/lib/modules/*)
	refused 3 "but the kernel is $release" <<<$'[variant a]\nkernel = generic/bzImage\n'"modules = $(echo "$(debian_kernel 6.12 amd64)"/lib/modules/*)"
	mkdir -p own/lib/modules
	cp generic/bzImage own
	ln -s "$(debian_kernel 6.12 amd64)"/lib/modules/* "own/lib/modules/$release"
	refused 2 "but the kernel is $release" <<<$'[variant a]\nkernel = own/bzImage'
}

@test "a misspelt key" { refused 3 'unknown key "kernal" in [variant v3]; did you mean "kernel"?' <<<$'\n[variant v3]\nkernal = x'; }
@test "a misspelt load" { refused 2 'did you mean "syscall"?' <<<$'[sweep]\nloads = fork sycsall\n[variant a]\nkernel = x'; }
@test "a misspelt module" { refused 3 'no module "virtio_bkl"' <<<$'[variant a]\nkernel = generic/bzImage\nadd_modules = virtio_bkl'; }
@test "a duplicate variant" { refused 3 'on line 1 too' <<<$'[variant a]\nkernel = x\n[variant A]'; }
@test "a from cycle" { refused 4 '(a -> b -> a)' <<<$'[variant a]\nfrom = b\n[variant b]\nfrom = a'; }

@test "a command line that the kernel would cut" {
	refused 3 'shorten cmdline by' <<<$'[variant a]\nkernel = generic/bzImage\n'"cmdline = x=$(printf 'y%.0s' {1..1950})"
}

@test "the limits on variants, slots and the store" {
	refused 513 'may have 256 variants' < <(printf '[variant v%d]\nkernel = x\n' {1..257})
	refused 2 'make 10001 slots' <<<$'[sweep]\nboots = 5000\n[variant a]\nkernel = x\n[variant b]\nkernel = x'
	refused 2 'from 1 to 4096' <<<$'[sweep]\nstore_size = 5000'
	refused 2 'raise store_size' <<<$'[sweep]\nstore_size = 1\nboots = 100\n[variant a]\nkernel = generic/bzImage'
	refused 2 'a store may have 4096' <<<$'[sweep]\nboots = 9000\nruns = 100\n[variant a]\nkernel = generic/bzImage'
}

@test "bad options are refused before anything is written" {
	one_variant
	for options in '--cpu NoSuchModel' '--loader lilo' '--disk tape' '--memory 1G' '--lodaer grub' \
		'--loader systemd-boot --firmware bios'; do
		# shellcheck disable=SC2086 # a list of words
		run -2 bootvet run s.ini -o out $options
		[ ! -e out ]
	done
	run -2 bootvet run s.ini
	holds "$output" 'needs -o'
}

@test "-o never overwrites what bootvet did not make" {
	one_variant
	mkdir with-disk with-log
	echo precious | tee file with-disk/disk.img with-log/console.log
	ln -s file link
	ln -s absent dangling
	bootvet pack s.ini -o grown.img
	truncate -s +8M grown.img
	sfdisk -q --relocate gpt-bak-std grown.img
	sfdisk -q --append grown.img <<<',4M'
	before=$(cksum file with-*/* grown.img)
	for target in file link dangling with-disk grown.img /dev/null; do
		run -2 bootvet pack s.ini -o $target --force
	done
	for target in file link with-disk with-log; do
		run -2 bootvet run s.ini -o $target --force
	done
	same "$before" "$(cksum file with-*/* grown.img)"
	[ ! -e absent ]
}

@test "pack leaves alone an image that QEMU runs from" {
	one_variant
	bootvet pack s.ini -o disk.img
	before=$(stat -c %i disk.img)
	qemu-system-x86_64 -S -nodefaults -display none -drive file=disk.img,format=raw -daemonize -pidfile pid 3>&-
	run bootvet pack s.ini -o disk.img --force
	kill "$(cat pid)"
	holds "$output" 'a virtual machine is running from disk.img'
	same "2 $before" "$status $(stat -c %i disk.img)"
}

@test "built-in loads run as often as pays, unless the sweep says; a payload keeps its two runs" {
	# runs LINE...
	runs() {
		printf '%s\n' '[sweep]' "$@" '[load own]' 'command = true' '[variant a]' 'kernel = generic/bzImage' >s.ini
		bootvet pack s.ini -o disk.img >/dev/null
		mtype -i disk.img@@2M ::/bootvet/a0.img | cpio -i --quiet --to-stdout '*bootvet/plan' |
			grep -oP '(^sweep .* runs|own.runs value)=\K\d+' | xargs
	}
	# The root of 30 s over twice 0.15 s
	same '10 2' "$(runs 'loads = syscall fork own' 'idle.window = 0')"
	same 3 "$(runs 'loads = syscall fork own' 'runs = 3')"
}

@test "report refuses what is not a store" {
	truncate -s 8M zeros.img other.img
	sfdisk -q other.img <<<$'label: gpt\n,4M'
	for source in zeros.img other.img generic/bzImage absent; do
		run -2 --separate-stderr bootvet report $source
		holds "$stderr" $source
	done
}

@test "an ordinary user packs a sound disk" {
	one_variant
	as_user=()
	if [ "$(id -u)" -eq 0 ]; then
		as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	fi
	shared=$(TMPDIR=/tmp mktemp -d)
	cp -rL s.ini generic "$BUILD"/{bootvet,init,probes,busybox} "$shared"
	chmod -R a+rwX "$shared"
	run env -C "$shared" TMPDIR="$shared" PATH=/usr/bin:/bin "${as_user[@]}" ./bootvet pack s.ini -o disk.img
	mv "$shared" copy
	same 0 "$status"
	sfdisk --verify copy/disk.img
	same B0071E57-5EEB-4A1D-9C3F-7B2E6D0A8F41 "$(sfdisk -J copy/disk.img | jq -r '.partitiontable.partitions[2].type')"
	dd if=copy/disk.img of=esp.img bs=1M skip=2 status=none
	fsck.fat -n esp.img
}

@test "an archive takes the disk drivers with their dependencies, and few other modules" {
	debian=$(debian_kernel 6.12 amd64)
	write_sweep s.ini <<<"[variant debian]
kernel = $debian/vmlinuz
[variant again]
from = debian
cmdline = nosmt
[variant bare]
from = debian
modules = none"
	bootvet pack s.ini -o disk.img
	archive_listing disk.img a0.img >listing
	for module in virtio_blk ahci libahci libata nvme nvme-core vmd usb-storage uas xhci-pci usbcore \
		sdhci-pci mmc_block sd_mod; do
		grep -q "/$module.ko\$" listing
	done
	
	run ! grep -E '/(ext4|i915|e1000|snd)\.ko' listing
	same 'a0.img a2.img k0.efi' "$(mdir -b -i disk.img@@2M ::/bootvet | grep -o '[ak][0-9]\..*' | sort | xargs)"
	run ! grep lib/modules <(archive_listing disk.img a2.img)
}

@test "a soft dependency is packed, even by an alias" {
	write_sweep s.ini <<<"[variant debian]
kernel = $(debian_kernel 6.12 amd64)/vmlinuz
add_modules = libcrc32c"
	bootvet pack s.ini -o disk.img
	archive_listing disk.img a0.img | grep -q '/crc32c-intel.ko$'
}

@test "a modules folder with no indexes is read, and not changed" {
	mkdir own
	cp -rL generic/bzImage generic/lib own
	rm own/lib/modules/*/modules.{*.bin,dep,alias,softdep,symbols}
	before=$(find own -type f -exec cksum {} + | sort)
	write_sweep s.ini <<<$'[variant a]\nkernel = own/bzImage'
	bootvet pack s.ini -o disk.img
	archive_listing disk.img a0.img | grep -q '/virtio_blk.ko$'
	same "$before" "$(find own -type f -exec cksum {} + | sort)"
}

@test "the init is static, at most 150 KB, has no way to exit, and does nothing outside PID 1" {
	[ "$(stat -c %s "$BUILD/init")" -le 150000 ]
	run ! grep -E 'INTERP|DYNAMIC' <(readelf -l "$BUILD/init")
	run ! grep -wE 'U (exit|abort|errx?|__assert_fail)' <(nm "$BUILD"/target/{init,lib}/*.o)
	run -2 "$BUILD/init"
	holds "$output" 'only as PID 1'
}

@test "variants that differ only in a module or in firmware have different ids, and copies the same" {
	cp -r generic/lib copy
	cp -r generic/lib changed
	echo more >>"$(find changed -name '*.ko' | sort | tail -n 1)"
	mkdir -p one two three
	echo a | tee one/x.bin three/y.bin >two/x.bin
	printf '%s\n' '[sweep]' 'kernel = generic/bzImage' 'boots = 1' '[variant plain]' \
		'[variant copy]' 'modules = copy/modules' 'store_wait = 5' \
		'[variant changed]' 'modules = changed/modules' '[variant tuned]' 'tune.thp = never' \
		'[variant one]' 'firmware = one/x.bin' '[variant two]' 'firmware = two/x.bin' \
		'[variant renamed]' 'firmware = three/y.bin' >s.ini
	bootvet pack s.ini -o www --loader ipxe
	same '1 1 2 3 4 4 5' "$(grep -rhoa --include='plan*' 'key=id value=[0-9a-f]*' www |
		awk '!($2 in seen) { seen[$2] = ++count } { print seen[$2] }' | xargs)"
}
