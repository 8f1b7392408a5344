#!/usr/bin/env bats
# What "bootvet build" compiles, when it doesn't, and how pack takes the results.

load ../common
load ../build/common

@test "march and optimize reach the code, and the facts are recorded" {
	sweep 'march = generic, v3, haswell, znver2' '[variant o]' 'optimize = s, 3'
	build 0
	same '' "$(needs a-generic)"
	holds "$(needs a-v3)" bmi2
	same '-O2 -march=x86-64-v3 -mtune=generic' "$(fact a-v3 .flags)"
	same '-O2 -march=znver2 -mtune=znver2' "$(fact a-znver2 .flags)"
	same '-Os -mtune=generic -O3 -mtune=generic' "$(fact o-s .flags) $(fact o-3 .flags)"
	same "gcc $(gcc -dumpfullversion) 6.12.0-test, linux defconfig x86-64-v3" \
		"$(fact a-v3 '.compiler, .revision, .config, .march')"
	same "$(stat -c %s "$(fact a-v3 .kernel)")" "$(fact a-v3 .image)"
	same "$(size -A "$(fact a-v3 .vmlinux)" | awk '$1 == ".text" { print $2 }')" "$(fact a-v3 .text)"
	same "$(find "$(dirname "$(fact a-v3 .kernel)")" -name '*.ko' -printf %s)" "$(fact a-v3 .modules)"
	# The tree has a symbol for this one.
	grep -qx CONFIG_MHASWELL=y "$(fact a-haswell .config_file)"
	run ! grep KCFLAGS=-march "$(fact a-haswell .log)"
	grep -q 'CC=ccache gcc' "$(fact a-v3 .log)"
}

@test "the size of the text leaves out the linker's fill" {
	# shellcheck disable=SC2016 # $a is sed's
	patch_that kernel/fork.c '$a __asm__(".pushsection .text.z,\\"ax\\"; ret; .fill 1 << 20, 1, 0xcc; ret; .popsection");' \
		>fill.patch
	sweep '[variant filled]' 'patches = fill.patch'
	build 0
	[ "$(stat -c %s "$(fact filled .vmlinux)")" -gt $((1 << 20)) ]
	same $(($(fact a .text) + 2)) "$(fact filled .text)"
}

@test "a tree that overrides what was asked for is caught" {
	patch_that Makefile 's/^late_flags :=/& -march=x86-64 -O1/' >generic.patch
	patch_that Makefile 's/^late_flags :=/& -march=haswell/' >haswell.patch
	patch_that Makefile 's/^late_flags :=/& -mavx2/' >vector.patch
	patch_that Makefile 's/^late_flags :=/& -mtbm/' >tbm.patch
	# shellcheck disable=SC2016 # make's variable
	patch_that Makefile 's/ $(KCFLAGS)//' >deaf.patch
	sweep 'patches = generic.patch' 'march = v3' \
		'[variant b]' 'patches = generic.patch' 'optimize = s' \
		'[variant c]' 'patches = haswell.patch' 'march = generic' \
		'[variant d]' 'patches = vector.patch' \
		'[variant e]' 'patches = deaf.patch' 'march = v2' \
		'[variant f]' 'patches = tbm.patch'
	build 1
	holds "$(fact f .reason)" 'objtool gave up on the kernel'
	holds "$(fact a .reason)" 'march x86-64-v3 did not take effect'
	holds "$(fact b .reason)" 'optimize = s did not take effect: the compiler got -O1'
	holds "$(fact c .reason)" 'which x86-64 lacks'
	holds "$(fact d .reason)" 'vector code got into the kernel'
	holds "$(fact e .reason)" '-march=x86-64-v2 did not reach the compiler'
}

@test "a second build does nothing, and each changed input builds again" {
	echo CONFIG_NET=y >f.config
	echo CONFIG_NR_CPUS=4 >base
	patch_that kernel/fork.c '1a int first;' >p.patch
	sweep 'config = base' 'fragments = f.config' 'patches = p.patch'
	build 0
	before=$(snapshot cache)
	touch linux/notes.txt f.config
	echo 'cmdline = nosmt' >>s.ini
	KCFLAGS=-O1 build 0
	same up-to-date "$(facts .status)$(cat messages)"
	same "$before" "$(snapshot cache)"
	for change in 'echo CONFIG_INET=y >>f.config' 'echo CONFIG_EXPERT=y >>base' \
		'sed -i s/first/second/ p.patch' 'echo >>linux/kernel/driver.c' 'echo optimize = s >>s.ini' \
		"truncate -s 100 \$(fact a .kernel)"; do
		eval "$change"
		KCFLAGS=-O1 build 0
		same "$change: built" "$change: $(facts .status)"
	done
	holds "$(facts .flags)" -Os
	build 0 --force
	same built "$(facts .status)"
}

@test "variants that differ only in command line or tunes share a build" {
	sweep '[variant b]' 'from = a' 'cmdline = console=ttyS0,115200' 'tune.thp = always'
	build 0
	same 'a null b a' "$(facts '.name, .shares')"
	same "$(fact a .kernel)" "$(fact b .kernel)"
	same 1 "$(grep -c ^Building messages)"
}

@test "a failed build names its log, and the others go on" {
	echo '@@ nonsense' | sed '1i --- a/x' >bad.patch
	sweep 'options = BROKEN=y' '[variant b]' 'patches = bad.patch' '[variant c]'
	build 1
	same 'failed failed built' "$(facts .status)"
	holds "$(fact a .reason)" "error: #error this kernel is broken; see $(fact a .log)"
	grep -q 'this kernel is broken' "$(fact a .log)"
	holds "$(fact b .reason)" "the patch bad.patch doesn't apply"
}

@test "the user's tree is never written to, even if it is patched, or was built in" {
	mkdir series
	patch_that kernel/fork.c '1a int first;' >series/1.patch
	patch_that kernel/driver.c '1a int second;' | gzip >series/2.patch.gz
	sweep 'patches = series, none'
	before=$(snapshot linux)
	build 0
	same "$before" "$(snapshot linux)"
	holds "$(nm "$(fact a-series .vmlinux)")" first
	holds "$(fact a-series .revision)" 'patched with 1.patch, 2.patch.gz'

	make -s -C linux defconfig
	sed -i s/NR_CPUS=8/NR_CPUS=12/ linux/.config
	mv linux 'my linux'
	sed -i 's/= linux/= my linux/' s.ini
	before=$(snapshot 'my linux')
	build 0
	same "$before" "$(snapshot 'my linux')"
	grep -qx CONFIG_NR_CPUS=12 "$(fact a-none .config_file)"
	run ! grep -w first <(nm "$(fact a-none .vmlinux)")
}

@test "a source may be a tarball, or any commit of a repository" {
	tar -cJf linux-1.tar.xz linux
	new_repository linux
	git -C linux add .
	git -C linux commit -qm one
	git -C linux tag v1
	echo 'int second;' >>linux/kernel/fork.c
	git -C linux commit -qam two
	echo 'int third;' >>linux/kernel/fork.c
	sweep 'ref = v1, HEAD' '[variant work]' '[variant tar]' 'source = linux-1.tar.xz'
	before=$(snapshot linux)
	build 0
	same "$before" "$(snapshot linux)"
	for expected in 'a-v1 ' 'a-HEAD second' 'work second third' 'tar '; do
		same "${expected#* }" "$(nm "$(fact "${expected%% *}" .vmlinux)" | grep -Eo 'second|third' | xargs)"
	done
	same "6.12.0-test, git $(git -C linux rev-parse --short=12 v1)" "$(fact a-v1 .revision)"
	holds "$(fact work .revision)" 'with changes'
	sweep 'ref = v9'
	build 2
	holds "$(cat messages)" 's.ini:4: linux has no branch, tag or commit "v9"'
}

@test "what git writes to stderr is neither a commit nor a change" {
	new_repository linux
	git -C linux add .
	git -C linux commit -qm one
	program git "$(command -v git) \"\$@\" || exit" 'echo "warning: noise" >&2'
	sweep
	build 0
	same "6.12.0-test, git $(git -C linux rev-parse --short=12 HEAD)" "$(fact a .revision)"
}

@test "post_link rewrites the kernel that is packed, and must do so" {
	# shellcheck disable=SC2016 # the script's own
	echo 'objcopy --add-symbol bolted=.text:0 "$VMLINUX"' >bolt.sh
	sweep 'post_link = true a,b; sh bolt.sh' '[variant b]' 'post_link = true' \
		'[variant c]' 'post_link = echo no profile; false'
	build 1
	same 'a built b failed c failed' "$(facts '.name, .status')"
	tail -c +1025 "$(fact a .kernel)" | zcat 2>/dev/null | grep -ac bolted
	holds "$(fact b .reason)" 'post_link left vmlinux as it was'
	holds "$(fact c .reason)" 'post_link failed: no profile'
	sed -i s/bolted/again/ bolt.sh
	build 1
	holds "$(fact a .status) $(nm "$(fact a .vmlinux)" | grep -o again)" 'built again'
}

@test "a build that is stopped leaves no kernel and no process, and a second one waits for it" {
	sweep 'options = SLOW=y'
	touch hold
	bootvet build s.ini 2>first 3>&- &
	first=$!
	until compgen -G 'cache/builds/sources/*.objects*/started'; do sleep 0.1; done
	bootvet build s.ini --json >out.json 2>second 3>&- &
	second=$!
	until grep -q 'Waiting for another bootvet' second; do sleep 0.1; done
	kill -STOP $second
	kill $first
	wait $first || holds "$(cat first)" Stopped
	same '' "$(pgrep -f "$PWD/(hold|cache)")$(find cache -name bzImage)"
	rm hold
	kill -CONT $second
	wait $second
	same built "$(facts .status)"
}

# start_held COMMAND...: in the background as $held, up to the middle of the build.
start_held() {
	sweep 'options = SLOW=y'
	touch hold
	bootvet "$@" 2>messages 3>&- &
	held=$!
	until compgen -G 'cache/builds/sources/*.objects*/started'; do sleep 0.1; done
}

# ends_with STATUS TEXT: lets that build go on.
ends_with() {
	local status=0
	rm hold
	wait $held || status=$?
	holds "$(tr -s ' \n' ' ' <messages)" "$2"
	same "$1" $status
}

@test "kill -9 leaves no make behind" {
	start_held build s.ini
	kill -9 $held
	for _ in {1..50}; do pgrep -f "$PWD/(hold|cache)" >/dev/null && sleep 0.1; done
	same '' "$(pgrep -f "$PWD/(hold|cache)")"
}

@test "a kernel whose source was edited during the build is not kept" {
	start_held build s.ini
	echo 'int late;' >>linux/kernel/fork.c
	ends_with 1 'linux was edited during the build'
	same '' "$(find cache/builds -maxdepth 2 -name bzImage)"
}

@test "pack notices a kernel that was swapped, and an image that came into use, while it built" {
	sweep
	build 0
	cp "$(fact a .kernel)" bzImage
	printf '%s\n' '[variant ready]' 'kernel = bzImage' '[variant a]' 'source = linux' 'options = SLOW=y' >two.ini
	start_held pack two.ini -o s.img
	echo >>bzImage
	ends_with 2 'the kernel of variant ready changed'
	rm -r cache/builds
	start_held pack two.ini -o s.img
	echo mine >s.img
	ends_with 2 's.img exists and is not an image that bootvet made'
	same mine "$(cat s.img)"
}

@test "pack builds what is missing, records it, and leaves out what fails" {
	printf '# lowers-security: open to Spectre\nCONFIG_MITIGATIONS=n\n' >trim.config
	sweep 'fragments = trim.config' '[variant b]' 'options = BROKEN=y' '[variant c]' 'march = native'
	run -1 --separate-stderr bootvet pack s.ini -o s.img --json
	same 'a c' "$(jq -r '[.slots[].variant] | unique | join(" ")' <<<"$output")"
	holds "$(jq -r '.rejected[] | "\(.variant): \(.reason)"' <<<"$output")" 'b: it was not built'
	plan=$(mtype -i s.img@@2M ::/bootvet/a0.img | cpio -i --quiet --to-stdout '*bootvet/plan')
	grep -E '^build variant=0 compiler=gcc.* text=[0-9]+ image=[0-9]+ modules=[0-9]+ flags=-O2' <<<"$plan"
	grep '^caution variant=0 text=.*lowers.*security.*Spectre' <<<"$plan"
	grep '^caution variant=2 text=.*native.*another.*machine' <<<"$plan"
	same 'rejected' "$(bootvet report s.img --format json | jq -r '.slots[] | select(.variant == "b").status')"

	run -1 --separate-stderr bootvet pack s.ini -o s.img --cpu host
	# shellcheck disable=SC2154 # bats sets it
	[[ $stderr != *'another machine'* && $stderr != *'Building a'* ]]
	build 1
	[[ $(fact c .march) == 'native ('?*')' ]]

	sweep 'options = BROKEN=y'
	run -2 bootvet pack s.ini -o t.img
	holds "$output" 'no variant was built'
}

@test "pack checks the named kernels before it builds any" {
	sweep '[variant b]' 'kernel = absent'
	run -2 bootvet pack s.ini -o s.img
	holds "$output" 's.ini:5: the kernel absent does not exist'
	[ ! -e cache ]
}

@test "a tarball that is none is bad input, and the other variants are still built" {
	echo text >linux.tar.xz
	tar -cf other.tar linux/kernel
	sweep 'source = linux.tar.xz, other.tar' '[variant b]'
	build 2
	same 'failed failed built' "$(facts .status)"
	holds "$(cat messages)" "can't unpack linux.tar.xz"
	holds "$(cat messages)" 'other.tar holds no kernel tree'
}

@test "--prune keeps this sweep's builds, and what is not bootvet's" {
	sweep 'optimize = s, 2'
	build 0
	old=$(fact a-2 .kernel)
	touch cache/builds/notes
	sweep 'optimize = s'
	build 0 --prune
	same up-to-date "$(facts .status)"
	[ -f "$(fact a .kernel)" ]
	[ -f cache/builds/notes ]
	[ ! -e "$old" ]
}

@test "under sudo, the calling user's finished kernel is taken, and their cache is only read" {
	need_mounts
	sweep 'optimize = s'
	BOOTVET_CACHE=$PWD/home/.cache/bootvet build 0
	theirs=$(fact a .kernel) before=$(snapshot home)
	echo "caller:x:1000:1000::$PWD/home:/bin/sh" >passwd
	SUDO_USER=caller with_mounted passwd /etc/passwd bootvet build s.ini --json >out.json
	same "up-to-date $theirs" "$(facts '.status, .kernel')"
	SUDO_USER=caller with_mounted passwd /etc/passwd bootvet build s.ini --json --force >out.json
	holds "$(facts '.status, .kernel')" "built $PWD/cache/"
	same "$before" "$(snapshot home)"
}
