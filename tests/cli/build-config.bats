#!/usr/bin/env bats
# The config step of "bootvet build", and the proof that options took effect.

load ../common
load ../build/common

@test "the base, fragments and options go in, in that order, and nothing is compiled" {
	printf 'CONFIG_NR_CPUS=16\nCONFIG_NET=y\n' >base.config
	printf 'CONFIG_INET=m\n# CONFIG_MITIGATIONS is not set\n' >net.config
	sweep 'config = defconfig base.config' 'fragments = net.config' \
		'options = NR_CPUS=32 CONFIG_LOCALVERSION_TEXT="a, b"'
	build 0 --config-only
	same 'configured null' "$(facts '.status, .kernel')"
	for line in NR_CPUS=32 NET=y INET=m 'MITIGATIONS is not set' 'LOCALVERSION_TEXT="a, b"'; do
		holds "$(config_of a)" "CONFIG_$line"
	done
	same '' "$(find cache -name '*.o')"
}

@test "an option that Kconfig drops is an error that says why" {
	local cases=(
		'TUNNEL=y' 'it depends on INET (CONFIG_INET=n), and INET depends on NET (CONFIG_NET=n)'
		'NET=y INET=m TUNNEL=y' 'it depends on INET (CONFIG_INET=m)'
		'CRC=n' 'it is selected by CONFIG_BLOCK'
		'PROC_FS=n' 'it can be changed only with EXPERT (CONFIG_EXPERT=n)'
		'X86_64=n' 'it has no prompt'
		'NR_CPUS=1000' 'its range is 2 to 512'
		'NET=m' 'it takes y or n'
		'MODULES=n NET=y INET=m' 'a module depends on CONFIG_MODULES=y'
		'GENERIC_CPU=n' 'it is part of a choice, where one is always on; the others are CONFIG_MHASWELL'
		'MITIGATONS=n' 'this tree has no such option for x86; did you mean "MITIGATIONS"?'
		'IN_THE_HELP=y' 'this tree has no such option'
	)
	sweep
	for ((i = 0; i < ${#cases[@]}; i += 2)); do
		printf '[variant v%d]\noptions = %s\n' $i "${cases[i]}"
	done >>s.ini
	build 1 --config-only
	same configured "$(fact a .status)"
	for ((i = 0; i < ${#cases[@]}; i += 2)); do
		holds "$(fact v$i '.status, .reason')" \
			"failed CONFIG_${cases[i]##* } of options did not take effect: ${cases[i + 1]}"
	done
}

@test "a fragment's options are checked too, and so are those of the base's fragments" {
	echo CONFIG_INET=y >net.config
	sweep 'fragments = net.config' '[variant b]' 'config = defconfig net.config'
	build 1 --config-only
	for variant in a b; do
		holds "$(fact $variant .reason)" 'CONFIG_INET=y of the fragment net did not take effect'
	done
}

@test "a fragment that changes no symbol has no effect, unless it undoes another" {
	printf 'CONFIG_MITIGATIONS=y\n# CONFIG_INET is not set\nCONFIG_GONE=n\n' >same.config
	echo CONFIG_MITIGATIONS=n >off.config
	sweep 'fragments = same.config' '[variant b]' 'fragments = off.config same.config'
	build 0 --config-only
	same false "$(fact a '.fragments[].effect')"
	holds "$(fact a .cautions)" 'the fragment same has no effect'
	holds "$(fact a .notes)" "turns off CONFIG_GONE, which this tree doesn't have"
	same true "$(fact b '.fragments[1].effect')"
	same 'the fragment same overrides CONFIG_MITIGATIONS=n of the fragment off' "$(fact b .cautions)"
}

@test "a later member of a choice overrides an earlier one" {
	echo CONFIG_CC_OPTIMIZE_FOR_PERFORMANCE=y >fast.config
	sweep 'fragments = fast.config' 'optimize = s'
	build 0 --config-only
	holds "$(config_of a)" CONFIG_CC_OPTIMIZE_FOR_SIZE=y
	holds "$(fact a .cautions)" 'optimize overrides CONFIG_CC_OPTIMIZE_FOR_PERFORMANCE=y'
}

@test "an ablation gives each variant its fragments" {
	printf '# lowers-security: no defence against Spectre\nCONFIG_MITIGATIONS=n\n' >trim.config
	echo CONFIG_NET=y >net.config
	sweep 'fragments = trim.config net.config' 'ablation = without'
	build 0 --config-only
	same 'a-all trim net a-without-trim net a-without-net trim' "$(facts '.name, .fragments[].name')"
	same 'the fragment trim lowers security: no defence against Spectre' "$(fact a-all .cautions)"
	same '' "$(fact a-without-trim .cautions)"
	holds "$(config_of a-without-trim)" CONFIG_MITIGATIONS=y
}

@test "what the init needs is added and named, and an explicit option still wins" {
	sweep 'config = tinyconfig' '[variant b]' 'options = BLOCK=n'
	build 0 --config-only
	same 'added for the init: CONFIG_BLK_DEV_INITRD=y CONFIG_BINFMT_ELF=y CONFIG_SYSFS=y CONFIG_BLOCK=y' \
		"$(fact a .notes)"
	holds "$(config_of a)" CONFIG_BLOCK=y
	same 'options overrides CONFIG_BLOCK=y of the init' "$(fact b '.notes, .cautions')"
}

@test "a distribution's config is read compressed, and loses the keys that are not here" {
	printf 'CONFIG_NET=y\nCONFIG_SYSTEM_TRUSTED_KEYS="debian/certs/ca.pem"\n' | xz >'my config.xz'
	sweep 'config = my config.xz'
	build 0 --config-only
	holds "$(config_of a)" CONFIG_NET=y
	holds "$(config_of a)" 'CONFIG_SYSTEM_TRUSTED_KEYS=""'
	holds "$(fact a .notes)" 'reset CONFIG_SYSTEM_TRUSTED_KEYS'
}

@test "a fragment is read as people save it" {
	printf '\xef\xbb\xbf  CONFIG_NET = Y  # why\r\n\r\n#CONFIG_MITIGATIONS is not set\r\nNR_CPUS=4' >a.config
	iconv -f UTF-8 -t UTF-16 a.config >b.config
	sweep 'fragments = a.config, b.config'
	build 0 --config-only
	for variant in a-a a-b; do
		same 3 "$(config_of $variant | grep -cE 'NET=y|MITIGATIONS is not|NR_CPUS=4')"
	done
}

@test "a shipped fragment is found by its name" {
	sweep 'fragments = tiny'
	build 1 --config-only
	holds "$(fact a .reason)" 'CONFIG_ACPI=y of the fragment tiny did not take effect'
}

# refused PLACE TEXT LINE...
refused() {
	sweep "${@:3}"
	build 2
	holds "$(cat messages)" "bootvet: $1: "
	holds "$(cat messages)" "$2"
	same '' "$(cat out.json)"
	[ ! -e cache ]
}

@test "bad input names its line, and nothing is written" {
	printf 'CONFIG_NET=y\nCONFIG_INET yes\n' >bad.config
	refused bad.config:2 '"CONFIG_INET yes" is no option' 'fragments = bad.config'
	refused s.ini:4 'did you mean "tiny"?' 'fragments = tiney'
	refused s.ini:4 'the source absent does not exist' 'source = absent'
	refused s.ini:4 'downloads no source' 'source = https://git.invalid/linux.git'
	refused s.ini:4 'is no kernel tree' 'source = linux/kernel'
	refused s.ini:4 'is no git repository' 'ref = v1'
	refused s.ini:4 'the config menuconfig does not exist' 'config = menuconfig'
	refused s.ini:4 'is no kernel config' 'config = s.ini'
	refused s.ini:4 'write CONFIG_NAME=VALUE' 'options = CONFIG_NET'
	refused s.ini:4 'did you mean "haswell"?' 'march = haswel'
	refused s.ini:4 'install the package clang-99' 'compiler = clang-99'
	refused s.ini:4 'LTO only with Clang' 'lto = thin' 'compiler = gcc'
	refused s.ini:4 'the patch absent.patch does not exist' 'patches = absent.patch'
	refused s.ini:4 'is no patch' 'patches = bad.config'
}

@test "a file with the name of a make target is not passed over in silence" {
	echo CONFIG_NR_CPUS=3 | tee defconfig >my_defconfig
	sweep 'config = defconfig, my_defconfig'
	build 0 --config-only
	holds "$(cat messages)" 'defconfig means the make target; write ./defconfig for the file'
	holds "$(config_of a-defconfig)" CONFIG_NR_CPUS=8
	holds "$(config_of a-my_defconfig)" CONFIG_NR_CPUS=3
}

@test "march takes the symbols of a tree that has them" {
	cat >>linux/arch/x86/Kconfig <<-EOF
		config X86_64_VERSION
			int "Level"
			default 2
			depends on GENERIC_CPU
		config X86_NATIVE_CPU
			bool "Native"
		config MATOM
			bool "Atom"
			depends on X86_32
	EOF
	printf 'CONFIG_MHASWELL=y\nCONFIG_X86_NATIVE_CPU=y\n' >base
	sweep 'config = base' 'march = generic, v3, haswell, native'
	build 0 --config-only
	for expected in 'generic GENERIC_CPU=y X86_64_VERSION=1' 'v3 GENERIC_CPU=y X86_64_VERSION=3' \
		'haswell MHASWELL=y' 'native MHASWELL=y X86_NATIVE_CPU=y'; do
		same "${expected#* }" "$(config_of "a-${expected%% *}" |
			grep -oP '^CONFIG_\K(GENERIC_CPU|MHASWELL|X86_64_VERSION|X86_NATIVE_CPU)=.*' | xargs)"
	done
	run ! grep -r KCFLAGS=-march cache/builds --include='*.log'
	sweep 'march = bonnell'
	build 0 --config-only
	grep -q KCFLAGS=-march=bonnell "$(fact a .log)"
	sweep 'march = bdver2'
	build 0 --config-only
	grep -q 'KCFLAGS=-march=bdver2 .*-mno-tbm' "$(fact a .log)"
}

@test "the base can be the running kernel's config" {
	need_mounts
	sweep 'config = running'
	mkdir boot
	printf '%s\n' CONFIG_EXPERT=y CONFIG_NR_CPUS=37 | tee "boot/config-$(uname -r)" | gzip >config.gz
	place=(boot /boot)
	[ ! -e /proc/config.gz ] || place=(config.gz /proc/config.gz)
	with_mounted "${place[@]}" bootvet build s.ini --json --config-only >out.json
	holds "$(fact a .config)" "running ($(uname -r))"
	grep -qx CONFIG_NR_CPUS=37 "$(fact a .config_file)"
}
