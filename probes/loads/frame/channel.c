#include "probes/loads/frame/private.h"

#include <netinet/tcp.h>

int channel_of_pipes(struct load_run *run, struct channel *channel)
{
	int there[2], back[2];

	if (pipe(there) < 0 || pipe(back) < 0)
		return load_error(run, "pipe");
	*channel = (struct channel){ { back[0], there[1] }, { there[0], back[1] } };
	return 0;
}

static struct channel of_sockets(int near, int far)
{
	return (struct channel){ { near, near }, { far, far } };
}

int channel_of_unix(struct load_run *run, struct channel *channel)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
		return load_error(run, "socketpair");
	*channel = of_sockets(ends[0], ends[1]);
	return 0;
}

int channel_of_udp(struct load_run *run, struct channel *channel)
{
	struct sockaddr_in addresses[2];
	int ends[2] = { -1, -1 }, err = 0;

	for (size_t i = 0; i < 2 && !err; i++)
		err = loopback_open(run, SOCK_DGRAM, &ends[i], &addresses[i]);
	for (size_t i = 0; i < 2 && !err; i++)
		err = loopback_connect(run, ends[i], &addresses[1 - i]);
	*channel = of_sockets(ends[0], ends[1]);
	return err;
}

int channel_of_tcp(struct load_run *run, struct channel *channel)
{
	auto_close int listener = -1;
	struct sockaddr_in address;
	int near, far, on = 1, err = loopback_open(run, SOCK_STREAM, &listener, &address);

	if (err)
		return err;
	near = socket(AF_INET, SOCK_STREAM, 0);
	err = loopback_connect(run, near, &address);
	if (err)
		return err;
	far = accept(listener, NULL, NULL);
	if (far < 0)
		return load_error(run, "accept");
	if (setsockopt(near, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) < 0 ||
	    setsockopt(far, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) < 0)
		return load_error(run, "setting TCP_NODELAY");
	*channel = of_sockets(near, far);
	return 0;
}
