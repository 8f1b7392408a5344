#include "host/base/base.h"
#include "host/build/build.h"
#include "host/profile/profile.h"
#include "probes/profile/profile.h"

#include <glob.h>

static bool find_build_id(struct vmlinux *vmlinux)
{
	for (size_t i = 0; i < vmlinux->object.data.count; i++) {
		const struct section *section = &vmlinux->object.data.items[i];

		if (starts_with(section->name, ".note") &&
		    !identity_read_build_id(section->bytes.data, section->bytes.size,
					    vmlinux->build_id))
			return true;
	}
	return false;
}

static bool find_text(struct vmlinux *vmlinux)
{
	const Elf_Data *table = vmlinux->object.symbol_table;

	for (size_t i = 0; table && i < table->d_size / sizeof(Elf64_Sym); i++) {
		GElf_Sym symbol;
		const char *name = object_symbol(&vmlinux->object, i, &symbol);

		if (name && streq(name, "_stext")) {
			vmlinux->text = symbol.st_value;
			return true;
		}
	}
	return false;
}

/* Returns NULL, or what is wrong with the file. */
static const char *examine(struct vmlinux *vmlinux)
{
	if (object_open_quietly(&vmlinux->file, &vmlinux->object))
		return "is no x86-64 ELF file";
	if (!find_text(vmlinux))
		return "has no symbol _stext";
	return find_build_id(vmlinux) ? NULL : "has no build ID";
}

int vmlinux_open(const char *path, struct vmlinux *vmlinux)
{
	const char *problem;

	*vmlinux = (struct vmlinux){ .path = xstrdup(path) };
	if (blob_map(path, &vmlinux->file))
		return -EINVAL;
	problem = examine(vmlinux);
	if (problem)
		return fail("%s %s; give the file \"vmlinux\" as the kernel's build left it", path,
			    problem);
	return 0;
}

static bool find_among(const char *pattern, const char *build_id, struct vmlinux *vmlinux)
{
	CLEANUP(globfree) glob_t found = { 0 };

	if (pattern)
		glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		vmlinux->path = xstrdup(found.gl_pathv[i]);
		if (!blob_map(vmlinux->path, &vmlinux->file) && !examine(vmlinux) &&
		    streq(vmlinux->build_id, build_id))
			return true;
		vmlinux_close(vmlinux);
	}
	return false;
}

int vmlinux_find_built(const char *build_id, struct vmlinux *vmlinux)
{
	auto_free char *own = cache_path("*/vmlinux"), *callers = cache_path_of_caller("*/vmlinux");

	if (find_among(own, build_id, vmlinux) || find_among(callers, build_id, vmlinux))
		return 0;
	return fail("the sampled kernel, with build ID %s, is not among %s; name its file with "
		    "--vmlinux",
		    build_id, own);
}

void vmlinux_close(struct vmlinux *vmlinux)
{
	object_close(&vmlinux->object);
	blob_free(&vmlinux->file);
	free(vmlinux->path);
	*vmlinux = (struct vmlinux){ 0 };
}
