#include "probes/loads/frame/private.h"

static struct channel channel;
/* Its first and last words count the blocks that are still to come. */
static uint64_t *block;

static uint64_t *last_word(const struct load_run *run)
{
	return &block[run->part->bytes / sizeof(*block) - 1];
}

/* Answers the last block of each batch with the number of blocks that it got. */
static int drain(struct load_run *run, uint32_t index)
{
	uint64_t got = 0;

	(void)index;
	for (;;) {
		int err = load_receive(run, channel.far.in, block, run->part->bytes);

		got++;
		if (!err && block[0] != *last_word(run))
			err = load_wrong(run, "a block changed on its way");
		if (!err && block[0] == 0) {
			err = load_send(run, channel.far.out, &got, sizeof(got));
			got = 0;
		}
		if (err)
			return err;
	}
}

int stream_start(struct load_run *run, channel_maker *make)
{
	int err = make(run, &channel);

	if (err)
		return err;
	block = load_memory(run->part->bytes);
	if (!block)
		return load_error(run, "mmap");
	memset(block, 1, run->part->bytes);
	return load_spawn(run, drain, 0);
}

int stream_work(struct load_run *run, uint64_t count)
{
	uint64_t got = 0;
	int err = 0;

	for (uint64_t i = 1; i <= count && !err; i++) {
		block[0] = *last_word(run) = count - i;
		err = load_send(run, channel.near.out, block, run->part->bytes);
	}
	if (!err)
		err = load_receive(run, channel.near.in, &got, sizeof(got));
	return !err && got != count ? load_wrong(run, "blocks were lost") : err;
}
