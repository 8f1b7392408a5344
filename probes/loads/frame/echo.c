#include "probes/loads/frame/private.h"

static struct channel channel;

static int answer(struct load_run *run, uint32_t index)
{
	int err = 0;

	(void)index;
	while (!err) {
		uint8_t token = 0;

		err = load_receive(run, channel.far.in, &token, 1);
		token++;
		if (!err)
			err = load_send(run, channel.far.out, &token, 1);
	}
	return err;
}

int echo_start(struct load_run *run, channel_maker *make)
{
	int err = make(run, &channel);

	return err ? err : load_spawn(run, answer, 0);
}

int echo_work(struct load_run *run, uint64_t count)
{
	uint8_t token = 0;
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++) {
		err = load_send(run, channel.near.out, &token, 1);
		if (!err)
			err = load_receive(run, channel.near.in, &token, 1);
		if (!err && token != (uint8_t)(i + 1))
			err = load_wrong(run, "the answer is not the one to the question");
	}
	return err;
}
