#include "cli/farm-options.h"
#include "host/base/base.h"
#include "lib/number.h"

#define DEFAULT_RETRIES 2
#define DEFAULT_POLL 15
#define SHORTEST_POLL 0.001
#define LONGEST_POLL 3600

/* As they were typed. */
struct numbers {
	const char *slots_a_job, *retries, *queue_minutes, *poll;
};

static int read_count(const char *option, const char *text, uint32_t least, uint32_t most,
		      uint32_t *value)
{
	if (text && (parse_u32(text, value) || *value < least || *value > most))
		return fail("--%s takes a whole number from %u to %u, not \"%s\"", option, least,
			    most, text);
	return 0;
}

static int read_numbers(const struct numbers *typed, struct farm_options *options)
{
	const char *priority = options->settings.priority;
	double poll = DEFAULT_POLL;
	uint32_t number = 0;

	options->slots_a_job = PLAN_MAX_SLOTS;
	options->retries = DEFAULT_RETRIES;
	if (typed->poll &&
	    (parse_double(typed->poll, &poll) || poll < SHORTEST_POLL || poll > LONGEST_POLL))
		return fail("--poll takes seconds from %g to %d, not \"%s\"", SHORTEST_POLL,
			    LONGEST_POLL, typed->poll);
	options->poll = (uint64_t)(poll * 1e9);
	if (priority && !streq(priority, "low") && !streq(priority, "medium") &&
	    !streq(priority, "high") && (parse_u32(priority, &number) || number > 100))
		return fail("--priority takes low, medium, high or 0 to 100, not \"%s\"", priority);
	if (read_count("slots-per-job", typed->slots_a_job, 1, PLAN_MAX_SLOTS,
		       &options->slots_a_job) ||
	    read_count("retries", typed->retries, 0, 100, &options->retries))
		return -EINVAL;
	return read_count("queue-timeout", typed->queue_minutes, 1, 1000000,
			  &options->settings.queue_minutes);
}

/* Each value may be a list, with commas or spaces between. */
static void split_lists(struct strlist *values)
{
	auto_free char *all = xjoin(values, ",");

	strlist_free(values);
	xsplit(values, all, ", \t\r\n");
	strlist_sort(values);
}

static int check_jobs(const struct farm_options *options)
{
	const struct job_settings *settings = &options->settings;
	const struct device_choice *choice = &options->choice;

	if (!choice->devices.count && !choice->types.count && !choice->all_of.count)
		return fail("name the machines with --device, --device-type or --all-of");
	if (choice->tags.count && !choice->types.count && !choice->all_of.count)
		return fail("--tag narrows --device-type and --all-of; --device needs none");
	if (choice->method && !method_is_known(choice->method))
		return fail("--boot takes " METHOD_NAMES ", not \"%s\"", choice->method);
	if (!settings->url ||
	    (!starts_with(settings->url, "http://") && !starts_with(settings->url, "https://") &&
	     !starts_with(settings->url, "file:///")))
		return fail("farm needs --url, the http, https or file address at which the lab's "
			    "workers find %s/files",
			    options->output);
	if (strpbrk(settings->url, "?# "))
		return fail("--url names a folder, so it can't hold a space, ? or #");
	for (size_t i = 0; i < settings->context.count; i++) {
		const char *pair = settings->context.items[i];
		size_t key = strspn(pair, "abcdefghijklmnopqrstuvwxyz0123456789_");

		if (!key || pair[key] != '=')
			return fail("--context takes KEY=VALUE, such as memory=1024, not \"%s\"",
				    pair);
	}
	return 0;
}

static int check(const struct farm_options *options)
{
	bool has_server = options->server || options->identity;

	if (!options->output || !*options->output)
		return fail("farm needs -o DIR, a folder for the kernels, the jobs and the logs");
	if (options->server && options->identity)
		return fail("--server and --identity both name a server; give one");
	if (options->dry_run + options->cancel + (options->log != NULL) > 1)
		return fail("give only one of --dry-run, --cancel and --log");
	if (options->log && (has_server || options->choice.types.count != 1))
		return fail("--log reads the job of one --device-type, and asks no server");
	if (!has_server && !options->dry_run && !options->log)
		return fail("name the LAVA server with --server URL, or with --identity NAME from "
			    "lavacli's settings");
	if (options->cancel)
		return 0;
	return options->operands.count ? check_jobs(options) : fail("name the sweep file");
}

int farm_options_read(const struct command *command, int argc, char **argv,
		      struct farm_options *options)
{
	struct job_settings *settings = &options->settings;
	struct device_choice *choice = &options->choice;
	struct numbers numbers = { 0 };
	const struct command_option table[] = {
		{ "output", 'o', "DIR", "for files/, jobs/ and logs/", .value = &options->output },
		{ "url", 0, "URL", "where the lab's workers find DIR/files",
		  .value = &settings->url },
		{ "server", 0, "URL", "the LAVA server; the token comes from " TOKEN_VARIABLE,
		  .value = &options->server },
		{ "identity", 0, "NAME", "the server and the token, from lavacli's settings",
		  .value = &options->identity },
		{ "device", 0, "NAME,...", "run the sweep on each of these",
		  .values = &choice->devices },
		{ "device-type", 0, "TYPE,...", "and on one device of each type, which LAVA picks",
		  .values = &choice->types },
		{ "all-of", 0, "TYPE,...", "and on every working device of each type",
		  .values = &choice->all_of },
		{ "tag", 0, "TAG,...", "of a type, only devices with these tags",
		  .values = &choice->tags },
		{ "boot", 0, "METHOD", METHOD_NAMES " (default: as the device does)",
		  .value = &choice->method },
		{ "context", 0, "KEY=VALUE", "for the jobs' context; may be repeated",
		  .values = &settings->context },
		{ "priority", 0, "P", "low, medium, high or 0 to 100",
		  .value = &settings->priority },
		{ "public", 0, NULL, "let everyone see the jobs", .flag = &settings->public },
		{ "slots-per-job", 0, "N", "free the device after so many (default: all)",
		  .value = &numbers.slots_a_job },
		{ "retries", 0, "N", "how often to repeat a slot if the lab fails (default: 2)",
		  .value = &numbers.retries },
		{ "queue-timeout", 0, "MINUTES", "give up on a machine whose job waits so long",
		  .value = &numbers.queue_minutes },
		{ "poll", 0, "SECONDS", "between two looks at the jobs (default: 15)",
		  .value = &numbers.poll },
		{ "cpu", 0, "CPU", "check the kernels against it now: a -march name or a file",
		  .value = &options->cpu },
		{ "dry-run", 0, NULL, "write the files and the jobs, and submit nothing",
		  .flag = &options->dry_run },
		{ "log", 0, "FILE", "report from what lava-run printed for such a job",
		  .value = &options->log },
		{ "cancel", 0, NULL, "cancel the open jobs of DIR", .flag = &options->cancel },
		{ "json", 0, NULL, "print the report as JSON", .flag = &options->json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &options->operands);
	split_lists(&choice->devices);
	split_lists(&choice->types);
	split_lists(&choice->all_of);
	split_lists(&choice->tags);
	return read_numbers(&numbers, options) ? -EINVAL : check(options);
}

void farm_options_free(struct farm_options *options)
{
	strlist_free(&options->operands);
	strlist_free(&options->choice.devices);
	strlist_free(&options->choice.types);
	strlist_free(&options->choice.all_of);
	strlist_free(&options->choice.tags);
	strlist_free(&options->settings.context);
}
