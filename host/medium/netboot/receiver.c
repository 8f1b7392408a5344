#include "host/base/base.h"
#include "host/medium/medium.h"
#include "lib/frame.h"
#include "lib/io.h"
#include "lib/netconsole.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>

#define LARGEST_DATAGRAM 65536
/* The kernel's netconsole sends a panic as fast as it can. The system may grant less. */
#define BUFFER_BYTES (8 * 1024 * 1024)

int receiver_open(struct sockaddr_in *address)
{
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	socklen_t size = sizeof(*address);

	if (fd < 0 || bind(fd, (struct sockaddr *)address, size) ||
	    getsockname(fd, (struct sockaddr *)address, &size)) {
		fail("can't listen on %s:%u: %s; choose another --address or --port",
		     inet_ntoa(address->sin_addr), ntohs(address->sin_port), strerror(errno));
		close_fd(&fd);
		return -EINVAL;
	}
	setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){ BUFFER_BYTES }, sizeof(int));
	return fd;
}

/* With the port, since machines behind one router may share an address. */
static int keep(const char *folder, const struct sockaddr_in *sender, const char *bytes,
		size_t size)
{
	auto_free char *path = xasprintf("%s/%s-%u.log", folder, inet_ntoa(sender->sin_addr),
					 ntohs(sender->sin_port));
	bool is_new = access(path, F_OK) != 0;
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	int err = fd < 0 ? -errno : write_all(fd, bytes, size);

	if (err)
		return fail("can't write %s: %s", path, strerror(-err));
	if (is_new)
		progress("Writing %s", path);
	return 0;
}

static bool is_one_frame(const char *bytes, size_t size)
{
	char record[RECORD_MAX];
	struct frame frame;
	int length = frame_parse(bytes, size, &frame, record);

	return length > 0 && (size_t)length + 1 == size;
}

int receiver_take(int fd, const char *folder)
{
	static char bytes[LARGEST_DATAGRAM];
	struct sockaddr_in sender = { 0 };
	socklen_t sender_size = sizeof(sender);
	ssize_t got;
	int err;

	poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, 1000);
	got = recvfrom(fd, bytes, sizeof(bytes), 0, (struct sockaddr *)&sender, &sender_size);
	if (got < 0 && errno != EAGAIN && errno != EINTR)
		return fail("can't receive: %s", strerror(errno));
	if (got <= 0)
		return 0;
	err = keep(folder, &sender, bytes, (size_t)got);
	if (!err && is_one_frame(bytes, (size_t)got))
		sendto(fd, bytes + got - NETCONSOLE_ANSWER_SIZE, NETCONSOLE_ANSWER_SIZE, 0,
		       (struct sockaddr *)&sender, sender_size);
	return err;
}
