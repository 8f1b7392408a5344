/*
 * Far more runnable processes than CPUs, in the pattern that hackbench made known: in each group,
 * every one of 20 senders writes to every one of 20 receivers.
 */
#include "probes/loads/frame/private.h"

#include <sys/socket.h>

#define SIDE 20U
#define MESSAGE_BYTES 100

static const bool by_socket = true;
/* Of the group that is being started: a receiver's end, and the one that its senders share. */
static int ends[SIDE][2];

static int send_all(struct load_run *run, uint32_t index, uint64_t count)
{
	uint8_t message[MESSAGE_BYTES] = { (uint8_t)(index + 1) };
	int err = 0;

	for (uint64_t i = 0; i < count * SIDE && !err; i++)
		err = load_send(run, ends[i % SIDE][1], message, sizeof(message));
	return err;
}

static int receive_all(struct load_run *run, uint32_t index, uint64_t count)
{
	uint8_t message[MESSAGE_BYTES] = { 0 };
	uint64_t senders = 0;
	int err = 0;

	for (uint64_t i = 0; i < count * SIDE && !err; i++) {
		err = load_receive(run, ends[index][0], message, sizeof(message));
		senders += message[0];
	}
	if (!err && senders != count * SIDE * (SIDE + 1) / 2)
		err = load_wrong(run, "the messages are not those that were sent");
	return err;
}

static int start_group(struct load_run *run)
{
	int err;

	for (size_t i = 0; i < SIDE; i++) {
		if (run->part->data != &by_socket && pipe(ends[i]) < 0)
			return load_error(run, "pipe");
		if (run->part->data == &by_socket &&
		    socketpair(AF_UNIX, SOCK_STREAM, 0, ends[i]) < 0)
			return load_error(run, "socketpair");
	}
	err = team_add(run, receive_all, SIDE);
	if (!err)
		err = team_add(run, send_all, SIDE);
	for (size_t i = 0; i < SIDE; i++) {
		close(ends[i][0]);
		close(ends[i][1]);
	}
	return err;
}

static int prepare(struct load_run *run)
{
	uint32_t groups = (run->jobs + 1) / 2;
	int err = 0;

	run->jobs = groups * 2 * SIDE;
	run->operations = (uint64_t)groups * SIDE * SIDE;
	for (uint32_t i = 0; i < groups && !err; i++)
		err = start_group(run);
	return err;
}

static const struct load load = {
	.unit = LOAD_NS,
	.cases = LOAD_CASES({ "pipe", .rounds = 1000 }, { "socket", 500, .data = &by_socket }),
	.needs = "CONFIG_UNIX",
	.parallel = true,
	.slices = 5,
	.prepare = prepare,
	.work = team_work,
};
LOAD_REGISTER(load, .name = "messages",
	      .summary = "groups of 20 senders and 20 receivers, as in hackbench", .sets = "sched",
	      .modules = "unix");
