#include "lib/slot-variables.h"

#include "lib/grubenv.h"
#include "lib/number.h"
#include "lib/skip.h"

#define TABLE_SIZE (STORE_BLOCK - SKIP_TABLE_OFFSET)
/* A value keeps its length. A variable may be one past the last slot that a plan can have. */
#define MARK_DIGITS 5
#define SKIP_DIGITS 4

uint32_t slot_variable_get(const struct store_block *table, const char *name)
{
	uint32_t slot = 0;
	char value[16];

	if (grubenv_get(table->bytes + SKIP_TABLE_OFFSET, TABLE_SIZE, name, value, sizeof(value)))
		parse_u32(value, &slot);
	return slot;
}

uint32_t slot_variable_read(const struct store *store, const char *name)
{
	struct store_block table;

	return store_read_block(store, STORE_SKIP_BLOCK, &table) ? 0
								 : slot_variable_get(&table, name);
}

static int put(struct store_block *table, const char *name, int digits, uint32_t slot)
{
	char value[16];

	snprintf(value, sizeof(value), "%0*u", digits, slot);
	return grubenv_set(table->bytes + SKIP_TABLE_OFFSET, TABLE_SIZE, name, value);
}

int slot_variable_write(const struct store *store, const char *name, uint32_t slot)
{
	struct store_block table;
	int err = store_read_block(store, STORE_SKIP_BLOCK, &table);

	if (!err)
		err = put(&table, name, MARK_DIGITS, slot);
	return err ? err : store_write_block(store, STORE_SKIP_BLOCK, &table);
}

int stop_after_slot(const struct store *store, const struct plan *plan, uint32_t slot)
{
	struct store_block table;
	int err = store_read_block(store, STORE_SKIP_BLOCK, &table);

	for (uint32_t variant = 0; variant < plan->variant_count && !err; variant++) {
		char name[16];

		snprintf(name, sizeof(name), SKIP_VARIABLE "%u", variant);
		/* A lower limit stays, since it tells which earlier slots were skipped. */
		if (skip_table_get(&table, variant) > slot)
			err = put(&table, name, SKIP_DIGITS, slot);
	}
	if (!err)
		err = put(&table, STOP_VARIABLE, MARK_DIGITS, slot);
	return err ? err : store_write_block(store, STORE_SKIP_BLOCK, &table);
}
