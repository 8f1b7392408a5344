#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/scan/private.h"

#include <limits.h>
#include <lzma.h>
#include <pthread.h>

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

/*
 * The linker flags a whole section executable for one such input, as it does the .data of Debian's
 * Linux 7.2. The kernel maps its memory by the section's place, and not by that flag.
 */
static bool holds_code(const struct object *object, const char *name, uint64_t flags)
{
	if (!(flags & SHF_EXECINSTR))
		return false;
	if (object->is_module || strstr(name, "text") || starts_with(name, ".altinstr_"))
		return true;
	return !(flags & SHF_WRITE) && !strstr(name, "data");
}

static const char *add_section(struct bytes file, Elf_Scn *handle, size_t names,
			       struct object *object)
{
	struct section section = { .handle = handle };
	GElf_Shdr header;

	if (!gelf_getshdr(handle, &header))
		return "its table of sections can't be read";
	if (header.sh_type == SHT_NOBITS || header.sh_type == SHT_NULL || !header.sh_size)
		return NULL;
	section.address =
		object->is_module ? MODULE_ADDRESS(elf_ndxscn(handle), 0) : header.sh_addr;
	section.bytes = bytes_part(file, header.sh_offset, header.sh_size);
	section.name = elf_strptr(object->elf, names, header.sh_name);
	if (!section.bytes.data || section.address + header.sh_size < section.address)
		return "a section lies outside it";
	if (!section.name)
		section.name = "";
	if (header.sh_type == SHT_SYMTAB) {
		object->symbol_table = elf_getdata(handle, NULL);
		object->string_table = header.sh_link;
	}
	if (holds_code(object, section.name, header.sh_flags))
		array_add(&object->code, section);
	else
		array_add(&object->data, section);
	return NULL;
}

static const char *read_sections(struct bytes file, struct object *object)
{
	size_t names = 0, total = 0;

	elf_getshdrstrndx(object->elf, &names);
	for (Elf_Scn *handle = NULL; (handle = elf_nextscn(object->elf, handle));) {
		const char *problem = add_section(file, handle, names, object);

		if (problem)
			return problem;
	}
	array_sort(&object->code);
	for (size_t i = 0; i < object->code.count; i++)
		total += object->code.items[i].bytes.size;
	for (size_t i = 0; i < object->data.count; i++)
		total += object->data.items[i].bytes.size;
	return total > file.size ? "its sections overlap" : NULL;
}

const char *object_symbol(const struct object *object, size_t index, GElf_Sym *symbol)
{
	const char *name;

	if (index > INT_MAX || !gelf_getsym(object->symbol_table, (int)index, symbol))
		return NULL;
	name = elf_strptr(object->elf, object->string_table, symbol->st_name);
	return name ? name : "";
}

static void read_symbols(struct object *object)
{
	const char *name;
	GElf_Sym entry;

	for (size_t i = 1; (name = object_symbol(object, i, &entry)); i++) {
		unsigned int type = GELF_ST_TYPE(entry.st_info);
		struct symbol symbol = { entry.st_value, entry.st_size, name };

		if (object->is_module)
			symbol.address = MODULE_ADDRESS(entry.st_shndx, entry.st_value);
		if ((type == STT_FUNC || type == STT_NOTYPE) && entry.st_shndx != SHN_ABS)
			array_add(&object->symbols, symbol);
	}
}

/* Labels of the padding before a function, and of the bounds of sections, name no code. */
static bool names_code(const char *name)
{
	return *name && !starts_with(name, "__pfx_") && !starts_with(name, "__cfi_") &&
	       !starts_with(name, ".L") && !strstr(name, "_text_start") &&
	       !strstr(name, "_text_end") && !streq(name, "_text") && !streq(name, "_stext") &&
	       !streq(name, "_sinittext") && !streq(name, "__init_begin");
}

/* Leaves one symbol an address, and no bare label inside a function whose size is known. */
static void tidy_symbols(struct object *object)
{
	struct symbol *symbols = object->symbols.items;
	size_t kept = 0;

	array_sort(&object->symbols);
	for (size_t i = 0; i < object->symbols.count; i++) {
		struct symbol symbol = symbols[i], *last = kept ? &symbols[kept - 1] : NULL;
		const struct section *section = object_code_at(object, symbol.address);

		if (!section || starts_with(section->name, ".altinstr_") ||
		    !names_code(symbol.name))
			continue;
		if (last && last->address == symbol.address) {
			if (symbol.size > last->size)
				*last = symbol;
		} else if (!last || symbol.size || symbol.address - last->address >= last->size) {
			symbols[kept++] = symbol;
		}
	}
	object->symbols.count = kept;
}

const char *object_open_quietly(const struct blob *file, struct object *object)
{
	static pthread_once_t started = PTHREAD_ONCE_INIT;
	const char *problem;
	GElf_Ehdr header;

	pthread_once(&started, start_libelf);
	*object = (struct object){ .elf = elf_memory((char *)file->data, file->size) };
	if (!object->elf || !gelf_getehdr(object->elf, &header))
		return "its ELF header can't be read";
	if (!bytes_hold(blob_bytes(file), header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)))
		return "it ends before its table of sections";
	object->is_module = header.e_type == ET_REL;
	problem = read_sections(blob_bytes(file), object);
	if (problem)
		return problem;
	read_symbols(object);
	tidy_symbols(object);
	if (!object->is_module && !object->symbols.count) {
		kallsyms_read(object);
		tidy_symbols(object);
	}
	return NULL;
}

int object_open(const char *name, const struct blob *file, struct object *object)
{
	const char *problem = object_open_quietly(file, object);

	if (problem)
		return fail("%s is truncated or damaged: %s; copy or build it again", name,
			    problem);
	return 0;
}

void object_close(struct object *object)
{
	elf_end(object->elf);
	free(object->code.items);
	free(object->data.items);
	free(object->symbols.items);
	free(object->kallsyms_names);
	*object = (struct object){ 0 };
}

const struct section *object_data(const struct object *object, const char *name)
{
	for (size_t i = 0; i < object->data.count; i++)
		if (streq(object->data.items[i].name, name))
			return &object->data.items[i];
	return NULL;
}

const struct section *object_code_at(const struct object *object, uint64_t address)
{
	size_t rank = array_rank(&object->code, address);
	const struct section *section = rank ? &object->code.items[rank - 1] : NULL;

	return section && address - section->address < section->bytes.size ? section : NULL;
}

const struct symbol *object_symbol_at(const struct object *object, uint64_t address)
{
	const struct section *section = object_code_at(object, address);
	size_t rank = array_rank(&object->symbols, address);
	const struct symbol *symbol = rank ? &object->symbols.items[rank - 1] : NULL;

	if (!section || !symbol || symbol->address < section->address)
		return NULL;
	return !symbol->size || address - symbol->address < symbol->size ? symbol : NULL;
}

uint64_t object_code_hash(const struct object *object)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < object->code.count; i++) {
		struct bytes bytes = object->code.items[i].bytes;

		hash = lzma_crc64(bytes.data, bytes.size, hash);
	}
	return hash;
}
