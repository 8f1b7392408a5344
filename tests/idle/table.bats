#!/usr/bin/env bats
# The patch of "idle_table", on Bochs's Tiger Lake. It builds a kernel: make test-idle-table.

load ../common
load bochs

@test "the generated patch turns ACPI's states into a native table" {
	cd "$BATS_TEST_TMPDIR"
	need_bochs
	cat >s.ini <<-END
		[sweep]
		boots = 1
		loads = none
		idle.settle = 0.2
		idle.window = 0.5
		preflight = warn
		store_wait = 0
		[variant stock]
		kernel = $(generic_kernel)/bzImage
		[variant patched]
		source = $(linux_tarball)
		config = tinyconfig tiny
		idle_table = TIGERLAKE_L like KABYLAKE_L
		idle.table = native
		idle.min_core_deep = 90%
	END
	bootvet pack s.ini -o disk.img
	"$TOP/tests/idle/bochs.sh" disk.img tigerlake "$TOP/tests/idle/cst.asl"

	idle_of() { grep -a "^@BV1 [0-9a-f]* $1 [0-9]* idle$2 " console.log; }
	states_of() { idle_of "$1" _state | grep -o ' name=[^ ]*' | cut -d= -f2 | xargs; }
	printf '# %s\n' "$(idle_of 1)" "$(states_of 1)" "$(idle_of 2)" "$(states_of 2)" >&3
	holds "$(idle_of 1)" ' table=acpi '
	holds "$(idle_of 2)" ' table=native '
	same 'POLL C1_ACPI C2_ACPI C3_ACPI' "$(states_of 1)"
	holds "$(states_of 2)" 'POLL C1 C1E'
	only_bochs_fails
}
