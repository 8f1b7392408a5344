/*
 * The taken branches, and the straight runs of code between them, as a CPU's LBR would give them.
 */
#include "qemu/plugin/private.h"

#include <inttypes.h>

static struct hash_table branches, ranges;
static uint64_t range_start, range_last, range_end;

void branches_enter(uint64_t address, uint64_t last, uint32_t bytes)
{
	/* A string instruction that repeats starts its own block anew. */
	if (range_start && address != range_end && address != range_last) {
		++*table_at(&ranges, range_start, range_last);
		++*table_at(&branches, range_last, address);
		range_start = 0;
	}
	range_start = range_start ? range_start : address;
	range_last = last;
	range_end = address + bytes;
}

void branches_break(void)
{
	range_start = 0;
}

static void print_table(FILE *out, const char *kind, const struct hash_table *table)
{
	for (const struct table_row *row = table->rows; row < table->rows + table->size; row++)
		if (row->second)
			fprintf(out, "%s %" PRIx64 " %" PRIx64 " %" PRIx64 "\n", kind, row->first,
				row->second, row->value);
}

void branches_print(FILE *out)
{
	print_table(out, "range", &ranges);
	print_table(out, "branch", &branches);
}

void branches_clear(void)
{
	table_clear(&ranges);
	table_clear(&branches);
}
