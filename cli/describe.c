/* bootvet describe */
#include "cli/command.h"
#include "host/target/target.h"

static void print_description(const struct target *target, const char *folder, bool json)
{
	auto_strlist struct strlist words = { 0 }, modules = { 0 }, files = { 0 };
	auto_free char *cmdline = NULL;

	home_list(&target->home, "word", "text", &words);
	home_list(&target->home, "module", "name", &modules);
	home_list(&target->home, "firmware", "file", &files);
	cmdline = xjoin(&words, " ");
	if (json) {
		json_print(stdout, json_pack("{so so so so so}", "folder", json_text(folder),
					     "microcode", json_text(target->microcode), "cmdline",
					     json_text(cmdline), "drivers", json_texts(&modules),
					     "firmware", json_texts(&files)));
		return;
	}
	printf("%s describes this machine. Give it to \"bootvet pack\" with --target.\n", folder);
	print_field("microcode", "%s", target->microcode ? target->microcode : "the firmware's");
	print_field("cmdline", "%s", cmdline);
	print_field("drivers", "%zu, with %zu of the firmware files", modules.count, files.count);
}

static enum exit_status describe_main(const struct command *command, int argc, char **argv)
{
	CLEANUP(target_free) struct target target = { 0 };
	auto_strlist struct strlist operands = { 0 };
	const char *folder = NULL;
	bool json = false;
	const struct command_option table[] = {
		{ "output", 'o', "DIR", "the new folder to write", .value = &folder },
		{ "json", 0, NULL, "print what it holds as JSON", .flag = &json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	if (!folder || !*folder) {
		fail("describe needs -o DIR, the folder to write");
		return EXIT_ERROR;
	}
	target_read_machine(&target, "");
	if (target_write_description(&target, folder))
		return EXIT_ERROR;
	if (geteuid())
		warn("only root may be able to read the kernel's log, which tells which firmware "
		     "is in use; run this with sudo");
	print_description(&target, folder, json);
	return EXIT_WELL;
}

static const struct command describe_command = {
	.name = "describe",
	.operands = "-o DIR",
	.summary = "Write down this machine's drivers, firmware and command line, for pack",
	.example = "sudo bootvet describe -o laptop",
	.run = describe_main,
};
COMMAND_REGISTER(describe_command);
