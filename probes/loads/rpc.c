/*
 * A remote procedure call: numbered messages in network byte order, and a wait with a time limit
 * before each read. On a stream, a message follows its length.
 */
#include "probes/loads/frame/private.h"

#include <arpa/inet.h>
#include <poll.h>

#define ARGUMENTS 30
#define PATIENCE_MS 600000

struct message {
	uint32_t length; /* of the rest */
	uint32_t number;
	uint32_t words[ARGUMENTS]; /* a reply has one: their sum */
};

struct transport {
	channel_maker *make;
	bool stream;
};

static const struct transport udp = { channel_of_udp, false }, tcp = { channel_of_tcp, true };
static struct channel channel;

static size_t size_with(size_t words)
{
	return (2 + words) * sizeof(uint32_t);
}

static int send_message(struct load_run *run, int fd, struct message *message, size_t words)
{
	message->length = htonl((uint32_t)(size_with(words) - sizeof(message->length)));
	return load_send(run, fd, message, size_with(words));
}

static int receive_message(struct load_run *run, int fd, struct message *message, size_t words)
{
	const struct transport *transport = run->part->data;
	size_t size = size_with(words), first = transport->stream ? sizeof(message->length) : size;
	struct pollfd wanted = { .fd = fd, .events = POLLIN };
	int err;

	if (poll(&wanted, 1, PATIENCE_MS) == 0)
		return load_wrong(run, "a message was lost");
	err = load_receive(run, fd, message, first);
	if (!err && ntohl(message->length) != size - sizeof(message->length))
		err = load_wrong(run, "a message has another length");
	return err ? err : load_receive(run, fd, (char *)message + first, size - first);
}

static int serve(struct load_run *run, uint32_t index)
{
	struct message message = { 0 };
	int err = 0;

	(void)index;
	while (!err) {
		uint32_t sum = 0;

		err = receive_message(run, channel.far.in, &message, ARGUMENTS);
		for (size_t i = 0; i < ARGUMENTS; i++)
			sum += ntohl(message.words[i]);
		message.words[0] = htonl(sum);
		if (!err)
			err = send_message(run, channel.far.out, &message, 1);
	}
	return err;
}

static int prepare(struct load_run *run)
{
	const struct transport *transport = run->part->data;
	int err = transport->make(run, &channel);

	return err ? err : load_spawn(run, serve, 0);
}

static int call(struct load_run *run, uint32_t number)
{
	struct message request = { .number = htonl(number) }, reply = { 0 };
	int err;

	for (size_t i = 0; i < ARGUMENTS; i++)
		request.words[i] = htonl(number);
	err = send_message(run, channel.near.out, &request, ARGUMENTS);
	if (!err)
		err = receive_message(run, channel.near.in, &reply, 1);
	if (!err && (reply.number != request.number || ntohl(reply.words[0]) != number * ARGUMENTS))
		err = load_wrong(run, "the reply is not the one to the request");
	return err;
}

static int work(struct load_run *run, uint64_t count)
{
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++)
		err = call(run, (uint32_t)i);
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ "udp", 13200, .jobs = 2, .data = &udp },
			    { "tcp", 11000, .jobs = 2, .data = &tcp }),
	.needs = "CONFIG_INET",
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "rpc", .summary = "a 128-byte request and its reply, over UDP and TCP",
	      .sets = "lmbench");
