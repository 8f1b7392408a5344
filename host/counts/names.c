#include "host/counts/counts.h"

/* Where modules start, at the lowest: Documentation/arch/x86/x86_64/mm.rst. */
#define MODULES_START UINT64_C(0xffffffffa0000000)
#define NO_NAME "[unknown]"

struct module {
	char *name;
	uint64_t base, text;
	struct scan_symbols *symbols; /* or NULL */
};

struct function_names {
	struct scan_symbols *kernel;
	struct module *modules;
	size_t module_count;
	json_t *texts; /* each name once, as a key */
};

struct function_names *function_names_open(const char *kernel)
{
	struct scan_symbols *symbols = scan_symbols_open(kernel);
	struct function_names *names;

	if (!symbols)
		return NULL;
	names = xcalloc(1, sizeof(*names));
	*names = (struct function_names){ symbols, .texts = json_object() };
	return names;
}

void function_names_add_module(struct function_names *names, const char *module, const char *file,
			       uint64_t base, uint64_t text)
{
	for (size_t i = 0; i < names->module_count; i++)
		if (names->modules[i].base == base)
			return;
	*APPEND(names->modules, names->module_count) =
		(struct module){ xstrdup(module), base, text,
				 file && text ? scan_symbols_open(file) : NULL };
}

/* Compilers add .isra.0, .constprop.0, .part.0, .cold and .llvm.123 to a function's pieces. */
static char *source_name(const char *symbol, const struct module *module)
{
	int length = symbol ? (int)strcspn(symbol + 1, ".") + 1 : 0;

	if (!module)
		return symbol ? xasprintf("%.*s", length, symbol) : xstrdup(NO_NAME);
	return symbol ? xasprintf("%.*s [%s]", length, symbol, module->name)
		      : xasprintf("[%s]", module->name);
}

const char *function_name_at(struct function_names *names, uint64_t address)
{
	const struct module *module = NULL;
	const char *symbol = NULL;
	auto_free char *name = NULL;

	for (size_t i = 0; address >= MODULES_START && i < names->module_count; i++)
		if (names->modules[i].base <= address &&
		    (!module || names->modules[i].base > module->base))
			module = &names->modules[i];
	if (address < MODULES_START)
		symbol = scan_symbols_name(names->kernel, address);
	else if (module && module->symbols && address >= module->text)
		symbol = scan_symbols_name_in_text(module->symbols, address - module->text);
	name = source_name(symbol, module);
	if (!json_object_get(names->texts, name))
		json_object_set_new_nocheck(names->texts, name, json_null());
	return json_object_iter_key(json_object_iter_at(names->texts, name));
}

static void add_sizes(json_t *sizes, const struct scan_symbols *symbols,
		      const struct module *module)
{
	uint64_t size = 0;
	const char *symbol;

	for (size_t i = 0; symbols && (symbol = scan_symbols_function(symbols, i, &size)); i++) {
		auto_free char *name = source_name(symbol, module);

		if (*symbol && !starts_with(symbol, "__pfx_"))
			json_add_to(sizes, name, (json_int_t)size);
	}
}

json_t *function_sizes(const struct function_names *names)
{
	json_t *sizes = json_object();

	add_sizes(sizes, names->kernel, NULL);
	for (size_t i = 0; i < names->module_count; i++)
		add_sizes(sizes, names->modules[i].symbols, &names->modules[i]);
	return sizes;
}

void function_names_close(struct function_names *const *names)
{
	if (!*names)
		return;
	for (size_t i = 0; i < (*names)->module_count; i++) {
		free((*names)->modules[i].name);
		scan_symbols_close((*names)->modules[i].symbols);
	}
	free((*names)->modules);
	scan_symbols_close((*names)->kernel);
	json_decref((*names)->texts);
	free(*names);
}
