#!/usr/bin/env bats
# "make install", the manual pages and the completions. "make test-package" has the Debian package.

load ../common

make_in_top() {
	env -u MAKEFLAGS make -s -C "$TOP" B="$(realpath --relative-to="$TOP" "$BUILD")" "$@"
}

setup_file() {
	export ROOT="$BATS_FILE_TMPDIR/a root"
	(umask 077 && make_in_top install DESTDIR="$ROOT" PREFIX=/opt/x)
}

setup() {
	PATH=$ROOT/opt/x/bin:$PATH
	cd "$BATS_TEST_TMPDIR" || return
}

commands() { bootvet --help | sed -nE 's/^  ([a-z]+) .*/\1/p'; }

bash_offers() {
	# shellcheck source=packaging/completion/bootvet.bash
	. "$ROOT/opt/x/share/bash-completion/completions/bootvet"
	COMP_WORDS=(bootvet "$@") COMP_CWORD=$#
	_bootvet bootvet || true
	echo "${COMPREPLY[*]}"
}

zsh_makes() {
	timeout 120 zsh -f "$TOP/tests/package/complete.zsh" "$ROOT/opt/x/share/zsh/site-functions" "$1"
}

@test "a change to a file that is embedded in the command compiles its source again" {
	for pair in walkers/grub/walk.cfg:grub-script.c walkers/grub/menu.cfg:grub-text.c \
		qemu/matrix.txt:qemu/matrix.c host/report/charts/report.css:formats/html.c; do
		holds "$(make_in_top -n -W "${pair%:*}" all)" "${pair#*:}"
	done
}

@test "all goes below DESTDIR and PREFIX, and anyone may read it" {
	same '' "$(find "$ROOT" -type f ! -path "$ROOT/opt/x/*")"
	same '' "$(find "$ROOT/opt/x" ! -perm -444)"
	same 'bootvet busybox libkmod musl' "$(cd "$ROOT/opt/x/share/doc/bootvet/licences" && echo *)"
	tar -tf "$ROOT/opt/x/share/bootvet/sources/kmod.tar.gz" kmod/libkmod/libkmod.c
}

@test "the source that it installs is whole" {
	git -C "$TOP" ls-files ':!.gitignore' >tracked || skip 'this is no git checkout'
	tar -tf "$ROOT/opt/x/share/bootvet/sources/bootvet.tar.gz" | sed 's|^bootvet/||' >shipped
	same '' "$(grep -vxFf shipped tracked)"
}

@test "the installed command packs with its own parts, and says so when one is gone" {
	cp -r "$ROOT/opt/x" moved
	printf '[variant a]\nkernel = %s/bzImage\n' "$(generic_kernel)" >s.ini
	moved/bin/bootvet pack s.ini -o grub.img
	moved/bin/bootvet pack s.ini -o other.img --loader systemd-boot
	moved/bin/bootvet pack s.ini -o www --loader ipxe
	[ -f moved/lib/bootvet/sweeps/isa.ini ]
	[ -f moved/lib/bootvet/fragments/no-kvm.config ]
	rm moved/lib/bootvet/init
	run -2 moved/bin/bootvet pack s.ini -o third.img
	holds "$output" 'init is missing'
}

@test "it packs where GRUB's tools are named grub2" {
	printf '[variant a]\nkernel = %s/bzImage\n' "$(generic_kernel)" >s.ini
	mkdir bin
	ln -s /usr/bin/m* bin
	run -2 env PATH="$PWD/bin" "$BUILD/bootvet" pack s.ini -o disk.img
	holds "$output" "can't run grub-mkimage"
	ln -s "$(command -v grub-mkimage)" bin/grub2-mkimage
	PATH=$PWD/bin "$BUILD/bootvet" pack s.ini -o disk.img
}

@test "uninstall removes what install wrote, and nothing else" {
	cp -r "$ROOT" root
	echo mine >root/opt/x/lib/bootvet/notes
	make_in_top uninstall DESTDIR="$PWD/root" PREFIX=/opt/x
	same root/opt/x/lib/bootvet/notes "$(find root -type f)"
}

@test "the manual renders without a warning, and has every command and option" {
	export MANPATH=$ROOT/opt/x/share/man MANWIDTH=200 LC_ALL=C.UTF-8
	for page in "$MANPATH"/man?/*; do
		same '' "$(man --warnings -l "$page" 2>&1 >/dev/null)"
	done
	holds "$(man 5 bootvet-sweep)" load_timeout
	holds "$(man 5 bootvet-store)" 'format 1'
	manual=$(man bootvet)
	for command in $(commands); do
		while read -r text; do
			holds "$manual" "$text"
		done < <(bootvet "$command" --help | sed -nE 's/^(usage|example): //p; s/^ +(-., )?(--[a-z-]+).*/\2/p')
	done
}

@test "every command's help has an example of that command" {
	for command in $(commands); do
		[[ $(bootvet help "$command") =~ example:.*bootvet\ $command ]]
	done
}

@test "bash completes commands, options and their choices" {
	same 'uninstall' "$(bash_offers uni)"
	same '--format --fail-on-regression' "$(bash_offers report --f)"
	same 'json junit' "$(bash_offers report --format j)"
	same 'lower higher' "$(bash_offers report --better '')"
	same 'bios uefi' "$(bash_offers run s.ini --firmware '')"
	same 'uefi grub systemd-boot kexec' "$(bash_offers install --loader '')"
	same '' "$(bash_offers scan --config '')"
}

@test "zsh completes commands, options, their choices and files" {
	touch march.ini
	same 'bootvet uninstall' "$(zsh_makes 'bootvet uni')"
	same 'bootvet report --fail-on-regression' "$(zsh_makes 'bootvet report --fa')"
	same 'bootvet run --firmware uefi' "$(zsh_makes 'bootvet run --firmware u')"
	same 'bootvet run -o out march.ini' "$(zsh_makes 'bootvet run -o out ma')"
}

# stand_in PROGRAM: a package manager that only writes its arguments down, on an otherwise bare PATH.
stand_in() {
	mkdir -p bin
	for program in bash dirname env; do
		ln -sf "$(command -v $program)" bin
	done
	printf '#!/bin/sh\necho 0\n' >bin/id
	printf '#!/bin/sh\necho "$*" >%s/asked\n' "$PWD" >"bin/$1"
	chmod +x bin/id "bin/$1"
}

@test "on Fedora and Arch, what is missing is named and installed by their own names" {
	stand_in dnf
	run -2 env PATH="$PWD/bin" CC=false BOOTVET_PACKAGER=dnf "$TOP/tools/packages.sh" check build
	holds "$output" 'sudo dnf install gcc binutils'
	holds "$output" ' libarchive-devel '
	[[ $output != *dpkg* && ! -e asked ]]
	env PATH="$PWD/bin" CC=false BOOTVET_PACKAGER=dnf "$TOP/tools/packages.sh" install build
	[[ $(cat asked) == 'install -y '*' zydis-devel curl' ]]

	stand_in pacman
	env PATH="$PWD/bin" CC=false BOOTVET_PACKAGER=pacman "$TOP/tools/packages.sh" install build
	[[ $(cat asked) == '-S --needed --noconfirm gcc '*' curl '*' zydis' ]]
}

@test "on another system, the build names the files that it lacks" {
	stand_in none
	run -2 env PATH="$PWD/bin" CC=false BOOTVET_PACKAGER=other "$TOP/tools/packages.sh" install build
	holds "$output" '<archive.h>'
}

@test "the name that makepkg takes from PACKAGER is no package manager" {
	same "$("$TOP/tools/packages.sh" list build)" "$(PACKAGER='A Name' "$TOP/tools/packages.sh" list build)"
}

@test "all three distributions have a package for everything that the build and a sweep need" {
	same '' "$(awk '$1 ~ /^(build|run|manual|debian)$/ && (NF != 5 || / -( |$)/)' "$TOP/tools/packages.list")"
}

@test "a release's archive is used only if its checksum is right, even if it was put there by hand" {
	cd "$BATS_TEST_TMPDIR"
	mkdir -p tools cache/sources thing-1
	cp "$TOP"/tools/{common.sh,fetch-source.sh} tools
	echo text >thing-1/file
	tar -cf cache/sources/thing-1.tar thing-1
	echo "thing $(sha256sum <cache/sources/thing-1.tar | cut -c 1-64) file://$PWD/thing-1.tar" >tools/sources.list
	export BOOTVET_PACKAGER=dnf BOOTVET_CACHE=$PWD/cache SOURCES=
	tools/fetch-source.sh thing right
	same text "$(<right/file)"

	echo >>cache/sources/thing-1.tar
	run -2 tools/fetch-source.sh thing wrong
	holds "$output" 'by its checksum'
	[ ! -e wrong ]

	# A damaged download does not keep the next one from being fetched.
	mv cache/sources/thing-1.tar thing-1.tar
	run -2 tools/fetch-source.sh thing wrong
	holds "$output" 'the download is not the release'
	truncate -s -1 thing-1.tar
	tools/fetch-source.sh thing fetched
	same text "$(<fetched/file)"
}
