/* The section's encoding changes with most releases of LLVM, so llvm-readobj reads it. */
#include "host/base/base.h"
#include "host/profile/private.h"

struct reading {
	struct block_map *map;
	struct basic_block block;
	uint64_t base;
};

static void take_line(struct reading *reading, char *line)
{
	char *value = line + strspn(line, " ");
	const char *key = strsep(&value, ":");
	uint64_t number = value ? strtoull(value, NULL, 0) : 0;

	if (!value)
		return;
	if (streq(key, "At") || streq(key, "Base Address")) {
		reading->base = number;
	} else if (streq(key, "Name")) {
		reading->block.function = (uint32_t)reading->map->names.count;
		xaddf(&reading->map->names, "%s", strsep(&value, "\n") + 1);
	} else if (streq(key, "ID")) {
		reading->block.id = (uint32_t)number;
	} else if (streq(key, "Offset")) {
		reading->block.address = reading->base + number;
	} else if (streq(key, "Size") && reading->map->names.count) {
		reading->block.size = (uint32_t)number;
		array_add(&reading->map->blocks, reading->block);
	}
}

static void take_listing(int fd, struct block_map *map)
{
	auto_fclose FILE *listing = fdopen(dup(fd), "r");
	struct reading reading = { .map = map };
	auto_free char *line = NULL;
	size_t size = 0;

	while (listing && getline(&line, &size, listing) > 0)
		take_line(&reading, line);
}

/* The listing of a full kernel has hundreds of megabytes, so it is read as it comes. */
static int list_blocks(const char *readobj, const char *path, struct block_map *map)
{
	auto_free char *file = xasprintf("%s%s", *path == '-' ? "./" : "", path);
	const char *argv[] = { readobj, "--bb-addr-map", file, NULL };
	struct process process = { .argv = argv };
	int err = process_start(&process);

	if (err)
		return fail("can't run %s: %s", readobj, strerror(-err));
	take_listing(process.output, map);
	if (process_wait(&process) || !map->blocks.count)
		return fail("%s can't list the basic blocks of %s; install the LLVM that built it",
			    readobj, path);
	return 0;
}

int block_map_read(const struct vmlinux *vmlinux, struct block_map *map)
{
	auto_free char *readobj = NULL;

	if (!object_data(&vmlinux->object, ".llvm_bb_addr_map"))
		return fail("%s has no map of its basic blocks; sample a kernel that is built with "
			    "\"profile = propeller\"",
			    vmlinux->path);
	readobj = llvm_tool("llvm-readobj");
	if (!readobj || list_blocks(readobj, vmlinux->path, map))
		return -EINVAL;
	array_sort(&map->blocks);
	return 0;
}

void block_map_free(struct block_map *map)
{
	free(map->blocks.items);
	strlist_free(&map->names);
}
