/* bootvet capture */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/target/target.h"

static json_t *recording_json(const struct recording *recording)
{
	json_t *values = json_object();

	for (size_t i = 0; i < recording->paths.count; i++)
		json_object_set_new(values, recording->paths.items[i],
				    json_text(recording->texts.items[i]));
	return json_pack("{s:o}", "values", values);
}

static enum exit_status run(const struct command *command, int argc, char **argv)
{
	bool json = false;
	const struct command_option options[] = {
		{ "json", 0, NULL, "print the same values as JSON", .flag = &json },
		{ 0 },
	};
	CLEANUP(recording_free) struct recording recording = { 0 };
	auto_strlist struct strlist operands = { 0 };
	int err;

	command_parse(command, options, argc, argv, &operands);
	err = record_machine(machine_live(), &recording);
	if (err) {
		fail("can't read this machine: %s", strerror(-err));
		return EXIT_ERROR;
	}
	if (json) {
		json_print(stdout, recording_json(&recording));
	} else {
		puts("# bootvet " BOOTVET_VERSION " capture");
		recording_print(stdout, &recording);
	}
	if (recording.lacks_msrs)
		warn("the capture has no residency counters; for those, run \"modprobe msr\" and "
		     "then this command, as root");
	return EXIT_WELL;
}

static const struct command capture = {
	.name = "capture",
	.summary = "Print this machine's CPU and idle states, for idle, cpu and check to read",
	.example = "sudo bootvet capture > machine.txt",
	.run = run,
};
COMMAND_REGISTER(capture);
