/* bootvet explain */
#include "host/explain/explain.h"
#include "cli/command.h"
#include "host/medium/medium.h"

static const struct {
	const char *name;
	void (*write)(FILE *out, const struct explanation *explanation);
} views[] = {
	{ "text", explanation_write_text },
	{ "json", explanation_write_json },
	{ "html", explanation_write_html },
	{ "folded", explanation_write_folded },
};

static enum exit_status explain_main(const struct command *command, int argc, char **argv)
{
	CLEANUP(results_list_free) struct results_list results = { 0 };
	CLEANUP(explanation_free) struct explanation explanation = { 0 };
	auto_strlist struct strlist sources = { 0 };
	struct explain_request request = { 0 };
	const char *format = NULL;
	bool json = false;
	const struct command_option table[] = {
		{ "variant", 0, "NAME", "the variant to explain", .value = &request.variant },
		{ "baseline", 0, "NAME", "what to compare it with (default: the sweep's baseline)",
		  .value = &request.baseline },
		{ "metric", 0, "NAME", "only this metric", .value = &request.metric },
		{ "all", 0, NULL, "list every function that differs", .flag = &request.all },
		{ "format", 0, "F", "text, json, html or folded", .value = &format },
		{ "json", 0, NULL, "the same as --format json", .flag = &json },
		{ 0 },
	};
	size_t view = 0;

	command_parse(command, table, argc, argv, &sources);
	format = format ? format : json ? "json" : "text";
	while (view < ARRAY_SIZE(views) && strcasecmp(views[view].name, format) != 0)
		view++;
	if (view == ARRAY_SIZE(views) || (json && strcasecmp(format, "json") != 0)) {
		fail("--format is \"%s\"; choose text, json, html or folded, and only json with "
		     "--json",
		     format);
		return EXIT_ERROR;
	}
	request.source = sources.items[0];
	if (machine_read_sources(&sources, &results) || explain(&results, &request, &explanation))
		return EXIT_ERROR;
	if (explanation.unknown) {
		fail("%s", explanation.unknown);
		return EXIT_UNKNOWN;
	}
	views[view].write(stdout, &explanation);
	return EXIT_WELL;
}

static const struct command explain_command = {
	.name = "explain",
	.operands = "SOURCE --variant NAME",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Show in which functions a variant's costs differ from the baseline's",
	.example = "bootvet explain out --variant v3 --metric syscall",
	.run = explain_main,
};
COMMAND_REGISTER(explain_command);
