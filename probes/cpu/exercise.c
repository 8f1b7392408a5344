#include "probes/cpu/private.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

/* From Documentation/arch/x86/xstate.rst and elf_auxvec.rst. */
#define REQUEST_XSTATE_PERMISSION 0x1023
#define XSTATE_TILE_DATA 18
#define AUXV_FSGSBASE 0x2

#define OSPKE_BIT 4 /* of CPUID leaf 7's ECX */

/* LDTILECFG's operand. */
struct tile_config {
	uint8_t palette, start_row, reserved[14];
	uint16_t bytes_a_row[16];
	uint8_t rows[16];
};

/* They are functions in assembly, so every register that they change is the caller's to save. */
typedef void instruction_function(void *memory, const struct tile_config *tiles);

#define INSTRUCTION(id, text) \
	instruction_function exercise_##id; \
	__asm__(".pushsection .text\n" \
		"exercise_" #id ":\n" \
		"xor %eax, %eax; xor %ecx, %ecx; xor %edx, %edx\n" text "\n" \
		"ret\n" \
		".globl exercise_" #id "\n" \
		".popsection");
#include "probes/cpu/instructions.def"
#undef INSTRUCTION

static instruction_function *const instructions[FEATURE_COUNT] = {
#define INSTRUCTION(id, text) [FEATURE_##id] = exercise_##id,
#include "probes/cpu/instructions.def"
#undef INSTRUCTION
};

bool exercise_exists(enum feature feature)
{
	return instructions[feature];
}

static int run_instruction(const void *data)
{
	static const struct tile_config tiles = { .palette = 1,
						  .bytes_a_row = { 64, 64, 64 },
						  .rows = { 16, 16, 16 } };
	_Alignas(64) uint8_t memory[1024] = { 0 };
	const enum feature *feature = data;

	if (feature_info(*feature)->state == FEATURE_STATE_AMX &&
	    syscall(SYS_arch_prctl, REQUEST_XSTATE_PERMISSION, XSTATE_TILE_DATA))
		return EPERM;
	instructions[*feature](memory, &tiles);
	return 0;
}

int exercise_run(enum feature feature)
{
	int result = run_in_child(run_instruction, &feature);

	if (result > CHILD_SIGNALLED)
		return result - CHILD_SIGNALLED;
	return result > 0 ? -result : result;
}

/* The kernel takes a flag away when it is told to (clearcpuid=), or knows of an erratum. */
static struct feature_set hidden_by_kernel(const struct machine *machine)
{
	struct feature_set listed = { 0 }, hidden = { 0 };
	char flags[8192];

	if (machine_cpuinfo(machine, "flags", flags, sizeof(flags)))
		return hidden;
	feature_set_parse(&listed, flags);
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
		if (feature_info(feature)->cpuinfo && !feature_set_has(listed, feature))
			feature_set_add(&hidden, feature);
	return hidden;
}

struct feature_set exercise_offered(const struct machine *machine, uint32_t cpu,
				    struct feature_set has)
{
	struct feature_set offered = feature_set_minus(has, hidden_by_kernel(machine));
	struct cpuid_leaf leaf = { 0 };
	uint64_t enabled = 0;

	if (machine_xcr0(machine, cpu, &enabled)) {
		feature_set_remove(&offered, FEATURE_XSAVE);
		feature_set_remove(&offered, FEATURE_XSAVEOPT);
		feature_set_remove(&offered, FEATURE_XSAVEC);
	}
	for (EACH_FEATURE(feature, has))
		if (feature_info(feature)->state & ~enabled)
			feature_set_remove(&offered, feature);

	machine_cpuid(machine, cpu, 7, 0, &leaf);
	if (!(leaf.ecx >> OSPKE_BIT & 1))
		feature_set_remove(&offered, FEATURE_PKU);
	if (!(getauxval(AT_HWCAP2) & AUXV_FSGSBASE))
		feature_set_remove(&offered, FEATURE_FSGSBASE);
	return offered;
}
