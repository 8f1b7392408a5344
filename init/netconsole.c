/*
 * The records go by a socket of our own, not through the kernel's log: that cuts a line at 1 KB,
 * limits the rate and can't tell what was lost. The kernel's netconsole adds its dying words.
 */
#include "init/private.h"
#include "lib/clock.h"
#include "lib/cmdline.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/ether.h>
#include <poll.h>

#define ANSWER_TIME (200 * NS_PER_MS)
#define FIRST_TRIES 3
#define TRIES_ONCE_ANSWERED 25
/* Between lines that nobody answers, so that the receiver's buffer keeps up. */
#define PACE (2 * NS_PER_MS)

static struct netconsole settings;
static const char *problem;
static int fd = -1;
static struct strlist backlog;
/* How often a frame is sent until it is answered; 0 while the receiver gives no answers. */
static unsigned int tries = FIRST_TRIES;

void netconsole_prepare(const struct boot *boot)
{
	auto_strlist struct strlist words = { 0 };

	cmdline_words(boot->cmdline, &words);
	problem = boot->diskless ? netconsole_parse(&words, &settings) : NULL;
	if (problem || !settings.port)
		return;
	fd = network_socket(&settings);
	if (fd < 0)
		problem = "the kernel needs CONFIG_INET";
}

static bool await_answer(const char *wanted, uint64_t deadline)
{
	do {
		char answer[NETCONSOLE_ANSWER_SIZE];

		if (recv(fd, answer, sizeof(answer), 0) != sizeof(answer)) {
			poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, ms_until(deadline));
			continue;
		}
		tries = TRIES_ONCE_ANSWERED;
		if (!memcmp(answer, wanted, sizeof(answer)))
			return true;
	} while (ms_until(deadline));
	return false;
}

/* Returns whether the socket has a receiver. */
static bool transmit(const char *line, size_t size)
{
	/* A send may fail only to tell that an earlier datagram was refused. */
	for (int attempt = 0; attempt < 2; attempt++)
		if (send(fd, line, size, 0) >= 0)
			return true;
	return errno != EDESTADDRREQ;
}

void netconsole_send(const char *line, size_t size)
{
	const char *ending;

	if (fd < 0)
		return;
	if (!transmit(line, size)) {
		strlist_add_bytes(&backlog, line, size);
		return;
	}
	if (!starts_with(line, FRAME_MARK)) {
		sleep_ns(PACE);
		return;
	}
	ending = line + size - NETCONSOLE_ANSWER_SIZE;
	for (unsigned int sent = 1; !await_answer(ending, now_ns() + (tries ? ANSWER_TIME : PACE));
	     sent++) {
		if (sent >= tries) {
			tries = 0;
			return;
		}
		transmit(line, size);
	}
}

/* One that is built in takes its target only from the command line. */
static void load_kernels_netconsole(void)
{
	char own[INET_ADDRSTRLEN], receiver[INET_ADDRSTRLEN], hop[sizeof(settings.device)];
	char options[128];

	snprintf(options, sizeof(options), "netconsole=%u@%s/%s,%u@%s/%s", settings.source_port,
		 inet_ntop(AF_INET, &settings.address, own, sizeof(own)), settings.device,
		 settings.port, inet_ntop(AF_INET, &settings.receiver, receiver, sizeof(receiver)),
		 ether_ntoa_r(&settings.next_hop, hop));
	modules_load_with(NETCONSOLE_MODULE, options);
}

void netconsole_start(struct record_queue *queue)
{
	const uint64_t now = now_ns(), deadline = queue->boot->deadline;

	/* A network that never comes leaves the slot half of its time. */
	if (fd >= 0)
		problem = network_connect(fd, &settings, now / 2 + deadline / 2);
	if (problem) {
		fd = -1;
		console_say("no netconsole: %s", problem);
		record_queue_note(queue, "no netconsole: %s", problem);
	} else if (fd >= 0) {
		load_kernels_netconsole();
		for (size_t i = 0, count = backlog.count; i < count; i++)
			netconsole_send(backlog.items[i], strlen(backlog.items[i]));
	}
	strlist_free(&backlog);
}
