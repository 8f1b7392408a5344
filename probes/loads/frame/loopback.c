#include "probes/loads/frame/private.h"

#include <errno.h>
#include <net/if.h>
#include <sys/ioctl.h>

static int need_interface(struct load_run *run, int fd)
{
	struct ifreq request = { .ifr_name = "lo" };

	if (ioctl(fd, SIOCGIFFLAGS, &request) < 0)
		return load_error(run, "reading the flags of lo");
	if (request.ifr_flags & IFF_UP)
		return 0;
	if (!run->context->plan)
		return probe_skip(run->context, "the interface lo is down");
	request.ifr_flags |= IFF_UP;
	return ioctl(fd, SIOCSIFFLAGS, &request) < 0 ? load_error(run, "bringing lo up") : 0;
}

int loopback_open(struct load_run *run, int type, int *fd, struct sockaddr_in *address)
{
	socklen_t size = sizeof(*address);
	int err;

	*address = (struct sockaddr_in){ .sin_family = AF_INET,
					 .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	*fd = socket(AF_INET, type, 0);
	if (*fd < 0)
		return load_error(run, "socket");
	err = need_interface(run, *fd);
	if (err)
		return err;
	if (bind(*fd, (struct sockaddr *)address, size) < 0 ||
	    getsockname(*fd, (struct sockaddr *)address, &size) < 0)
		return load_error(run, "bind");
	return type == SOCK_STREAM && listen(*fd, 1) < 0 ? load_error(run, "listen") : 0;
}

int loopback_connect(struct load_run *run, int fd, const struct sockaddr_in *address)
{
	if (fd < 0)
		return load_error(run, "socket");
	if (connect(fd, (const struct sockaddr *)address, sizeof(*address)) < 0)
		return load_error(run, "connect");
	return 0;
}
