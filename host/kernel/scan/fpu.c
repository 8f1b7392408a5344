/* Follows a module's code from where it surely doesn't own the vector registers. */
#include "host/kernel/scan/private.h"

/* What a relocation in the code refers to. */
struct reference {
	uint64_t address;
	const char *name;
	uint64_t target; /* of a call or a jump; 0 if it lies outside the module */
};

struct path {
	uint64_t address;
	/* A callback may run under its caller's kernel_fpu_begin(), so its calls prove nothing. */
	bool into_calls;
};

struct tracer {
	const struct object *object;
	ARRAY_OF(struct reference) references; /* by address */
	ARRAY_OF(struct path) paths;	       /* still to follow */
	bool **seen;			       /* for each byte of each section of code */
};

static bool begins(const char *name)
{
	return strstr(name, "fpu_begin");
}

static bool ends(const char *name)
{
	return streq(name, "kernel_fpu_end");
}

static bool never_returns(const char *name)
{
	return strstr(name, "panic") || strstr(name, "_chk_fail") || strstr(name, "unreachable");
}

static void read_references(struct tracer *tracer, const struct section *table)
{
	Elf_Data *relocations = section_relocations(table);
	GElf_Rela relocation;
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!relocations || !gelf_getshdr(table->handle, &header) ||
	    !object_code_at(tracer->object, MODULE_ADDRESS(header.sh_info, 0)))
		return;
	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		struct reference reference = {
			.address = MODULE_ADDRESS(header.sh_info, relocation.r_offset),
			.name = object_symbol(tracer->object, GELF_R_SYM(relocation.r_info),
					      &symbol),
		};

		if (!reference.name)
			continue;
		if (symbol.st_shndx != SHN_UNDEF)
			reference.target =
				MODULE_ADDRESS(symbol.st_shndx,
					       symbol.st_value + (uint64_t)relocation.r_addend + 4);
		array_add(&tracer->references, reference);
	}
}

static const struct reference *reference_at(const struct tracer *tracer, uint64_t address)
{
	size_t rank = array_rank(&tracer->references, address);

	return rank && tracer->references.items &&
			       tracer->references.items[rank - 1].address == address
		       ? &tracer->references.items[rank - 1]
		       : NULL;
}

/* Whether the function at that address is a wrapper that returns with the registers borrowed. */
static bool leaves_begun(const struct tracer *tracer, uint64_t address)
{
	const struct symbol *function = object_symbol_at(tracer->object, address);
	bool begun = false;

	for (size_t i = array_rank(&tracer->references, address);
	     function && i < tracer->references.count; i++) {
		const struct reference *reference = &tracer->references.items[i];

		if (object_symbol_at(tracer->object, reference->address) != function)
			break;
		if (ends(reference->name))
			return false;
		begun |= begins(reference->name);
	}
	return begun;
}

/* Adds where a call or a jump leads. Returns whether the path goes on after it. */
static bool branch(struct tracer *tracer, struct path path, const struct decoded *decoded)
{
	uint64_t next = path.address + decoded->length;
	const struct reference *reference =
		decoded->length > 4 ? reference_at(tracer, next - 4) : NULL;
	uint64_t target = reference ? reference->target : next + (uint64_t)decoded->distance;
	bool local = object_symbol_at(tracer->object, target) ==
		     object_symbol_at(tracer->object, path.address);

	if (reference && (begins(reference->name) || never_returns(reference->name)))
		return !(decoded->traits & (TRAIT_CALL | TRAIT_DEAD_END));
	if (decoded->relative && target && (local || path.into_calls))
		array_add(&tracer->paths, (struct path){ target, path.into_calls });
	if (decoded->traits & TRAIT_CALL)
		return !decoded->relative || local || !leaves_begun(tracer, target);
	return !(decoded->traits & TRAIT_DEAD_END);
}

static void follow(struct tracer *tracer, struct path path, address_list *bare)
{
	const struct object *object = tracer->object;
	const struct section *section = object_code_at(object, path.address);
	const struct symbol *function = object_symbol_at(object, path.address);
	struct decoded decoded;

	while (function && object_symbol_at(object, path.address) == function) {
		size_t offset = path.address - section->address;
		bool *seen = &tracer->seen[section - object->code.items][offset];

		if (*seen || !decode(bytes_from(section->bytes, offset), &decoded) ||
		    streq(decoded.mnemonic, "ud2") || streq(decoded.mnemonic, "int3"))
			return;
		*seen = true;
		if (decoded.traits & TRAIT_VECTOR)
			array_add(bare, path.address);
		if (decoded.traits & (TRAIT_CALL | TRAIT_JUMP) ? !branch(tracer, path, &decoded)
							       : decoded.traits & TRAIT_DEAD_END)
			return;
		path.address += decoded.length;
	}
}

static void follow_all(struct tracer *tracer, address_list *bare)
{
	while (tracer->paths.count) {
		auto_free struct path *paths = tracer->paths.items;
		size_t count = tracer->paths.count;

		tracer->paths.items = NULL;
		tracer->paths.count = 0;
		for (size_t i = 0; i < count; i++)
			follow(tracer, paths[i], bare);
	}
}

static void start_at_init_and_exit(struct tracer *tracer)
{
	const char *name;
	GElf_Sym symbol;

	for (size_t i = 1; (name = object_symbol(tracer->object, i, &symbol)); i++)
		if (streq(name, "init_module") || streq(name, "cleanup_module"))
			array_add(&tracer->paths,
				  (struct path){ MODULE_ADDRESS(symbol.st_shndx, symbol.st_value),
						 true });
}

static void start_after_ends(struct tracer *tracer)
{
	for (size_t i = 0; i < tracer->references.count; i++) {
		const struct reference *reference = &tracer->references.items[i];
		const struct section *section = object_code_at(tracer->object, reference->address);
		uint64_t next = reference->address + 4;

		if (section && ends(reference->name) &&
		    bytes_have(section->bytes, reference->address - section->address - 1, "\xe8") &&
		    object_symbol_at(tracer->object, next) ==
			    object_symbol_at(tracer->object, reference->address))
			array_add(&tracer->paths, (struct path){ next, false });
	}
}

/* A function that borrows the registers itself doesn't own them when it starts. */
static void start_at_borrowers(struct tracer *tracer)
{
	for (size_t i = 0; i < tracer->references.count; i++) {
		const struct reference *reference = &tracer->references.items[i];
		const struct symbol *function =
			object_symbol_at(tracer->object, reference->address);

		if (function && begins(reference->name))
			array_add(&tracer->paths, (struct path){ function->address, false });
	}
}

void fpu_find_bare(const struct object *object, address_list *bare)
{
	struct tracer tracer = { object, .seen = xcalloc(object->code.count + 1, sizeof(bool *)) };

	for (size_t i = 0; i < object->code.count; i++)
		tracer.seen[i] = xcalloc(object->code.items[i].bytes.size, sizeof(bool));
	for (size_t i = 0; i < object->data.count; i++)
		read_references(&tracer, &object->data.items[i]);
	array_sort(&tracer.references);

	/* These come first, since no instruction is looked at twice. */
	start_at_init_and_exit(&tracer);
	follow_all(&tracer, bare);
	start_after_ends(&tracer);
	start_at_borrowers(&tracer);
	follow_all(&tracer, bare);
	array_sort(bare);

	for (size_t i = 0; i < object->code.count; i++)
		free(tracer.seen[i]);
	free((void *)tracer.seen);
	free(tracer.references.items);
}
