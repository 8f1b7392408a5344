#include "cli/command.h"
#include "host/base/base.h"
#include "host/kernel/kernel.h"

static enum exit_status run(const struct command *command, int argc, char **argv)
{
	auto_scan_result struct scan_result result = { 0 };
	auto_strlist struct strlist operands = { 0 };
	struct scan_request request = { 0 };
	bool json = false, verbose = false;
	const struct command_option options[] = {
		{ "modules", 0, "DIR",
		  "a folder of modules, or one (default: a package's or a build's own)",
		  .value = &request.modules },
		{ "config", 0, "FILE",
		  "the kernel's .config (default: the one inside or beside it)",
		  .value = &request.config },
		{ "verbose", 'v', NULL, "show the evidence for guarded features too",
		  .flag = &verbose },
		{ "json", 0, NULL, "print the result as JSON", .flag = &json },
		{ 0 },
	};

	command_parse(command, options, argc, argv, &operands);
	request.kernel = operands.items[0];
	if (scan_run(&request, &result))
		return EXIT_ERROR;
	if (request.modules && !result.modules_scanned && !result.unknown)
		warn("%s holds no module (*.ko, *.ko.xz, *.ko.zst, *.ko.gz)", request.modules);
	if (json)
		json_print(stdout, scan_json(request.kernel, &result));
	else
		scan_print(request.kernel, &result, verbose);
	if (scan_is_broken(&result))
		return EXIT_PROBLEM;
	return result.unknown ? EXIT_UNKNOWN : EXIT_WELL;
}

static const struct command scan_command = {
	.name = "scan",
	.operands = "KERNEL",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Tell which instructions a kernel needs from the CPU",
	.example = "bootvet scan linux-image.deb",
	.run = run,
};

COMMAND_REGISTER(scan_command);
