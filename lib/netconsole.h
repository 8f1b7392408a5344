/*
 * The network as a diskless slot's console (docs/lab.md). Each line is one UDP datagram. A
 * receiver may answer a frame with its checksum, and then gets again what it has not answered.
 */
#pragma once

#include "lib/strlist.h"

#include <net/ethernet.h>
#include <netinet/in.h>

/* Words of the kernel's command line. */
#define NETCONSOLE_WORD "bootvet.netconsole" /* ADDRESS[:PORT] */
#define NET_WORD "bootvet.net"		     /* DEVICE,ADDRESS[,NETMASK[,GATEWAY]] */
#define NET_WORD_MAX (sizeof(" " NET_WORD "=00:00:00:00:00:00") + 3 * (size_t)INET_ADDRSTRLEN)
#define KERNEL_NETCONSOLE_WORD "netconsole"

/* The kernel's own defaults. */
#define NETCONSOLE_PORT 6666
#define NETCONSOLE_SOURCE_PORT 6665
#define NETCONSOLE_MODULE "netconsole"

/* The answer is the end of the frame's line: "*CRC32\n". */
#define NETCONSOLE_ANSWER_SIZE 10

/* What is not known is zero. */
struct netconsole {
	struct in_addr receiver;
	uint16_t port, source_port;
	char device[sizeof("00:00:00:00:00:00")]; /* a name or a MAC address */
	struct in_addr address, netmask, gateway;
	struct ether_addr next_hop;
};

/* Returns whether the text is ADDRESS[:PORT], with an IPv4 address that names one host. */
bool netconsole_parse_receiver(const char *text, struct netconsole *netconsole);
/* Returns NULL, or what is wrong. The port stays 0 if the words ask for no netconsole. */
const char *netconsole_parse(const struct strlist *words, struct netconsole *netconsole);
