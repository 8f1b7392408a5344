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

/*
 * On UEFI, the card's ROM holds all of iPXE only up to Debian 12. Later ones hold just its driver,
 * so QEMU starts iPXE's own program, where Debian, Fedora or Arch has put it.
 */
static void start_ipxe_on_uefi(struct guest *guest)
{
	static const char *const programs[] = { "/usr/lib/ipxe/ipxe.efi",
						"/usr/share/ipxe/ipxe-x86_64.efi",
						"/usr/share/ipxe/x86_64/ipxe.efi" };

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		if (!is_file(programs[i]))
			continue;
		xadd(&guest->arguments, "-kernel");
		xadd(&guest->arguments, programs[i]);
		return;
	}
	warn("ipxe.efi is not installed, and the card's ROM may hold no iPXE for UEFI. If no slot "
	     "starts, install ipxe or ipxe-bootimgs-x86, or use --firmware bios");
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
	if (streq(guest->firmware, "uefi"))
		start_ipxe_on_uefi(guest);
	/* Without graphics, SeaBIOS shows iPXE's screen on the serial port. -kernel has index 0. */
	xsplit(&guest->arguments,
	       "-device virtio-net-pci,netdev=net,bootindex=1,mac=" GUEST_MAC
	       " -machine graphics=off",
	       " ");
	return 0;
}
