#!/usr/bin/env bats
load ../common
load ../cpu

V1="fpu cx8 cmov mmx fxsr sse sse2 lm"
V2="$V1 pni ssse3 cx16 sse4_1 sse4_2 popcnt lahf_lm"
V3="$V2 fma movbe xsave avx f16c abm bmi1 avx2 bmi2"

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# cpu SOURCE FILTER
cpu() {
	bootvet cpu --cpu "$1" --json | jq -rc "$2"
}

# cpuinfo MODEL FLAGS
cpuinfo() {
	printf 'processor\t: 0\nvendor_id\t: GenuineIntel\nmodel name\t: %s\nflags\t\t: %s\n' "$1" "$2"
	printf 'vmx flags\t: vnmi ept\n\n'
}

@test "every dump of a real CPU has its level" {
	need_data
	local rows=0
	while IFS=$'\t' read -r file level _; do
		same "$file $level" "$file $(cpu "$DATA/cpuid/$file" .level)"
		rows=$((rows + 1))
	done < <(tail -n +2 "$DATA/cpuid/INDEX.tsv")
	[ $rows -ge 14 ]
}

@test "real CPUs get the -march of their kind, and cut-down ones a level" {
	need_data
	while read -r pattern expected; do
		same "$expected" "$(cpu "$(compgen -G "$DATA/$pattern")" '"\(.march) \(.hybrid)"')"
	done <<-EOF
		cpuid/*a10-6800k* bdver2 false
		cpuid/*phenom* amdfam10 false
		cpuid/*ryzen-5-3600* znver2 false
		cpuid/*n270* null false
		cpuid/*j4105* goldmont-plus false
		cpuid/*3570k* ivybridge false
		cpuid/*14700k* alderlake true
		cpuid/*4770* haswell false
		cpuid/*7900x* skylake-avx512 false
		cpuid/*e6750* core2 false
		cpuid/*n95* alderlake false
		cpuid/*g4400* x86-64-v2 false
		cpuid/*p6100* core2 false
		cpuid/zhaoxin* x86-64-v2 false
		idle/genoa0.txt znver4 false
		idle/rpl0.txt alderlake true
		idle/snr0.txt tremont false
	EOF
}

# MARCH_CC names another GCC to compare with.
@test "made-up CPUs get the level and the -march of their kind" {
	while read -r vendor expected flags; do
		cpuinfo made-up "$flags" | sed "s/GenuineIntel/$vendor/" >info
		same "$expected" "$(cpu ./info '"\(.level),\(.march)"')"
	done <<-EOF
		GenuineIntel 1,core2 $V1 pni ssse3 cx16 lahf_lm
		GenuineIntel 2,ivybridge $V2 xsave xsaveopt avx f16c pclmulqdq aes fsgsbase rdrand
		GenuineIntel 3,haswell $V3 xsaveopt pclmulqdq aes fsgsbase rdrand
		GenuineIntel 0,null ${V1/ lm/}
		AuthenticAMD 1,amdfam10 $V1 pni cx16 lahf_lm popcnt abm sse4a 3dnow 3dnowext 3dnowprefetch
	EOF
}

@test "every -march of the compiler has the features that the compiler gives it" {
	local cc=${MARCH_CC:-gcc} names known disputed ours theirs
	names=$(LC_ALL=C "$cc" -march=none -E - </dev/null 2>&1 | sed -n 's/.*switch are: //p' | cut -d';' -f1)
	[ "$(wc -w <<<"$names")" -ge 60 ]
	# Both sides are spelt as the compiler's macros are. GCC's versions differ on the last two,
	# and it takes prefetchw for granted with 3DNow!.
	spell() {
		tr -d _ | sed -E 's/^bmi1$/bmi/; s/^pclmulqdq$/pclmul/; s/^rdrand$/rdrnd/; s/^lahflm$/lahfsahf/
			s/^cx16$/gcchavesynccompareandswap16/; s/^3dnowext$/3dnowa/; s/^keylocker$/kl/
			s/^apx$/apxf/; s/^prefetchw$/prfchw/; s/^3dnow$/&\nprfchw/
			/^(lm|fpu|cx8|cmov|cldemote|avx512vp2intersect)$/d' | sort -u
	}
	known=$(sed -n 's/^FEATURE([^"]*"\([^"]*\)".*/\1/p' "$TOP/lib/feature.def" | spell)
	for name in ${names/ native/}; do
		# GCC 14 differs from its successors on these.
		case $name in
		graniterapids*) disputed=avx101 ;;
		pantherlake | clearwaterforest) disputed='kl|prefetchi' ;;
		*) disputed= ;;
		esac
		ours=$(cpu "$name" '.features[]' | spell | grep -vxE "$disputed")
		theirs=$("$cc" -march="$name" -dM -E - </dev/null | cut -d' ' -f2 | tr '[:upper:]' '[:lower:]' |
			spell | grep -xF "$known" | grep -vxE "$disputed")
		same "$name: ${theirs//$'\n'/ }" "$name: ${ours//$'\n'/ }"
	done
}

@test "names newer than GCC 12 have their levels and a fallback" {
	for pair in raptorlake:3 meteorlake:3 arrowlake:3 lunarlake:3 pantherlake:3 sierraforest:3 \
		graniterapids:4 znver4:4 znver5:4; do
		same "$pair" "$(cpu "${pair%:*}" '"\(.march):\(.level)"')"
	done
	holds "$(bootvet cpu --cpu znver5)" "znver5, or znver3 for a compiler as old as GCC 12"
	same CONFIG_MZEN5=y "$(cpu znver5 .kconfig)"
	same CONFIG_X86_64_VERSION=3 "$(cpu -march=X86_64_V3 .kconfig)"
	same CONFIG_MHASWELL=y "$(cpu core-avx2 .kconfig)"
	same x86-64 "$(cpu x86-64-v1 .march)"
}

@test "this machine has the level that the dynamic loader finds, from every source" {
	need cpuid
	local level
	level=$(/lib64/ld-linux-x86-64.so.2 --help | sed -n 's/.*x86-64-v\(.\) (supported.*/\1/p' | head -1)
	cpuid -r >dump
	cpuid -1 -r >one
	lscpu >plain
	lscpu --json >json
	bootvet capture >captured
	for source in host /proc/cpuinfo dump one plain json captured; do
		same "$source ${level:-1}" "$source $(cpu "$source" .level)"
	done
	same "$(cpu host .features)" "$(cpu dump .features)"
	same "$(cpu host .features)" "$(cpu captured .features)"
	same "$(cpu /proc/cpuinfo .features)" "$(cpu - .features <json)"
}

@test "the flags decide, not the model's name" {
	cpuinfo "Intel(R) Core(TM) i9-14900K" "$V2" >info
	same '[2,"nehalem"]' "$(cpu info '[.level, .march]')"
	cpuinfo "Intel(R) Atom(TM)" "$(tr ' ' '\n' <<<"$V3" | sort | xargs)" >sorted
	same 3 "$(cpu sorted .level)"
}

@test "a hybrid CPU has what all its cores have" {
	{ echo "CPU 0:" && haswell && echo "CPU 1:" && haswell 0x26ab; } >dump
	same '[2,true,["bmi2"]]' "$(cpu dump '[.level, .hybrid, .some_cores_only]')"
	{ cpuinfo A "$V3 avx512f" && cpuinfo A "$V3"; } >info
	same '[3,true,["avx512f"]]' "$(cpu info '[.level, .hybrid, .some_cores_only]')"
}

@test "a leaf above the CPU's highest is not believed" {
	haswell | sed '1s/eax=0x0000000d/eax=0x00000005/' >dump
	same false "$(cpu dump '.features | any(. == "bmi2")')"
}

@test "dumps are read however they are spaced, saved or quoted" {
	haswell >plain
	sed -E 's/ *0x(.{8}) 0x(..): eax=0x(.{8}) ebx=0x(.{8}) ecx=0x(.{8}) edx=0x/\UCPUID \1: \3-\4-\5-/' plain >aida
	sed 's/: /\t/; s/-/ /g' aida >tabbed
	sed 's/$/\r/' aida | iconv -t UTF-16 >windows
	sed 's/^/> /' plain >quoted
	same '[3,"haswell"]' "$(cpu plain '[.level, .march]')"
	for file in aida tabbed windows quoted; do
		same "$file $(cpu plain .features)" "$file $(cpu $file .features)"
	done
}

@test "lscpu's flags are read in any language, wrapped at any column" {
	cpuinfo A "$V3 3dnowprefetch sgx_lc fma4" >info
	for width in $(seq 30 50); do
		{ echo "Anbieterkennung: GenuineIntel" && echo "Markierungen: $V3 3dnowprefetch sgx_lc fma4" |
			fold -w "$width" | sed 's/ *$//; 2,$s/^/      /' && echo "L1d: 32 KiB"; } >wrapped
		same "$(cpu info '[.march, .features]')" "$(cpu wrapped '[.march, .features]')"
	done
}

@test "a dump that stops early leaves the level unknown" {
	haswell | head -2 >dump
	run -3 bootvet cpu --cpu dump --json
	same null "$(jq .level <<<"$output")"
}

@test "bad input says what is wrong and where" {
	run -2 bootvet cpu --cpu hasswell
	holds "$output" 'did you mean "haswell"?'
	run -2 bootvet cpu --cpu ./nothing
	holds "$output" "./nothing: No such file"
	run -2 bootvet cpu --cpu "$BUILD/bootvet"
	holds "$output" "is not text"
	printf 'processor\t: 0\nFeatures\t: fp asimd aes\n' >arm
	run -2 bootvet cpu --cpu arm
	holds "$output" "nor the flags of an x86 CPU"
	haswell | head -c -5 >cut.txt
	run -2 bootvet cpu --cpu cut.txt
	holds "$output" "cut.txt:7: leaf 0x80000001 doesn't have four registers"
	haswell | tail -n +2 >headless
	run -2 bootvet cpu --cpu headless
	holds "$output" "headless:1: the dump starts at leaf 0x1"
}

@test "the text stays inside 100 columns" {
	bootvet cpu --cpu diamondrapids >text
	bootvet cpu --cpu /proc/cpuinfo >>text
	[ "$(wc -L <text)" -le 100 ]
}

@test "a CPU's name can't steer the terminal" {
	cpuinfo $'Test\e[2J\aCPU' "$V1" >info
	same 'Test [2J CPU' "$(cpu info .model)"
}
