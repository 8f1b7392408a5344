/*
 * objtool finishes each object file after the compiler. When it meets what it can't handle, such as
 * an instruction that it doesn't know, older kernels' builds only warn and go on without its work.
 */
#include "host/kernel/scan/private.h"

/* struct jump_entry, in include/linux/jump_label.h: three offsets, each from its own place. */
#define JUMP_ENTRY_SIZE 16
#define JUMP_TARGET 4
#define JUMP_KEY 8
/* In the key, this asks objtool to turn the jump into a nop (arch/x86/include/asm/jump_label.h). */
#define KEY_WANTS_NOP 2

/* Shorter gaps in the ORC tables are the padding between functions. */
#define SHORTEST_GAP 256
/* Weak functions that were replaced have no entries. In Debian's kernels, that is 1 call to 700. */
#define ORC_ENTRIES_A_CALL 50
#define FEWEST_CALLS_WITHOUT_ORC 200

#define JUMPS_LEFT "static branches were left as jumps"

static struct bytes code_from(const struct object *object, uint64_t address)
{
	const struct section *section = object_code_at(object, address);

	return section ? bytes_from(section->bytes, address - section->address)
		       : (struct bytes){ 0 };
}

static bool is_jump(struct bytes code)
{
	return bytes_have(code, 0, "\xeb") || bytes_have(code, 0, "\xe9");
}

/* The table has no section of its own, but an entry proves itself: its jump leads to its target. */
static bool kernel_has_jumps_left(const struct object *object)
{
	const struct section *data = object_data(object, ".rodata");

	for (size_t at = 0; data && at + JUMP_ENTRY_SIZE <= data->bytes.size; at += 8) {
		int64_t key = (int64_t)bytes_number(data->bytes, at + JUMP_KEY, 8);
		struct decoded jump;
		struct bytes code;

		if (!(key & KEY_WANTS_NOP) || key != (int32_t)key)
			continue;
		code = code_from(object, table_follow(data, at));
		if (is_jump(code) && decode(code, &jump) &&
		    table_follow(data, at) + jump.length + (uint64_t)jump.distance ==
			    table_follow(data, at + JUMP_TARGET))
			return true;
	}
	return false;
}

static bool module_has_jumps_left(const struct object *object)
{
	Elf_Data *relocations = section_relocations(object_data(object, ".rela__jump_table"));
	GElf_Rela relocation;
	GElf_Sym symbol;
	uint64_t place = 0;

	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		if (!object_symbol(object, GELF_R_SYM(relocation.r_info), &symbol))
			continue;
		if (relocation.r_offset % JUMP_ENTRY_SIZE == 0)
			place = MODULE_ADDRESS(symbol.st_shndx,
					       symbol.st_value + (uint64_t)relocation.r_addend);
		else if (relocation.r_offset % JUMP_ENTRY_SIZE == JUMP_KEY &&
			 relocation.r_addend & KEY_WANTS_NOP && is_jump(code_from(object, place)))
			return true;
	}
	return false;
}

static bool static_calls_are_unlisted(const struct object *object)
{
	uint64_t start = 0, stop = 0;
	const char *name;
	GElf_Sym symbol;

	for (size_t i = 1; (name = object_symbol(object, i, &symbol)); i++) {
		if (streq(name, "__start_static_call_sites"))
			start = symbol.st_value;
		else if (streq(name, "__stop_static_call_sites"))
			stop = symbol.st_value;
	}
	return start && start == stop;
}

/* Data among the code has no calls that lead to compiled code. */
static size_t count_calls(const struct object *object, const struct hints *hints, struct range gap)
{
	struct bytes code = code_from(object, gap.start);
	size_t calls = 0;

	for (size_t at = 0; at < code.size && at < gap.end - gap.start; at++) {
		uint64_t target;

		if (code.data[at] != 0xe8)
			continue;
		target = gap.start + at + 5 + (uint64_t)(int32_t)bytes_number(code, at + 1, 4);
		calls += object_code_at(object, target) && hints_may_be_compiled(hints, target);
	}
	return calls;
}

static bool orc_has_holes(const struct object *object, const struct hints *hints)
{
	const struct section *places = object_data(object, ".orc_unwind_ip");
	size_t calls = 0;

	for (size_t i = 1; i < hints->unwound.count; i++) {
		struct range gap = { hints->unwound.items[i - 1].end,
				     hints->unwound.items[i].start };

		if (gap.end - gap.start >= SHORTEST_GAP)
			calls += count_calls(object, hints, gap);
	}
	return places && calls >= FEWEST_CALLS_WITHOUT_ORC &&
	       calls > places->bytes.size / 4 / ORC_ENTRIES_A_CALL;
}

const char *objtool_gave_up(const struct object *object, const struct hints *hints)
{
	if (object->is_module)
		return module_has_jumps_left(object) ? JUMPS_LEFT : NULL;
	if (kernel_has_jumps_left(object))
		return JUMPS_LEFT;
	if (static_calls_are_unlisted(object))
		return "the table of static calls is empty";
	if (object_data(object, ".orc_header") && !object_data(object, ".orc_unwind"))
		return "the ORC tables are empty";
	return orc_has_holes(object, hints) ? "the ORC tables leave out compiled code" : NULL;
}

const char *objtool_cannot_decode(const char *release, struct feature_set needs)
{
	if (!feature_set_has(needs, FEATURE_TBM) || (release && strverscmp(release, "6.18") >= 0))
		return NULL;
	return "it can't decode TBM instructions before Linux 6.18";
}
