/* bootvet gate */
#include "host/gate/gate.h"
#include "cli/command.h"

static enum exit_status gate_main(const struct command *command, int argc, char **argv)
{
	static const enum exit_status statuses[] = {
		[GATE_PASS] = EXIT_WELL, [GATE_UNKNOWN] = EXIT_UNKNOWN, [GATE_FAIL] = EXIT_PROBLEM
	};
	struct gate_request request = { .percent = GATE_DEFAULT_PERCENT };
	auto_strlist struct strlist kernels = { 0 };
	CLEANUP(gate_free) struct gate gate = { 0 };
	const char *percent = NULL;
	bool json = false;
	const struct command_option table[] = {
		{ "cpu", 0, "CPU", "the oldest CPU that it must run on, such as x86-64-v2",
		  .value = &request.cpu },
		{ "output", 'o', "DIR", "for junit.xml, summary.md and the sweep (default: gate)",
		  .value = &request.folder },
		{ "fail-on-regression", 0, "PERCENT",
		  "the most that a load may cost more (default: 1)", .value = &percent },
		{ "json", 0, NULL, "print the result as JSON", .flag = &json },
		{ 0 },
	};
	int err;

	command_parse(command, table, argc, argv, &kernels);
	if (!request.cpu) {
		fail("gate needs --cpu CPU, the oldest that the new kernel must run on");
		return EXIT_ERROR;
	}
	if (command_read_percent("fail-on-regression", percent, &request.percent))
		return EXIT_ERROR;
	request.old = kernels.items[0];
	request.new = kernels.items[1];
	request.folder = request.folder && *request.folder ? request.folder : "gate";
	stop_catch();
	err = gate_run(&request, &gate);
	stop_obey();
	if (err)
		return EXIT_ERROR;
	(json ? gate_print_json : gate_print_text)(&gate);
	return statuses[gate_verdict(&gate)];
}

static const struct command gate_command = {
	.name = "gate",
	.operands = "OLD NEW --cpu CPU",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "Check, boot and count a new kernel against the old one, for a pipeline",
	.example = "bootvet gate old/linux-image.deb new/linux-image.deb --cpu x86-64-v2",
	.run = gate_main,
};
COMMAND_REGISTER(gate_command);
