# shellcheck shell=bash
# A made-up description of a target, as "bootvet describe" writes one.

# describe RECORD...: writes the folder "laptop".
describe() {
	mkdir -p laptop/firmware
	"$TOP/tests/idle/capture.sh" flags='fpu cx8 cmov mmx fxsr sse sse2 syscall lm' >laptop/capture
	printf '%s\n' "target format=1 records=$# memory_mib=512 ${HEAD:-}" "$@" >laptop/home
}
