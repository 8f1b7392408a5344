#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/private.h"
#include "host/kernel/scan/private.h"

#include <libgen.h>
#include <sys/stat.h>

/* __START_KERNEL_map: the kernel is linked at its physical address plus this. */
#define KERNEL_MAP 0xffffffff80000000

static int check_is_kernel(const char *path, const struct scan_symbols *symbols)
{
	const struct object *object = &symbols->object;

	if (symbols->image->format != FORMAT_VMLINUX || symbols->image->banner ||
	    !object->code.count || object->code.items[object->code.count - 1].address >= KERNEL_MAP)
		return 0;
	return fail("%s is a program or a library, not a Linux kernel; name a vmlinux, a bzImage "
		    "or a module",
		    path);
}

static bool try_twin(struct scan_symbols *symbols, const char *file)
{
	struct stat status;
	struct bytes bytes;

	if (stat(file, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    access(file, R_OK) || blob_map(file, &symbols->twin_file))
		return false;
	bytes = blob_bytes(&symbols->twin_file);
	if (format_identify(bytes).format == FORMAT_VMLINUX &&
	    !object_open_quietly(&symbols->twin_file, &symbols->twin) &&
	    object_code_hash(&symbols->twin) == object_code_hash(&symbols->object))
		return true;
	object_close(&symbols->twin);
	blob_free(&symbols->twin_file);
	return false;
}

static void find_twin(struct scan_symbols *symbols, const char *path)
{
	static const char *const places[] = { "vmlinux", "../../../vmlinux" };
	auto_free char *image = tree_image(path), *real = image ? realpath(image, NULL) : NULL;
	const char *folder = real ? dirname(real) : NULL;

	for (size_t i = 0; folder && i < ARRAY_SIZE(places); i++) {
		auto_free char *file = xasprintf("%s/%s", folder, places[i]);

		if (try_twin(symbols, file))
			return;
	}
}

struct scan_symbols *scan_symbols_open(const char *kernel)
{
	struct scan_symbols *symbols = xcalloc(1, sizeof(*symbols));

	symbols->image = image_open(kernel);
	if (symbols->image && !symbols->image->elf.data)
		return symbols;
	if (!symbols->image || object_open(kernel, &symbols->image->elf, &symbols->object) ||
	    check_is_kernel(kernel, symbols)) {
		scan_symbols_close(symbols);
		return NULL;
	}
	if (!symbols->object.symbols.count && !symbols->object.is_module)
		find_twin(symbols, kernel);
	return symbols;
}

void scan_symbols_close(struct scan_symbols *symbols)
{
	if (!symbols)
		return;
	object_close(&symbols->twin);
	blob_free(&symbols->twin_file);
	object_close(&symbols->object);
	image_close(&symbols->image);
	free(symbols);
}

const struct object *symbols_namer(const struct scan_symbols *symbols)
{
	return symbols->twin.elf ? &symbols->twin : &symbols->object;
}

static uint64_t virtual_address(uint64_t address)
{
	return address < KERNEL_SIZE_MAX ? address + KERNEL_MAP : address;
}

const char *scan_symbols_name(const struct scan_symbols *symbols, uint64_t address)
{
	const struct symbol *symbol =
		object_symbol_at(symbols_namer(symbols), virtual_address(address));

	return symbol ? symbol->name : NULL;
}

const uint8_t *scan_symbols_code(const struct scan_symbols *symbols, uint64_t address, size_t *size)
{
	const struct section *section = object_code_at(&symbols->object, virtual_address(address));
	struct bytes code = { 0 };

	if (section)
		code = bytes_from(section->bytes, virtual_address(address) - section->address);
	*size = code.size;
	return code.data;
}

const char *scan_symbols_name_in_text(const struct scan_symbols *symbols, uint64_t offset)
{
	const struct object *object = &symbols->object;

	for (size_t i = 0; i < object->code.count; i++) {
		const struct section *section = &object->code.items[i];
		const struct symbol *symbol =
			streq(section->name, ".text") && offset < section->bytes.size
				? object_symbol_at(object, section->address + offset)
				: NULL;

		if (symbol)
			return symbol->name;
	}
	return NULL;
}

const char *scan_symbols_function(const struct scan_symbols *symbols, size_t index, uint64_t *size)
{
	const struct object *object = symbols_namer(symbols);
	const struct symbol *symbol;
	const struct section *section;

	if (index >= object->symbols.count)
		return NULL;
	symbol = &object->symbols.items[index];
	section = object_code_at(object, symbol->address);
	*size = symbol->size;
	if (!*size && section) {
		*size = section->address + section->bytes.size - symbol->address;
		if (index + 1 < object->symbols.count &&
		    symbol[1].address - symbol->address < *size)
			*size = symbol[1].address - symbol->address;
	}
	return symbol->name;
}
