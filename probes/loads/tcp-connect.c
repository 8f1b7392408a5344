/* The handshake, and two sockets made and dropped. */
#include "probes/loads/frame/private.h"

static struct sockaddr_in address;
static int listener;

static int prepare(struct load_run *run)
{
	return loopback_open(run, SOCK_STREAM, &listener, &address);
}

static int connect_once(struct load_run *run)
{
	/* Closing then resets the connection, so none lingers in TIME_WAIT and uses up a port. */
	static const struct linger reset = { .l_onoff = 1 };
	auto_close int client = socket(AF_INET, SOCK_STREAM, 0);
	auto_close int server = -1;
	struct sockaddr_in peer = { 0 };
	socklen_t size = sizeof(peer);
	int err = loopback_connect(run, client, &address);

	if (err)
		return err;
	server = accept(listener, (struct sockaddr *)&peer, &size);
	if (server < 0 || setsockopt(server, SOL_SOCKET, SO_LINGER, &reset, sizeof(reset)) < 0)
		return load_error(run, "accept");
	if (peer.sin_addr.s_addr != address.sin_addr.s_addr)
		return load_wrong(run, "the connection came from another address");
	return 0;
}

static int work(struct load_run *run, uint64_t count)
{
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++)
		err = connect_once(run);
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 6600 }),
	.needs = "CONFIG_INET",
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "tcp-connect", .summary = "connect, accept and close over TCP",
	      .sets = "lmbench");
