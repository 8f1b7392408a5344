/* bootvet doctor */
#include "host/doctor/doctor.h"
#include "cli/command.h"

static enum exit_status doctor_main(const struct command *command, int argc, char **argv)
{
	static const enum exit_status statuses[] = { [DOCTOR_PASS] = EXIT_WELL,
						     [DOCTOR_WARN] = EXIT_WELL,
						     [DOCTOR_UNKNOWN] = EXIT_UNKNOWN,
						     [DOCTOR_FAIL] = EXIT_PROBLEM };
	CLEANUP(doctor_free) struct doctor doctor = { 0 };
	auto_strlist struct strlist operands = { 0 };
	bool json = false;
	const struct command_option table[] = {
		{ "json", 0, NULL, "print JSON, which suits a bug report", .flag = &json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	if (doctor_estimate_slot(&doctor))
		return EXIT_ERROR;
	doctor_check_booting(&doctor);
	doctor_check_measuring(&doctor, machine_live());
	(json ? doctor_print_json : doctor_print_text)(&doctor);
	return statuses[doctor_verdict(&doctor)];
}

static const struct command doctor_command = {
	.name = "doctor",
	.operands = "",
	.summary = "Tell what will and won't work for a sweep on this machine",
	.example = "sudo bootvet doctor",
	.run = doctor_main,
};
COMMAND_REGISTER(doctor_command);
