#include "host/kernel/scan/private.h"

/* struct orc_entry, in arch/x86/include/asm/orc_types.h. Register 0 means "undefined". */
#define ORC_ENTRY_SIZE 6
#define ORC_SP_REGISTER 4

/* Where x86_capability[] lies in struct cpuinfo_x86, give or take the kernel's version. */
#define CAPABILITIES_START 32
#define CAPABILITIES_END 144

/* struct alt_instr, in arch/x86/include/asm/alternative.h: two offsets, then the feature. */
#define ALTERNATIVE_FEATURE 8

static const struct alternative_layout {
	size_t size, replacement_length;
} layouts[] = {
	{ 14, 13 }, /* since Linux 6.3 */
	{ 12, 11 },
	{ 13, 11 }, /* before Linux 5.13 */
};

/* The kernel's numbers for features, from arch/x86/include/asm/cpufeatures.h. */
static const struct {
	unsigned int number;
	enum feature feature;
} numbers[] = {
	{ 4 * 32 + 20, FEATURE_SSE4_2 }, { 4 * 32 + 22, FEATURE_MOVBE },
	{ 4 * 32 + 23, FEATURE_POPCNT }, { 6 * 32 + 0, FEATURE_LAHF_LM },
	{ 6 * 32 + 5, FEATURE_LZCNT },	 { 6 * 32 + 21, FEATURE_TBM },
	{ 9 * 32 + 3, FEATURE_BMI1 },	 { 9 * 32 + 8, FEATURE_BMI2 },
	{ 9 * 32 + 19, FEATURE_ADX },
};

uint64_t table_follow(const struct section *table, size_t offset)
{
	return table->address + offset + (uint64_t)(int32_t)bytes_number(table->bytes, offset, 4);
}

static void read_orc(const struct object *object, struct hints *hints)
{
	const struct section *places = object_data(object, ".orc_unwind_ip");
	const struct section *entries = object_data(object, ".orc_unwind");
	size_t count = places ? places->bytes.size / 4 : 0;
	uint64_t start = 0, last = 0;

	if (!entries || entries->bytes.size != count * ORC_ENTRY_SIZE)
		return;
	for (size_t i = 0; i < count; i++) {
		uint64_t address = table_follow(places, 4 * i);
		bool defined = entries->bytes.data[i * ORC_ENTRY_SIZE + ORC_SP_REGISTER] & 0x0f;

		/* Before Linux 5.6, the table was sorted only at boot. */
		if (address < last) {
			hints->unwound.count = 0;
			return;
		}
		last = address;
		if (defined && !start) {
			start = address;
		} else if (!defined && start) {
			array_add(&hints->unwound, (struct range){ start, address });
			start = 0;
		}
	}
	if (start)
		array_add(&hints->unwound, (struct range){ start, UINT64_MAX });
}

Elf_Data *section_relocations(const struct section *section)
{
	return section && starts_with(section->name, ".rela") ? elf_getdata(section->handle, NULL)
							      : NULL;
}

/* For each 32-bit offset in a table, by its place: where it points. The caller frees them. */
static uint64_t *follow_all(const struct object *object, const struct section *table)
{
	Elf_Data *relocations = section_relocations(object_data(object, ".rela.altinstructions"));
	uint64_t *targets = xcalloc(table->bytes.size, sizeof(*targets));
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (size_t at = 0; !object->is_module && at < table->bytes.size; at++)
		targets[at] = table_follow(table, at);
	for (int i = 0; object->is_module && gelf_getrela(relocations, i, &relocation); i++)
		if (relocation.r_offset < table->bytes.size &&
		    object_symbol(object, GELF_R_SYM(relocation.r_info), &symbol))
			targets[relocation.r_offset] = MODULE_ADDRESS(
				symbol.st_shndx, symbol.st_value + (uint64_t)relocation.r_addend);
	return targets;
}

static const struct alternative_layout *find_layout(const struct object *object, size_t size,
						    const uint64_t *targets)
{
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		size_t at = 0;

		while (at < size && object_code_at(object, targets[at]))
			at += layouts[i].size;
		if (at == size)
			return &layouts[i];
	}
	return NULL;
}

static void read_alternatives(const struct object *object, struct hints *hints)
{
	const struct section *table = object_data(object, ".altinstructions");
	auto_free uint64_t *targets = table ? follow_all(object, table) : NULL;
	const struct alternative_layout *layout =
		table ? find_layout(object, table->bytes.size, targets) : NULL;

	for (size_t at = 0; layout && at < table->bytes.size; at += layout->size) {
		uint64_t number = bytes_number(table->bytes, at + ALTERNATIVE_FEATURE, 2);

		/* One with a replacement, such as hweight's popcnt, guards only that. */
		if (bytes_number(table->bytes, at + layout->replacement_length, 1))
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
			if (numbers[i].number == number)
				array_add(&hints->tests,
					  (struct feature_test){ targets[at], numbers[i].feature });
	}
	array_sort(&hints->tests);
}

/* Whether the code has a boot_cpu_has(). Those in .altinstr_aux belong to static_cpu_has(). */
static bool reads_capabilities(const struct object *object, size_t boot_cpu_data)
{
	for (size_t i = 0; i < object->data.count; i++) {
		const struct section *section = &object->data.items[i];
		Elf_Data *relocations =
			strstr(section->name, ".text") ? section_relocations(section) : NULL;
		GElf_Rela relocation;

		for (int j = 0; gelf_getrela(relocations, j, &relocation); j++)
			if (GELF_R_SYM(relocation.r_info) == boot_cpu_data &&
			    relocation.r_addend >= CAPABILITIES_START &&
			    relocation.r_addend < CAPABILITIES_END)
				return true;
	}
	return false;
}

static void read_imports(const struct object *object, struct hints *hints)
{
	size_t boot_cpu_data = 0;
	const char *name;
	GElf_Sym symbol;

	hints->exports = object_data(object, "__ksymtab_strings") != NULL;
	hints->patches_features = object_data(object, ".rela.altinstr_aux") != NULL;
	for (size_t i = 1; (name = object_symbol(object, i, &symbol)); i++) {
		if (symbol.st_shndx != SHN_UNDEF)
			continue;
		if (strstr(name, "_fpu_") || starts_with(name, "fpregs_"))
			hints->borrows_fpu = true;
		if (starts_with(name, "fpregs_") || streq(name, "switch_fpu_return"))
			hints->manages_fpu = true;
		if (streq(name, "x86_match_cpu") || streq(name, "cpu_has_xfeatures"))
			hints->reads_features = true;
		if (streq(name, "boot_cpu_data"))
			boot_cpu_data = i;
	}
	if (boot_cpu_data && reads_capabilities(object, boot_cpu_data))
		hints->reads_features = true;
}

void hints_read(const struct object *object, struct hints *hints)
{
	*hints = (struct hints){ 0 };
	read_alternatives(object, hints);
	if (object->is_module)
		read_imports(object, hints);
	else
		read_orc(object, hints);
}

void hints_free(struct hints *hints)
{
	free(hints->unwound.items);
	free(hints->tests.items);
}

bool hints_may_be_compiled(const struct hints *hints, uint64_t address)
{
	size_t rank = array_rank(&hints->unwound, address);

	return !hints->unwound.count || (rank && address < hints->unwound.items[rank - 1].end);
}

struct feature_set hints_tested(const struct hints *hints, struct range range)
{
	struct feature_set tested = { 0 };

	for (size_t i = array_rank(&hints->tests, range.end - 1);
	     i > 0 && hints->tests.items[i - 1].address >= range.start; i--)
		feature_set_add(&tested, hints->tests.items[i - 1].feature);
	return tested;
}
