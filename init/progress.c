#include "init/private.h"

#include <time.h>

/* Before it, "bootvet run" may have left a block for each boot that died. */
#define MOST_BLOCKS 64

struct origin progress_origin(const struct store *store)
{
	for (uint32_t i = store->log; i < store->next && i < store->log + MOST_BLOCKS; i++) {
		struct store_block block;
		char record[RECORD_MAX];
		struct frame frame;
		uint64_t clock = 0;

		if (!store_read_block(store, i, &block) &&
		    frame_parse(block.bytes + STORE_STAMP_SIZE, STORE_BLOCK - STORE_STAMP_SIZE,
				&frame, record) > 0 &&
		    record_is(record, "begin") && record_get_u64(record, "clock", &clock))
			return (struct origin){ frame.slot, clock };
	}
	return (struct origin){ 0 };
}

void progress_show(const struct boot *boot, struct origin origin)
{
	uint64_t now = (uint64_t)time(NULL), slots = boot->plan.slot_count - boot->slot + 1;
	uint64_t seconds = slots * boot->plan.timeout;
	const char *how = "at most";

	/* A pace beyond the timeout is a pause, or a clock that was set. */
	if (origin.slot && origin.slot < boot->slot && origin.clock < now) {
		uint64_t at_this_pace = (now - origin.clock) * slots / (boot->slot - origin.slot);

		if (at_this_pace < seconds) {
			seconds = at_this_pace;
			how = "about";
		}
	}
	console_say("%s %u min left; " STOP_KEY_NAME " stops the sweep", how,
		    (unsigned int)((seconds + 59) / 60));
}
