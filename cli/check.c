/* bootvet check */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/kernel/kernel.h"

#define MODULES_SHOWN 8

struct check {
	const char *kernel;
	const struct scan_result *scan;
	const struct cpu *cpu;
	const struct check_result *judgement;
};

/* The modules that are at fault in a way that the kernel itself is not. */
static void list_culprits(const struct check *check, struct strlist *paths)
{
	for (size_t i = 0; i < check->scan->module_count; i++) {
		const struct scan_module *module = &check->scan->modules[i];

		if (module->vector_leak || module->objtool ||
		    !feature_set_is_empty(
			    feature_set_and(module->needs, check->judgement->missing)) ||
		    !feature_set_is_empty(
			    feature_set_and(module->unproven, check->judgement->undecided)))
			xadd(paths, module->path);
	}
}

static json_t *check_json(const struct check *check)
{
	const struct check_result *judgement = check->judgement;
	auto_free char *title = cpu_title(check->cpu);
	auto_strlist struct strlist culprits = { 0 };
	json_t *root = json_object();

	list_culprits(check, &culprits);
	json_object_set_new(root, "kernel", json_text(check->kernel));
	json_object_set_new(root, "format", json_text(check->scan->format));
	json_object_set_new(root, "cpu", json_text(title));
	json_object_set_new(root, "verdict", json_text(check_verdict_name(judgement->verdict)));
	json_object_set_new(root, "missing", json_of_features(judgement->missing));
	json_object_set_new(root, "missing_baseline", json_of_features(judgement->baseline));
	json_object_set_new(root, "undecided", json_of_features(judgement->undecided));
	json_object_set_new(root, "needs", json_of_features(check->scan->needs));
	json_object_set_new(root, "modules", json_texts(&culprits));
	json_object_set_new(root, "reason", json_text(judgement->reason));
	json_object_set_new(root, "evidence", json_text(judgement->evidence));
	json_object_set_new(root, "fix", json_text(judgement->fix));
	return root;
}

static void print_headline(const struct check *check)
{
	static const char *const phrases[] = {
		[CHECK_RUNS] = "will run",
		[CHECK_FAULTS] = "will not run",
		[CHECK_MISBEHAVES] = "will boot but misbehave",
		[CHECK_UNKNOWN] = "may or may not run",
	};
	auto_free char *title = cpu_title(check->cpu);

	if (check->judgement->modules_only)
		printf("%s has modules that %s on %s\n", check->kernel,
		       check->judgement->verdict == CHECK_FAULTS ? "will not run"
								 : "will misbehave",
		       title);
	else
		printf("%s %s on %s\n", check->kernel, phrases[check->judgement->verdict], title);
}

static void print_culprits(const struct check *check)
{
	auto_strlist struct strlist paths = { 0 };

	list_culprits(check, &paths);
	if (paths.count)
		print_field("modules", "%s", paths.items[0]);
	for (size_t i = 1; i < paths.count && i < MODULES_SHOWN; i++)
		print_field("", "%s", paths.items[i]);
	if (paths.count > MODULES_SHOWN)
		print_field("", "and %zu more, which --json lists", paths.count - MODULES_SHOWN);
}

static void print_declared(const struct scan_declared *declared)
{
	if (declared->disagreement)
		print_field("declared", "%s", declared->disagreement);
	else
		print_field("declared", "%s",
			    declared->symbol ? declared->symbol : "nothing in a .config");
}

static void print_text(const struct check *check)
{
	const struct check_result *judgement = check->judgement;
	const struct scan_result *scan = check->scan;
	bool missing = !feature_set_is_empty(judgement->missing);
	struct feature_text names;

	print_headline(check);
	if (judgement->verdict == CHECK_RUNS)
		print_field("needs", "%s",
			    feature_set_is_empty(scan->needs)
				    ? "nothing beyond x86-64"
				    : feature_set_format(scan->needs, &names));
	if (missing)
		print_field("missing", "%s", feature_set_format(judgement->missing, &names));
	/* Where features are missing and that is all, the line above has said it. */
	if (judgement->reason &&
	    (!missing || judgement->verdict != CHECK_FAULTS || scan->vector_leak.instructions ||
	     !feature_set_is_empty(judgement->baseline)))
		print_field("reason", "%s", judgement->reason);
	if (judgement->evidence)
		print_field("evidence", "%s", judgement->evidence);
	print_culprits(check);
	if (missing || (scan->declared.symbol && scan->declared.disagreement))
		print_declared(&scan->declared);
	if (judgement->fix)
		print_field("fix", "%s", judgement->fix);
}

static void print_clue_json(const char *path, const struct cpu *cpu, const struct clue *clue)
{
	const struct scan_result scan = { .format = clue->format, .needs = clue->needs };
	json_t *root = check_json(&(struct check){ path, &scan, cpu, &clue->judgement });

	if (clue->module)
		json_array_append_new(json_object_get(root, "modules"), json_text(clue->module));
	if (streq(clue->format, "oops")) {
		json_object_set_new(root, "instruction", json_text(clue->instruction));
		json_object_set_new(root, "symbol", json_text(clue->function));
	} else {
		json_object_set_new(root, "declared", scan_declared_json(&clue->declared));
	}
	json_print(stdout, root);
}

static void print_clue(const struct clue *clue)
{
	struct feature_text names;

	print_wrapped("", 0, "%s", clue->answer);
	if (!feature_set_is_empty(clue->judgement.missing))
		print_field("missing", "%s", feature_set_format(clue->judgement.missing, &names));
	else if (clue->instruction && !feature_set_is_empty(clue->needs))
		print_field("needs", "%s", feature_set_format(clue->needs, &names));
	print_field("reason", "%s", clue->judgement.reason);
	if (clue->judgement.fix)
		print_field("fix", "%s", clue->judgement.fix);
}

static enum exit_status status_of(const struct check_result *judgement)
{
	if (judgement->verdict == CHECK_UNKNOWN)
		return EXIT_UNKNOWN;
	return judgement->verdict == CHECK_RUNS ? EXIT_WELL : EXIT_PROBLEM;
}

static enum exit_status run_check(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	auto_scan_result struct scan_result scan = { 0 };
	auto_check_result struct check_result judgement = { 0 };
	CLEANUP(clue_free) struct clue clue = { 0 };
	struct scan_request request = { 0 };
	const char *what = NULL;
	bool json = false;
	const struct command_option options[] = {
		{ "cpu", 0, "CPU", CPU_OPTION_HELP, .value = &what },
		{ "modules", 0, "DIR",
		  "the kernel's modules (default: a package's or a build's own)",
		  .value = &request.modules },
		{ "config", 0, "FILE", "the kernel's .config", .value = &request.config },
		{ "json", 0, NULL, "print JSON", .flag = &json },
		{ 0 },
	};
	struct cpu cpu;
	struct check check = { .scan = &scan, .cpu = &cpu, .judgement = &judgement };
	int err;

	command_parse(command, options, argc, argv, &operands);
	check.kernel = request.kernel = operands.items[0];
	if (cpu_open(what, &cpu))
		return EXIT_ERROR;
	err = request.modules || request.config ? -ENOMSG : clue_read(request.kernel, &cpu, &clue);
	if (!err) {
		if (json)
			print_clue_json(request.kernel, &cpu, &clue);
		else
			print_clue(&clue);
		return status_of(&clue.judgement);
	}
	if (err != -ENOMSG || scan_run(&request, &scan))
		return EXIT_ERROR;
	judge(&scan, &cpu, &judgement);
	if (json)
		json_print(stdout, check_json(&check));
	else
		print_text(&check);
	return status_of(&judgement);
}

static const struct command check_command = {
	.name = "check",
	.operands = "KERNEL",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Tell whether a kernel will run on a CPU, without booting it",
	.example = "bootvet check arch/x86/boot/bzImage --cpu their-cpuinfo.txt",
	.run = run_check,
};
COMMAND_REGISTER(check_command);
