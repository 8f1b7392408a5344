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
	tar -xf "$tarball" -C linux --strip-components=1
	sed -i '/^SYSCALL_DEFINE0(getppid)/,/^$/s|^$|/* planted */|' linux/kernel/sys.c
	git -C linux init -q -b main
	git -C linux -c core.compression=0 add -Af
	git -C linux config gc.auto 0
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
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
	printf '%s\n' '[sweep]' 'loads = syscall' 'work = 0.01' 'idle.window = 0' 'idle.timers = off' 'timeout = 60' \
		'[variant linux]' 'source = linux' 'config = tinyconfig tiny' >s.ini
}

@test "five instructions in a system call are traced to their commit" {
	bisect 0 --good first --bad slow --test syscall
	same "$(commit_of cost)" "$(jq -r .first_bad out.json)"
	holds "$(jq -r '.functions[0]' out.json)" 'getppid +5.00'
}

@test "a panic is traced to its commit" {
	bisect 0 --good slow --bad dead
	same "$(commit_of panic)" "$(jq -r .first_bad out.json)"
}

@test "a hang is traced to its commit" {
	bisect 0 --good sound --bad main
	same "$(commit_of hang)" "$(jq -r .first_bad out.json)"
}
