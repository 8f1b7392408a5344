/* bootvet status */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/search/search.h"

#include <inttypes.h>
#include <sys/param.h>

#define LINE_WIDTH 96

static const struct {
	const char *name, *advice;
} stages[] = {
	[PROGRESS_INCOMPLETE] = { "incomplete",
				  "Install or uninstall was cut short, or a file system "
				  "is not mounted.\n"
				  "\"bootvet uninstall\" cleans up." },
	[PROGRESS_ARMED] = { "armed", "It starts at the next boot." },
	[PROGRESS_STALLED] = { "stalled", "\"bootvet uninstall\" removes it." },
	[PROGRESS_PAUSED] = { "paused", NULL },
	[PROGRESS_STOPPED] = { "stopped", NULL },
	[PROGRESS_FINISHED] = { "finished", NULL },
};

static uint32_t slots_passed(const struct progress *progress)
{
	return progress->cursor ? MIN(progress->cursor - 1, progress->slots) : 0;
}

static json_t *json_of(const struct progress *progress, const struct results *results)
{
	auto_free char *id = xasprintf("%016" PRIx64, progress->sweep);
	json_t *slots = json_array();

	for (uint32_t i = 0; results && i < results->plan.slot_count; i++) {
		const struct slot *slot = &results->slots[i];

		json_array_append_new(
			slots, json_pack("{sIsoss}", "slot", (json_int_t)slot->number, "variant",
					 json_text(results->plan.variants[slot->variant].name),
					 "status", slot_status_name(slot->status)));
	}
	return json_pack("{ss so ss ss so sI sI so so}", "state", stages[progress->stage].name,
			 "sweep", json_text(progress->name), "id", id, "loader", progress->loader,
			 "store", json_text(progress->store), "slot_count",
			 (json_int_t)progress->slots, "slots_passed",
			 (json_int_t)slots_passed(progress), "slots", slots, "warnings",
			 results ? json_texts(&results->warnings) : json_array());
}

static void print_variant(const struct results *results, uint32_t variant)
{
	uint32_t counts[SLOT_PENDING + 1] = { 0 };
	const char *separator = "";

	for (size_t i = 0; i < results->slot_count; i++)
		counts[results->slots[i].status] += results->slots[i].variant == variant;
	printf("  %-24s ", results->plan.variants[variant].name);
	for (size_t status = 0; status < ARRAY_SIZE(counts); status++) {
		if (!counts[status])
			continue;
		printf("%s%u %s", separator, counts[status],
		       slot_status_name((enum slot_status)status));
		separator = ", ";
	}
	putchar('\n');
}

static void print_warning(const char *text)
{
	for (const char *lead = "! "; *text; lead = "  ") {
		const char *space =
			strlen(text) > LINE_WIDTH ? memrchr(text, ' ', LINE_WIDTH) : NULL;
		size_t length = space ? (size_t)(space - text) : strlen(text);

		printf("%s%.*s\n", lead, (int)length, text);
		text += length + (space != NULL);
	}
}

static void print_text(const struct progress *progress, const struct results *results)
{
	printf("The sweep \"%s\" is %s: %u of %u slots have had their turn.\n", progress->name,
	       stages[progress->stage].name, slots_passed(progress), progress->slots);
	for (uint32_t i = 0; results && i < results->plan.variant_count; i++)
		print_variant(results, i);
	for (size_t i = 0; results && i < results->warnings.count; i++)
		print_warning(results->warnings.items[i]);
	if (progress->stage == PROGRESS_PAUSED)
		puts(progress->goes_on ? "It goes on at the next boot."
				       : "To go on, run \"sudo bootvet resume\" and reboot.");
	puts(stages[progress->stage].advice ? stages[progress->stage].advice
					    : "\"bootvet report\" shows its results, and \"bootvet "
					      "uninstall\" removes it.");
}

static enum exit_status status_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	CLEANUP(results_list_free) struct results_list list = { 0 };
	auto_medium struct medium *medium = machine_medium(NULL);
	struct progress progress;
	bool json = false, stuck;
	json_t *rounds;
	const struct command_option table[] = {
		{ "json", 0, NULL, "print it as JSON", .flag = &json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	if (medium->kind->progress(medium, &progress) ||
	    (progress.stage > PROGRESS_INCOMPLETE && medium->kind->collect(medium, &list)))
		return EXIT_ERROR;
	rounds = service_status(&progress);
	stuck = progress.stage == PROGRESS_INCOMPLETE || progress.stage == PROGRESS_STALLED ||
		service_is_stuck(rounds);
	if (json) {
		json_t *all = progress.stage ? json_of(&progress, list.sweeps)
					     : json_pack("{ss}", "state", "none");

		if (rounds)
			json_object_set(all, "rounds", rounds);
		json_print(stdout, all);
	} else if (progress.stage) {
		print_text(&progress, list.sweeps);
	} else if (!rounds) {
		puts("No sweep is installed.");
	}
	if (rounds && !json)
		service_print_status(rounds);
	json_decref(rounds);
	return stuck ? EXIT_PROBLEM : EXIT_WELL;
}

static const struct command status_command = {
	.name = "status",
	.operands = "",
	.summary = "Show how far the installed sweep has come",
	.example = "sudo bootvet status",
	.run = status_main,
};
COMMAND_REGISTER(status_command);
