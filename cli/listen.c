/* bootvet listen */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/medium/medium.h"
#include "lib/netconsole.h"
#include "lib/number.h"

#include <arpa/inet.h>

struct listen_options {
	const char *output, *address, *port;
};

static int read_address(const struct listen_options *options, struct sockaddr_in *address)
{
	uint32_t port = NETCONSOLE_PORT;

	if (options->address && inet_pton(AF_INET, options->address, &address->sin_addr) != 1)
		return fail("--address is \"%s\"; give an IPv4 address of this machine",
			    options->address);
	if (options->port && (parse_u32(options->port, &port) || port > UINT16_MAX))
		return fail("--port is \"%s\"; give a whole number up to 65535", options->port);
	address->sin_port = htons((uint16_t)port);
	return 0;
}

static int listen_until_stopped(const struct listen_options *options)
{
	struct sockaddr_in address = { .sin_family = AF_INET };
	int err = read_address(options, &address);
	auto_close int fd = err ? err : receiver_open(&address);

	err = fd < 0 ? fd : make_folders(options->output);
	if (err)
		return err;
	if (access(options->output, W_OK))
		return fail("can't write in %s: %s", options->output, strerror(errno));
	stop_catch();
	progress("Listening on %s:%u; Ctrl-C stops", inet_ntoa(address.sin_addr),
		 ntohs(address.sin_port));
	while (!err && !stop_asked())
		err = receiver_take(fd, options->output);
	return err;
}

static enum exit_status listen_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	struct listen_options options = { 0 };
	const struct command_option table[] = {
		{ "output", 'o', "DIR", "for the logs, one a sender", .value = &options.output },
		{ "address", 0, "A", "of this machine (default: all of them)",
		  .value = &options.address },
		{ "port", 0, "N", "the UDP port (default: 6666; 0 takes a free one)",
		  .value = &options.port },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	if (!options.output || !*options.output) {
		fail("listen needs -o DIR, a folder for the logs");
		return EXIT_ERROR;
	}
	return listen_until_stopped(&options) ? EXIT_ERROR : EXIT_WELL;
}

static const struct command listen_command = {
	.name = "listen",
	.operands = "-o DIR",
	.summary = "Receive the records that diskless slots send by netconsole",
	.example = "bootvet listen -o logs",
	.run = listen_main,
};
COMMAND_REGISTER(listen_command);
