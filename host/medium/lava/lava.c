#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "host/medium/medium.h"

struct lava {
	struct medium medium;
	struct farm_options *options;
	struct server server;
	struct lab lab;
	struct folder folder;
	struct farm farm;
};

static void add_list(char **text, const char *option, const struct strlist *values)
{
	auto_free char *list = xjoin(values, ",");

	if (values->count)
		xappend(text, "%s--%s %s", *text ? " " : "", option, list);
}

/* The options that choose the machines, as one text, whatever their order. */
static char *describe_choice(const struct farm_options *options)
{
	char *text = NULL;

	add_list(&text, "device", &options->choice.devices);
	add_list(&text, "device-type", &options->choice.types);
	add_list(&text, "all-of", &options->choice.all_of);
	add_list(&text, "tag", &options->choice.tags);
	return text;
}

static int open_server_and_folder(struct lava *lava)
{
	const struct farm_options *options = lava->options;
	const struct folder *folder = &lava->folder;
	struct server *server = &lava->server;

	if (options->server || options->identity) {
		if (account_find(options->server, options->identity, &server->account))
			return -EINVAL;
		server->poll = options->poll;
		server_open(server);
	}
	if (options->cancel && access(options->output, F_OK))
		return fail("%s: %s", options->output, strerror(errno));
	if (folder_open(&lava->folder, options->output))
		return -EINVAL;
	/* The numbers of its jobs would mean other people's jobs on another server. */
	if (folder_is_used(folder) &&
	    (!server->curl || !streq(folder->server, server->account.url)))
		return fail("the jobs of %s went to %s; name that server, or choose another -o",
			    folder->path, folder->server);
	return 0;
}

static int choose_anew(struct lava *lava)
{
	struct folder *folder = &lava->folder;
	int err;

	lab_device_list_free(&folder->devices);
	free(folder->choice);
	free(folder->server);
	folder->choice = describe_choice(lava->options);
	folder->server = xstrdup(lava->server.curl ? lava->server.account.url : "");
	if (!lava->server.curl)
		return lab_guess(&lava->options->choice, &folder->devices);
	err = lab_choose(&lava->lab, &folder->devices);
	for (size_t i = 0; i < folder->devices.count && !err; i++)
		err = lab_prepare(&lava->lab, &folder->devices.items[i]);
	return err;
}

/* A device that has gone since must not hold up the others. */
static int choose_as_before(struct lava *lava)
{
	auto_free char *choice = describe_choice(lava->options);
	struct folder *folder = &lava->folder;

	if (!streq(choice, folder->choice))
		return fail("the sweep in %s runs with %s; give just those, or choose another -o",
			    folder->path, folder->choice);
	for (size_t i = 0; i < folder->devices.count && !stop_asked(); i++) {
		struct lab_device *device = &folder->devices.items[i];

		if (device->next <= lava->options->settings.bundle->plan.slot_count &&
		    lab_prepare(&lava->lab, device))
			method_free(&device->method);
	}
	return stop_asked() ? -EINTR : 0;
}

static int check_device(const struct lava *lava, const struct lab_device *device)
{
	uint32_t slots = lava->options->settings.bundle->plan.slot_count;

	if (!device->method.name)
		return 0;
	if (!device->pinned && lava->options->slots_a_job < slots)
		return fail("a second job of --device-type %s may get another device; leave "
			    "--slots-per-job out, or use --device",
			    device->type);
	return job_check(&lava->options->settings, device);
}

static int lava_open(struct medium *medium, const struct sweep *sweep)
{
	struct lava *lava = (struct lava *)medium;
	int err = open_server_and_folder(lava);

	(void)sweep;
	if (!err && lava->server.curl)
		err = lab_read(&lava->lab);
	return err || folder_is_used(&lava->folder) ? err : choose_anew(lava);
}

static int lava_fit(struct medium *medium, struct bundle *bundle)
{
	struct lava *lava = (struct lava *)medium;
	const struct lab_device_list *devices = &lava->folder.devices;
	int err;

	lava->options->settings.bundle = bundle;
	err = folder_is_used(&lava->folder) ? choose_as_before(lava) : 0;
	for (size_t i = 0; i < devices->count && !err; i++)
		err = check_device(lava, &devices->items[i]);
	return err;
}

static int lava_arm(struct medium *medium, struct bundle *bundle)
{
	return folder_stage(&((struct lava *)medium)->folder, bundle);
}

int lava_write_jobs(struct medium *medium, struct strlist *paths, char **files)
{
	const struct lava *lava = (struct lava *)medium;

	*files = folder_files(&lava->folder);
	return farm_write_jobs(&lava->farm, paths);
}

static int lava_drive(struct medium *medium, const struct bundle *bundle)
{
	const struct lava *lava = (struct lava *)medium;

	(void)bundle;
	if (lava->options->log)
		return farm_take_log(&lava->farm, lava->options->log);
	if (!farm_follow(&lava->farm))
		return 0;
	progress("Stopped; the jobs go on in the lab. The same command resumes, and with --cancel "
		 "it ends them.");
	return -EINTR;
}

/* Of the machine that is furthest behind. */
static int lava_progress(struct medium *medium, struct progress *progress)
{
	const struct lava *lava = (struct lava *)medium;
	const struct lab_device_list *devices = &lava->folder.devices;

	*progress = (struct progress){ .sweep = lava->folder.id,
				       .slots = lava->options->settings.bundle->plan.slot_count,
				       .used = folder_is_used(&lava->folder) };
	progress->cursor = progress->slots + 2;
	for (size_t i = 0; i < devices->count; i++)
		if (devices->items[i].next < progress->cursor)
			progress->cursor = devices->items[i].next;
	progress->stage = progress_stage_at(progress);
	return 0;
}

static int lava_collect(struct medium *medium, struct results_list *results)
{
	const struct lava *lava = (struct lava *)medium;
	const struct lab_device_list *devices = &lava->folder.devices;
	auto_strlist struct strlist logs = { 0 };
	size_t unfinished = 0;

	for (size_t i = 0; i < devices->count; i++)
		unfinished +=
			devices->items[i].next <= lava->options->settings.bundle->plan.slot_count;
	if (folder_list_logs(&lava->folder, &logs))
		return failure();
	if (unfinished && !lava->options->log)
		warn("the lab did not finish the sweep on %zu of %zu machines, which says nothing "
		     "of the kernels; the same command tries again",
		     unfinished, devices->count);
	/* The plan is all there is. */
	return logs.count == 1 ? failure() : results_read(&logs, results);
}

static int lava_disarm(struct medium *medium)
{
	struct lava *lava = (struct lava *)medium;

	return open_server_and_folder(lava) ? failure() : farm_cancel(&lava->farm);
}

static void lava_close(struct medium *medium)
{
	struct lava *lava = (struct lava *)medium;

	folder_close(&lava->folder);
	lab_free(&lava->lab);
	server_close(&lava->server);
}

struct medium *lava_medium(struct farm_options *options)
{
	static const struct medium_kind kind = {
		.open = lava_open,
		.fit = lava_fit,
		.arm = lava_arm,
		.drive = lava_drive,
		.progress = lava_progress,
		.collect = lava_collect,
		.disarm = lava_disarm,
		.close = lava_close,
	};
	struct lava *lava = xcalloc(1, sizeof(*lava));

	lava->medium =
		(struct medium){ &kind, .target = { .cpu = options->cpu,
						    .loader = { "lava", .diskless = true } } };
	lava->options = options;
	lava->folder.lock = -1;
	lava->lab = (struct lab){ .server = &lava->server, .choice = &options->choice };
	lava->farm = (struct farm){ &lava->folder, &lava->lab, &options->settings,
				    options->slots_a_job, options->retries };
	return &lava->medium;
}
