/*
 * A Propeller profile that keeps the blocks which ran together, in the compiler's order, and so
 * splits off the others. The linker gets the functions by samples a byte, the densest first.
 */
#include "host/base/base.h"
#include "host/profile/private.h"
#include "host/profile/profile.h"

struct function {
	const char *name;
	char *hot_ids; /* of the blocks that ran, the entry aside, each after a space */
	double samples, hot_bytes;
	bool ambiguous;
};

static void count_blocks(const struct conversion *conversion, struct block_map *map)
{
	for (size_t i = 0; i < conversion->edge_count; i++) {
		const struct edge *edge = &conversion->edges[i];
		uint64_t first = conversion->vmlinux->text + edge->from;
		size_t rank = array_rank(&map->blocks, conversion->vmlinux->text + edge->to);

		for (; edge->kind == EDGE_RANGE && rank; rank--) {
			struct basic_block *block = &map->blocks.items[rank - 1];

			if (block->address < first && block->address + block->size <= first)
				break;
			block->count += edge->count;
		}
	}
}

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct function *)left)->name,
		      ((const struct function *)right)->name);
}

static double density_of(const struct function *function)
{
	return function->samples / (function->hot_bytes + 1);
}

static int densest_first(const void *left, const void *right)
{
	double a = density_of(left), b = density_of(right);

	return a == b ? by_name(left, right) : (a < b) - (a > b);
}

/* Returns one for each of the map's names, the densest first. */
static struct function *sum_functions(const struct block_map *map)
{
	struct function *functions = xcalloc(map->names.count, sizeof(*functions));

	for (size_t i = 0; i < map->names.count; i++)
		functions[i].name = map->names.items[i];
	for (size_t i = 0; i < map->blocks.count; i++) {
		const struct basic_block *block = &map->blocks.items[i];
		struct function *function = &functions[block->function];

		if (!block->count)
			continue;
		function->samples += (double)block->count * block->size;
		function->hot_bytes += block->size;
		if (block->id)
			xappend(&function->hot_ids, " %u", block->id);
	}
	/* The compiler would apply one static function's blocks to its namesakes too. */
	qsort(functions, map->names.count, sizeof(*functions), by_name);
	for (size_t i = 1; i < map->names.count; i++)
		if (streq(functions[i - 1].name, functions[i].name))
			functions[i - 1].ambiguous = functions[i].ambiguous = true;
	qsort(functions, map->names.count, sizeof(*functions), densest_first);
	return functions;
}

static int write_part(struct conversion *conversion, const char *ending, const char *text)
{
	xaddf(&conversion->files, "%s%s", conversion->output, ending);
	return put_text(conversion->files.items[conversion->files.count - 1], text);
}

int convert_to_propeller(struct conversion *conversion)
{
	CLEANUP(block_map_free) struct block_map map = { 0 };
	auto_free char *clusters = xstrdup("v1\n");
	auto_free struct function *functions = NULL;
	auto_free char *order = NULL;

	if (block_map_read(conversion->vmlinux, &map))
		return -EINVAL;
	count_blocks(conversion, &map);
	functions = sum_functions(&map);
	for (struct function *function = functions; function < functions + map.names.count;
	     function++) {
		if (function->samples > 0 && !function->ambiguous) {
			xappend(&clusters, "f %s\nc 0%s\n", function->name,
				function->hot_ids ? function->hot_ids : "");
			xappend(&order, "%s\n", function->name);
			conversion->functions++;
		}
		free(function->hot_ids);
	}
	if (!order)
		return fail("no sample fell into a basic block of %s; raise \"work\"",
			    conversion->vmlinux->path);
	if (write_part(conversion, PROPELLER_FOR_COMPILER, clusters))
		return -EINVAL;
	return write_part(conversion, PROPELLER_FOR_LINKER, order);
}
