/* The virtual machine's network, with nothing on it but the netboot folder's server. */
#include "host/base/base.h"
#include "host/medium/qemu/private.h"
#include "lib/netboot.h"

/* Addresses of QEMU's own network, which "restrict" cuts off from every other. */
#define SERVER "10.0.2.100"

/* QEMU splits its options at commas, and then the command as a shell would. */
static void append_command(char **option, const char *path)
{
	xappend(option, "'");
	for (; *path; path++) {
		if (*path == '\'')
			xappend(option, "'\\''");
		else
			xappend(option, *path == ',' ? "%c," : "%c", *path);
	}
	xappend(option, "'");
}

int guest_attach_network(struct guest *guest, const char *path)
{
	auto_free char *server = find_part("serve-one"), *folder = realpath(path, NULL);
	auto_free char *network = xstrdup("user,id=net,restrict=on,"
					  "bootfile=http://" SERVER "/" NETBOOT_ENTRY ","
					  "guestfwd=tcp:" SERVER ":80-cmd:");

	if (!server)
		return -ENOENT;
	if (!folder || setenv(NETBOOT_FOLDER_VARIABLE, folder, 1))
		return fail("can't serve %s: %s", path, strerror(errno));
	append_command(&network, server);
	xadd(&guest->arguments, "-netdev");
	xadd(&guest->arguments, network);
	/* Without graphics, SeaBIOS shows iPXE's screen on the serial port. */
	xsplit(&guest->arguments,
	       "-device virtio-net-pci,netdev=net,bootindex=0,mac=" GUEST_MAC
	       " -machine graphics=off",
	       " ");
	return 0;
}
