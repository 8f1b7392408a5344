#include "init/private.h"
#include "lib/clock.h"
#include "lib/io.h"

#include <limits.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <net/route.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#define DEVICE_PATIENCE (10 * NS_PER_S)
/* A switch that runs the spanning tree holds a port for up to 50 s after its link comes up. */
#define LINK_PATIENCE (60 * NS_PER_S)
#define LOOK_INTERVAL (100 * NS_PER_MS)
#define LOOKS_A_KNOCK 10

struct link {
	int fd;
	struct netconsole *netconsole;
	struct ifreq request; /* with the interface's name */
};

static bool ask(struct link *link, int question)
{
	return ioctl(link->fd, question, &link->request) == 0;
}

static struct sockaddr socket_address(struct in_addr address, uint16_t port)
{
	const struct sockaddr_in inet = { AF_INET, htons(port), address, { 0 } };
	struct sockaddr any;

	memcpy(&any, &inet, sizeof(any));
	return any;
}

static bool pause_until(uint64_t deadline)
{
	watchdog_tend(0);
	sleep_ns(LOOK_INTERVAL);
	return ms_until(deadline) > 0;
}

/* Names differ from kernel to kernel, so a loader gives the MAC address. */
static bool is_wanted(const char *wanted, const char *name)
{
	char path[PATH_MAX], address[64];

	snprintf(path, sizeof(path), "/sys/class/net/%s/address", name);
	if (streq(name, "lo") || read_value(path, address, sizeof(address)))
		return false;
	return streq(name, *wanted ? wanted : "eth0") || !strcasecmp(address, wanted);
}

static bool find_interface(struct link *link)
{
	auto_closedir DIR *all = opendir("/sys/class/net");
	const struct dirent *interface;

	while (all && (interface = readdir(all))) {
		if (!is_wanted(link->netconsole->device, interface->d_name))
			continue;
		snprintf(link->request.ifr_name, IFNAMSIZ, "%.15s", interface->d_name);
		memcpy(link->netconsole->device, link->request.ifr_name, IFNAMSIZ);
		return true;
	}
	return false;
}

static bool wait_for_interface(struct link *link, uint64_t deadline)
{
	while (!find_interface(link))
		if (!modules_load_for_devices() && !pause_until(deadline))
			return false;
	return true;
}

/* The kernel's own "ip=" may have given it one. */
static bool settle_address(struct link *link)
{
	struct netconsole *netconsole = link->netconsole;
	struct sockaddr_in given;

	if (netconsole->address.s_addr) {
		link->request.ifr_addr = socket_address(netconsole->address, 0);
		if (!ask(link, SIOCSIFADDR))
			return false;
		link->request.ifr_netmask = socket_address((struct in_addr){ INADDR_BROADCAST }, 0);
		return ask(link, SIOCSIFNETMASK);
	}
	if (!ask(link, SIOCGIFADDR))
		return false;
	memcpy(&given, &link->request.ifr_addr, sizeof(given));
	netconsole->address = given.sin_addr;
	return true;
}

static bool bring_up(struct link *link)
{
	char path[PATH_MAX];

	/* Or it would go on asking for routers during the measurements. */
	snprintf(path, sizeof(path), "/proc/sys/net/ipv6/conf/%s/disable_ipv6",
		 link->request.ifr_name);
	write_value(path, "1");
	if (!ask(link, SIOCGIFFLAGS))
		return false;
	link->request.ifr_flags |= IFF_UP;
	return ask(link, SIOCSIFFLAGS);
}

static void add_route(struct link *link, struct in_addr host, struct in_addr gateway)
{
	struct rtentry route = {
		.rt_dst = socket_address(host, 0),
		.rt_gateway = socket_address(gateway, 0),
		.rt_flags = RTF_UP | RTF_HOST | (gateway.s_addr ? RTF_GATEWAY : 0),
		.rt_dev = link->request.ifr_name,
	};

	ioctl(link->fd, SIOCADDRT, &route);
}

/* Returns the next hop's address. */
static struct in_addr add_routes(struct link *link)
{
	const struct netconsole *netconsole = link->netconsole;
	bool beyond = netconsole->gateway.s_addr &&
		      ((netconsole->address.s_addr ^ netconsole->receiver.s_addr) &
		       netconsole->netmask.s_addr);
	struct in_addr hop = beyond ? netconsole->gateway : netconsole->receiver;

	add_route(link, hop, (struct in_addr){ 0 });
	if (beyond)
		add_route(link, netconsole->receiver, hop);
	return hop;
}

/* Sending makes the kernel ask for the hop. Its answer shows that the way is open. */
static bool wait_for_hop(struct link *link, struct in_addr hop, uint64_t deadline)
{
	static const struct ether_addr unknown;
	struct ether_addr *known = &link->netconsole->next_hop;
	struct arpreq entry = { .arp_pa = socket_address(hop, 0) };
	bool given = memcmp(known, &unknown, ETH_ALEN) != 0;

	memcpy(entry.arp_dev, link->request.ifr_name, IFNAMSIZ);
	for (unsigned int look = 0;; look++) {
		bool running = ask(link, SIOCGIFFLAGS) && (link->request.ifr_flags & IFF_RUNNING);

		if (running && given)
			break;
		if (running && !ioctl(link->fd, SIOCGARP, &entry) && (entry.arp_flags & ATF_COM)) {
			memcpy(known, entry.arp_ha.sa_data, ETH_ALEN);
			break;
		}
		if (running && look % LOOKS_A_KNOCK == 0)
			send(link->fd, "\n", 1, MSG_DONTWAIT);
		if (!pause_until(deadline))
			return false;
	}
	/* For good, or the kernel would ask again during a measurement. */
	entry.arp_ha.sa_family = ARPHRD_ETHER;
	memcpy(entry.arp_ha.sa_data, known, ETH_ALEN);
	entry.arp_flags = ATF_COM | ATF_PERM;
	ioctl(link->fd, SIOCSARP, &entry);
	return true;
}

int network_socket(const struct netconsole *netconsole)
{
	const struct sockaddr self = socket_address((struct in_addr){ 0 }, netconsole->source_port);
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	if (fd < 0 || bind(fd, &self, sizeof(self)))
		return -1;
	/* A long frame leaves in fragments, which a router may cut further. */
	setsockopt(fd, IPPROTO_IP, IP_MTU_DISCOVER, &(int){ IP_PMTUDISC_DONT }, sizeof(int));
	return fd;
}

const char *network_connect(int fd, struct netconsole *netconsole, uint64_t deadline)
{
	const struct sockaddr receiver = socket_address(netconsole->receiver, netconsole->port);
	struct link link = { .fd = fd, .netconsole = netconsole };
	struct in_addr hop;

	if (!wait_for_interface(&link, MIN(deadline, now_ns() + DEVICE_PATIENCE)))
		return "it found no such interface; name its driver in add_modules";
	if (!settle_address(&link))
		return "the interface has no address; give one with " NET_WORD;
	if (!bring_up(&link))
		return "the interface does not come up; does its driver need firmware?";
	hop = add_routes(&link);
	if (connect(fd, &receiver, sizeof(receiver)))
		return "there is no route to the receiver";
	if (!wait_for_hop(&link, hop, MIN(deadline, now_ns() + LINK_PATIENCE)))
		return "there is no link, or the receiver or the gateway does not answer";
	return NULL;
}
