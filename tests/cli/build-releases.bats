#!/usr/bin/env bats
# What "bootvet build" does where the tools or the tree's release differ from the base config's.
# shellcheck disable=SC2016 # the macros are Kconfig's and make's

load ../common
load ../build/common

# The tests' Kconfig program is too old for macros and "transitional". So the Makefile gives it a
# copy without them, where a macro holds if the file "has" beside the tree lists it.
new_kconfig() {
	cat >>linux/Kconfig
	touch has
	cat >linux/translate <<-EOF
		grep -e '^any ' -e "^\$(basename "\${1##* }") " "$PWD/has" | cut -d' ' -f2 | sed 's/.*/s|[$](&)|y|/' >has.sed
		sed -f has.sed -e 's/[$](.*)/n/' -e '/^\s*transitional/d' "\$srctree/Kconfig" >Kconfig
	EOF
	sed -i 's|^conf = .*|conf = cd $(O) \&\& export srctree=$(CURDIR) \&\& sh $(CURDIR)/translate "$(CC)" \&\& kconfig-conf --$(1) Kconfig|' \
		linux/Makefile
}

tools_kconfig() {
	new_kconfig <<-'EOF'
		config PAHOLE_FOUND
			def_bool $(success,pahole)
		config BTF
			bool "BTF"
			depends on PAHOLE_FOUND && NET
		config SCHED_EXT
			bool "sched_ext"
			depends on BTF
		config CC_HAS_THUNK
			def_bool $(cc-option,-mthunk)
		config RETHUNK
			bool "Return thunks"
			depends on MITIGATIONS && CC_HAS_THUNK
			default y
		config HAVE_CALL_THUNKS
			def_bool RETHUNK
		config DEPTH_TRACKING
			bool "Depth tracking"
			depends on HAVE_CALL_THUNKS
			default y
		config ODD
			bool "Odd"
			depends on $(success,frobnicate)
		choice
			prompt "Stack"
		config STACK_NONE
			bool "None"
		config STACK_ZERO
			bool "Zero"
			depends on $(cc-option,-fzero)
		endchoice
	EOF
}

@test "an option that a missing tool would lose stops the build, and the advice works" {
	tools_kconfig
	printf 'CONFIG_%s=y\n' NET PAHOLE_FOUND BTF SCHED_EXT RETHUNK DEPTH_TRACKING ODD STACK_ZERO >base
	sweep 'config = base'
	build 1 --config-only
	for part in 'CONFIG_BTF needs PAHOLE_FOUND: install pahole' 'CONFIG_RETHUNK needs CC_HAS_THUNK: gcc' \
		'this machine fails the test $(success,frobnicate)' \
		'With that go CONFIG_SCHED_EXT, CONFIG_DEPTH_TRACKING.' \
		'write "options = BTF=n RETHUNK=n ODD=n STACK_NONE=y" under [sweep]'; do
		holds "$(fact a .reason)" "$part"
	done
	sweep 'config = base' 'options = BTF=n RETHUNK=n ODD=n STACK_NONE=y'
	build 0 --config-only
	printf 'any %s\n' success,pahole cc-option,-mthunk success,frobnicate cc-option,-fzero >has
	sweep 'config = base'
	build 0 --config-only
	holds "$(config_of a)" CONFIG_SCHED_EXT=y
}

@test "what describes the tools, what the tree lacks and what the user turned off stop no build" {
	tools_kconfig
	printf 'CONFIG_%s=y\n' NET PAHOLE_FOUND CC_HAS_THUNK BTF SCHED_EXT RETHUNK DEPTH_TRACKING GONE TUNNEL >base
	printf 'CONFIG_%s=n\n' MITIGATIONS NET >off.config
	sweep 'config = base' 'fragments = off.config' '[variant b]' 'config = base off.config'
	build 0 --config-only
	holds "$(fact a .notes)" "options that this tree doesn't: CONFIG_GONE"
	same "this tree's Kconfig turns off options of the base config: CONFIG_TUNNEL" "$(fact a .cautions)"
}

@test "a variant's compiler may not lose what the baseline's has by default" {
	tools_kconfig
	program gcc-1 '[ "$1" = --version ] && echo old || echo 1.0'
	echo 'gcc cc-option,-mthunk' >has
	sweep '[variant old]' 'compiler = gcc-1'
	build 1 --config-only
	same 'configured failed' "$(facts .status)"
	holds "$(fact old .reason)" 'CONFIG_RETHUNK needs CC_HAS_THUNK: gcc 1.0 lacks that'
	sed -i '1a baseline = old' s.ini
	build 0 --config-only
	holds "$(fact a .cautions)" "off with the baseline's gcc 1.0: CONFIG_RETHUNK, CONFIG_DEPTH_TRACKING"
}

@test "a key may not turn off another option on its way" {
	printf '%s\n' 'config FAST' 'bool "Fast"' 'default y' 'depends on !CC_OPTIMIZE_FOR_SIZE' >>linux/Kconfig
	sweep 'optimize = s' '[variant b]' 'from = a' 'options = FAST=n'
	build 1 --config-only
	same 'failed configured' "$(facts .status)"
	holds "$(fact a .reason)" "CONFIG_FAST can't stay on with this variant's keys: it depends on !CC_OPT"
}

@test "clang is the newest one that has its linker and tools" {
	for release in 97 98 99; do
		program clang-$release "echo $release.0.0"
	done
	for name in {ld.lld,llvm-ar}-{97,98}; do
		program "$name" 'echo LLVM'
	done
	sweep 'compiler = clang, clang-97'
	build 0 --config-only
	same 'clang 98.0.0 clang 97.0.0' "$(facts .compiler)"
}

@test "a transitional symbol stands for its successor, in the base and in an option" {
	new_kconfig <<-'EOF'
		config CFI
			bool "CFI"
			default CFI_CLANG
			depends on $(cc-option,-fcfi)
		config CFI_CLANG
			bool
			transitional
	EOF
	echo CONFIG_CFI_CLANG=y >old
	sweep 'config = old'
	build 1 --config-only
	holds "$(fact a .reason)" 'CONFIG_CFI needs $(cc-option,-fcfi)'
	echo 'any cc-option,-fcfi' >has
	echo CONFIG_CFI=y >new
	sweep 'config = new' 'options = CFI_CLANG=n'
	build 0 --config-only
	holds "$(config_of a)" '# CONFIG_CFI is not set'
	holds "$(fact a .notes)" 'CONFIG_CFI_CLANG is CONFIG_CFI in this tree'
}

@test "first-of takes the first option that the tree has and allows" {
	printf '%s\n' '# first-of: NEW_NAME=n MITIGATIONS=n' '#First-of: TUNNEL=y INET=y EXPERT=y NET=y' >f.config
	echo '# first-of: TUNNEL=y INET=y' >none.config
	sweep 'fragments = f.config' '[variant b]' 'config = defconfig f.config' '[variant c]' 'fragments = none.config'
	build 1 --config-only
	for variant in a b; do
		same '# CONFIG_MITIGATIONS is not set CONFIG_EXPERT=y' \
			"$(config_of $variant | grep -E 'MITIGATIONS|EXPERT|NET=' | xargs)"
		holds "$(fact $variant .cautions)" "takes CONFIG_EXPERT=y, since CONFIG_INET=y can't be had"
	done
	holds "$(fact c .reason)" 'CONFIG_INET=y of the fragment none did not take effect'
	echo '# first-of: CRC=n CRC=y' >f.config
	build 1 --config-only
	holds "$(fact a .cautions)" "since CONFIG_CRC=n can't be had: it is selected by CONFIG_BLOCK"
	echo '# first-of: NET or INET' >f.config
	build 2
	holds "$(cat messages)" 'f.config:1: "NET" is no option'
}

@test "an absent SBAT file is reset, and an absent policy stops the build" {
	printf 'config %s\n\tstring "File"\n' EFI_SBAT_FILE IPE_BOOT_POLICY >>linux/Kconfig
	printf 'CONFIG_%s\n' 'EFI_SBAT_FILE="kernel.sbat"' 'IPE_BOOT_POLICY="boot.pol"' >base
	sweep 'config = base' '[variant b]' 'from = a' 'options = IPE_BOOT_POLICY=""'
	build 1 --config-only
	holds "$(fact a .reason)" 'CONFIG_IPE_BOOT_POLICY names boot.pol, which does not exist'
	same configured "$(fact b .status)"
	holds "$(config_of b)" 'CONFIG_EFI_SBAT_FILE=""'
}

@test "march and optimize reach Rust code" {
	printf '%s\n' 'config RUST' 'bool "Rust"' 'default y' >>linux/Kconfig
	program rustc 'echo "    x86-64-v3"'
	patch_that Makefile 's/ $(KRUSTFLAGS)//' >deaf.patch
	sweep 'march = v3' 'optimize = 3' '[variant b]' 'march = znver2' \
		'[variant c]' 'march = v3' 'patches = deaf.patch'
	build 1
	same 'built failed failed' "$(facts .status)"
	grep 'KRUSTFLAGS=.*-Ctarget-cpu=x86-64-v3' "$(fact a .log)" | grep -q -e -Copt-level=3
	holds "$(fact b .reason)" "rustc doesn't know the CPU znver2"
	holds "$(fact c .reason)" '-Ctarget-cpu=x86-64-v3 did not reach rustc'
}

# relocating: s.ini and a tree whose table of relocations is the list of vmlinux's symbols.
relocating() {
	printf '%s\n' 'config X86_NEED_RELOCS' 'def_bool y' >>linux/Kconfig
	cat >>linux/Makefile <<-'EOF'
		table := $(O)/arch/x86/boot/compressed/vmlinux.relocs
		modules_install: show-table
		show-table: ; @sed 's/^/table: /' $(table)
	EOF
	sweep 'post_link = objcopy --add-symbol bolted=.text:0 $VMLINUX' '[variant b]' 'post_link = strip $VMLINUX'
}

relocations_follow() {
	build 1
	grep -q '^table: .* bolted' "$(fact a .log)"
	holds "$(nm "$(fact a .vmlinux)")" bolted
	holds "$(fact b .reason)" 'post_link dropped the relocations'
}

@test "the relocations follow post_link in a tree that links vmlinux.unstripped" {
	relocating
	sed -i 's|^$(O)/vmlinux:|$(O)/vmlinux.unstripped:|' linux/Makefile
	echo '$(O)/vmlinux: $(O)/vmlinux.unstripped; cp $< $@ && mkdir -p $(dir $(table)) && nm $< >$(table)' >>linux/Makefile
	relocations_follow
}

@test "the relocations follow post_link in a tree that takes them as it links" {
	relocating
	echo 'cmd_strip_relocs = strip $(O)/vmlinux' >linux/arch/x86/Makefile.postlink
	program relocs 'nm "$1"'
	cat >>linux/Makefile <<-'EOF'
		include arch/x86/Makefile.postlink
		vmlinux: ; install -D -t $(O)/arch/x86/tools $$(command -v relocs) && mkdir -p $(dir $(table)) && \
			nm $(O)/vmlinux >$(table) && $(cmd_strip_relocs)
	EOF
	relocations_follow
}
