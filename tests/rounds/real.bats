#!/usr/bin/env bats
# bootvet bisect on Linux itself, with a made-up history in which three faults are planted.

load ../common
load common

# plant SUBJECT CODE: puts that at the start of getppid(), in place of what was planted before.
plant() {
	sed -i "s|^.*/\* planted \*/|$2 /* planted */|" linux/kernel/sys.c
	commit "$1"
}

# commits PREFIX COUNT
commits() {
	for ((i = 1; i <= $2; i++)); do
		echo "$1$i" >"linux/Documentation/$1"
		git -C linux add "Documentation/$1"
		git -C linux commit -q -m "$1$i"
	done
}

setup_file() {
	export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@invalid
	tarball=$(linux_tarball)
	export BOOTVET_CACHE=$BATS_FILE_TMPDIR/cache
	cd "$BATS_FILE_TMPDIR" || return
	mkdir linux
	# Two thirds of the tree's bytes, none of which this config compiles.
	tar -xf "$tarball" -C linux --strip-components=1 --exclude={'*/drivers/'{gpu,net,media,scsi,staging},'*/sound'}'/*.[ch]' \
		--exclude={'*.dts*','*.rst','*.yaml','*.json','*/tools/testing'}
	sed -i '/^SYSCALL_DEFINE0(getppid)/,/^$/s|^$|/* planted */|' linux/kernel/sys.c
	rm linux/.gitignore
	new_repository linux
	git -C linux -c core.compression=0 add -Af
	commit first
	commits a 14
	git -C linux checkout -q -b side
	commits s 6
	plant cost 'asm volatile("nop; nop; nop; nop; nop");'
	commits t 6
	git -C linux checkout -q main
	commits b 4
	echo '#error no' >>linux/init/main.c
	commit broken
	commits c 1
	git -C linux checkout -q first -- init/main.c
	commit mended
	commits d 6
	git -C linux merge -q --no-edit side
	commits e 24
	commit slow
	commits f 5
	plant panic 'panic("planted");'
	commits g 9
	commit dead
	plant sound ''
	commits h 9
	plant hang 'local_irq_disable(); while (jiffies != 1) cpu_relax();'
	commits i 5
	git -C linux checkout -q -b symbol first
	plant optional 'if (IS_ENABLED(CONFIG_NLS_KOI8_R)) panic("planted");'
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
	printf '%s\n' '[sweep]' 'loads = syscall' 'work = 0.01' 'idle.window = 0' 'idle.timers = off' 'timeout = 60' \
		'[variant linux]' 'source = linux' "config = tinyconfig $TOP/configs/test-kernels/minimal.config" \
		'options = PCI=y BLK_DEV=y VIRTIO_MENU=y VIRTIO_PCI=y VIRTIO_BLK=y KALLSYMS=y KERNEL_GZIP=y' >s.ini
}

@test "five instructions in a system call are traced to their commit" {
	bisect 0 --good first --bad slow --test syscall
	same "$(commit_of cost)" "$(jq -r .first_bad out.json)"
	holds "$(jq -r '.functions[0]' out.json)" 'getppid +5.00'
	same good "$(jq -r .revert out.json)"
}

@test "a panic is traced to its commit" {
	bisect 0 --good slow --bad dead
	same "$(commit_of panic)" "$(jq -r .first_bad out.json)"
}

@test "a hang is traced to its commit" {
	bisect 0 --good sound --bad main
	same "$(commit_of hang)" "$(jq -r .first_bad out.json)"
}

@test "layouts of one kernel boot, hold the same functions in other places, and are one variant" {
	sed -i -e '1a layouts = 3' -e '1a boots = 1' -e "\$a ref = first" s.ini
	bootvet run s.ini -o layouts --memory 128 --json >out.json
	same 'ok ok ok ok' "$(statuses out.json)"
	same linux:4 "$(jq -r '.metrics[] | select(.name == "syscall") | .variants[] | "\(.name):\(.boots)"' out.json)"
	bootvet build s.ini --json | jq -r '.variants[].vmlinux' >files
	same 1 "$(while read -r file; do nm "$file" | cut -d ' ' -f 3 | grep __x64_sys_ | sort | cksum; done <files | sort -u | wc -l)"
	same 3 "$(while read -r file; do nm -n "$file" | cut -d ' ' -f 3 | grep __x64_sys_ | cksum; done <files | sort -u | wc -l)"
}

@test "one symbol among more than a hundred is traced" {
	echo 'ref = optional' >>s.ini
	bootvet build s.ini --config-only --json >out.json
	{
		grep -v 'NLS\|INPUT\|HID' "$(jq -r '.variants[0].config_file' out.json)"
		printf 'CONFIG_%s=y\n' NLS INPUT HID_SUPPORT HID
	} | tee good.config >bad.config
	sed -n 's/^config \(NLS_\(CODEPAGE\|ISO\|KOI\|MAC\).*\)/CONFIG_\1=y/p' linux/fs/nls/Kconfig >>bad.config
	sed -n 's/^config \(HID_[A-Z0-9]*\)$/CONFIG_\1=y/p' linux/drivers/hid/Kconfig >>bad.config
	bisect 0 --good good.config --bad bad.config
	same CONFIG_NLS_KOI8_R "$(jq -r .first_bad out.json)"
	[ "$(sed -n 's/ symbols are under suspicion.*//p' messages)" -ge 100 ]
}
