#include "probes/loads/frame/private.h"

/* Orders go through two pipes in turn, so that a quick member can't take a slow one's. */
static int orders[2][2], reports[2];
static unsigned int turn;
static uint32_t size;
static team_task *next_task;

static int serve(struct load_run *run, uint32_t index)
{
	int err = 0;

	for (; !err; turn ^= 1) {
		uint64_t count = 0;

		err = load_receive(run, orders[turn][0], &count, sizeof(count));
		if (!err)
			err = next_task(run, index, count);
		if (!err)
			err = load_send(run, reports[1], "", 1);
	}
	return err;
}

int team_add(struct load_run *run, team_task *task, uint32_t members)
{
	int err = 0;

	if (!size && (pipe(orders[0]) < 0 || pipe(orders[1]) < 0 || pipe(reports) < 0))
		return load_error(run, "pipe");
	next_task = task;
	for (uint32_t i = 0; i < members && !err; i++, size++)
		err = load_spawn(run, serve, i);
	return err;
}

int team_work(struct load_run *run, uint64_t count)
{
	/* Up to PIPE_BUF, a write is never split, and so no member reads half an order. */
	uint64_t batch[512];
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(batch); i++)
		batch[i] = count;
	for (size_t done = 0, part; done < size && !err; done += part) {
		part = size - done < ARRAY_SIZE(batch) ? size - done : ARRAY_SIZE(batch);
		err = load_send(run, orders[turn][1], batch, part * sizeof(*batch));
	}
	for (size_t done = 0, part; done < size && !err; done += part) {
		part = size - done < sizeof(batch) ? size - done : sizeof(batch);
		err = load_receive(run, reports[0], batch, part);
	}
	turn ^= 1;
	return err;
}
