/* Another try for a slot that was stopped from outside, which is no fault of its kernel. */
#include "host/medium/image/private.h"
#include "host/medium/qemu/private.h"
#include "host/results/results.h"
#include "lib/slot-variables.h"

/* A slot that always takes QEMU or the host down with it must not hold up the sweep. */
#define MOST_RETRIES 2

bool retry_is_due(const struct store *store, const struct results *results, uint32_t number,
		  struct record *record)
{
	const struct slot *slot = &results->slots[number - 1];
	const char *outcome = find_record(&slot->records, "outcome");
	uint32_t retries = 0;

	/* The loader never goes back before a slot that kexec has started. */
	if (!store || slot->status != SLOT_INTERRUPTED || find_record(&slot->records, "end") ||
	    (outcome && !record_has(outcome, "event", "stopped")) ||
	    slot_variable_read(store, RESUME_VARIABLE) > number)
		return false;
	for (size_t i = 0; i < results->records.count; i++)
		retries += slot_retried_by(results->records.items[i]) == number;
	record_start(record, "host");
	record_add(record, "accelerator", results->accelerator);
	record_add_u64(record, "retry", number);
	record_add_u64(record, "count", retries + 1);
	return retries < MOST_RETRIES;
}

int retry_rewind(const struct store *store, uint32_t number)
{
	auto_free struct gpt *gpt = xcalloc(1, sizeof(*gpt));

	if (gpt_read(store->fd, gpt) ||
	    esp_write_cursor(store->fd, gpt->partitions[PARTITION_ESP - 1].offset, store->sweep,
			     number))
		return fail("can't move the loader's cursor back to slot %u", number);
	return 0;
}
