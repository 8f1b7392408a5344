#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "lib/io.h"

#include <fcntl.h>
#include <sys/param.h>

/* One device, during this run of the command. */
struct watch {
	const struct farm *farm;
	struct lab_device *device;
	struct reader *reader; /* of the open job, once it has started */
	uint32_t reached;      /* the most slots that any try has got through */
	uint32_t failures;     /* of the lab, since that last rose */
	bool astray;	       /* the open job is on another device than it should be */
	bool followed;	       /* the open job was seen unfinished */
	bool given_up;
};

static const struct plan *plan_of(const struct farm *farm)
{
	return &farm->settings->bundle->plan;
}

static const char *label(const struct lab_device *device)
{
	return device->hostname ? device->hostname : device->name;
}

static int keep_slot(void *data, uint32_t slot, enum slot_status status, const char *log,
		     size_t size)
{
	const struct watch *watch = data;
	const struct folder *folder = watch->farm->folder;
	const struct plan *plan = plan_of(watch->farm);
	auto_free char *path = folder_slot_log(folder, watch->device, slot);
	auto_free char *home = diskless_loader_line(folder->id, 0, "home", label(watch->device));
	auto_free char *text = xcalloc(size + strlen(home) + 1, 1);

	memcpy(text, log, size);
	if (slot == plan->slot_count)
		size = (size_t)(stpcpy(text + size, home) - text);
	progress("%s  slot %u/%u  %s: %s", label(watch->device), slot, plan->slot_count,
		 plan->variants[plan->order[slot - 1]].name, slot_status_name(status));
	return put_file(path, text, size);
}

static void start_reading(struct watch *watch, uint32_t first, uint32_t last)
{
	watch->reader = xcalloc(1, sizeof(*watch->reader));
	*watch->reader = (struct reader){ .sweep = watch->farm->folder->id,
					  .machine = label(watch->device),
					  .first = first,
					  .last = last,
					  .on_slot = keep_slot,
					  .data = watch };
}

static void stop_reading(struct watch *watch)
{
	if (watch->reader)
		reader_free(watch->reader);
	free(watch->reader);
	watch->reader = NULL;
}

static void open_job(const struct farm *farm, struct lab_device *device)
{
	uint32_t left = plan_of(farm)->slot_count - device->next + 1;

	device->jobs++;
	device->job = 0;
	device->last = device->next - 1 + (device->pinned ? MIN(left, farm->slots_a_job) : left);
}

/* Speed is compared within a machine, so slots from another device can't join these. */
static void start_over(const struct watch *watch)
{
	struct lab_device *device = watch->device;

	if (device->next > 1)
		progress("%s  no tag tells it from the other devices of its type, so the sweep "
			 "starts over on whichever is free",
			 label(device));
	folder_drop_logs(watch->farm->folder, device);
	device->next = 1;
	free(device->hostname);
	device->hostname = NULL;
}

static int submit(struct watch *watch)
{
	const struct farm *farm = watch->farm;
	struct server *server = farm->lab->server;
	struct lab_device *device = watch->device;
	auto_free char *name = NULL, *definition = NULL, *path = NULL;
	bool in_doubt = device->last != 0;
	int err = 0;

	if (!in_doubt) {
		lab_pin(farm->lab, device);
		if (device->picked && !device->pinned)
			start_over(watch);
		open_job(farm, device);
		/* First, so that a later run looks for this job before it submits one. */
		err = folder_save(farm->folder);
	}
	name = job_name(farm->folder->id, device);
	definition = job_definition(farm->settings, device);
	path = folder_job(farm->folder, device);
	if (!err)
		err = put_text(path, definition);
	if (!err)
		err = lava_submit(server, name, definition, in_doubt, &device->job);
	if (err == -EPERM) {
		fail("%s refused %s (%s)", server->account.url, path, server->trouble);
		watch->given_up = true;
		return 0;
	}
	if (!err)
		err = folder_save(farm->folder);
	if (err)
		return err;
	watch->followed = true;
	progress("%s  slots %u to %u are queued: %s/scheduler/job/%u", label(device), device->next,
		 device->last, server->account.url, device->job);
	return device->hostname ? lab_check_health(farm->lab, device) : 0;
}

static int read_new_lines(struct watch *watch)
{
	const struct farm *farm = watch->farm;
	auto_free char *path = folder_job_log(farm->folder, watch->device);
	auto_close int copy = open(
		path, O_WRONLY | O_CREAT | O_CLOEXEC | (watch->reader->lines ? O_APPEND : O_TRUNC),
		0666);

	for (;;) {
		auto_free char *text = NULL;
		size_t size = 0;
		int err = copy < 0 ? -errno : 0;

		if (!err) {
			err = lava_log(farm->lab->server, watch->device->job, watch->reader->lines,
				       &text, &size);
			if (err || !size)
				return err;
			err = write_all(copy, text, size);
		}
		if (err)
			return fail("can't write %s: %s", path, strerror(-err));
		err = reader_feed(watch->reader, text, size);
		if (err)
			return err;
	}
}

static int note_start(struct watch *watch, const char *hostname)
{
	struct lab_device *device = watch->device;

	if (device->hostname && !streq(device->hostname, hostname)) {
		watch->astray = true;
		return lava_cancel(watch->farm->lab->server, device->job);
	}
	if (!device->hostname && machine_name_is_valid(hostname))
		device->hostname = xstrdup(hostname);
	progress("%s  job %u has started", label(device), device->job);
	start_reading(watch, device->next, device->last);
	return 0;
}

static void blame_lab(struct watch *watch, uint32_t job, const char *why)
{
	const struct lab_device *device = watch->device;

	if (device->next - 1 > watch->reached) {
		watch->reached = device->next - 1;
		watch->failures = 0;
	}
	watch->given_up = watch->failures++ >= watch->farm->retries;
	warn("%s: the lab failed in job %u, before the end of slot %u (%s); %s", label(device), job,
	     device->next, why, watch->given_up ? "giving up on this machine" : "trying again");
}

static int close_job(struct watch *watch, const struct job_status *status)
{
	struct lab_device *device = watch->device;
	const char *said = watch->reader ? watch->reader->error : "";
	auto_free char *why = NULL;
	int err = watch->reader ? reader_finish(watch->reader) : 0;

	if (err)
		return err;
	device->next += watch->reader ? watch->reader->counted : 0;
	if (watch->astray)
		why = xasprintf("it went to %s, whose tags must have changed", status->device);
	else
		why = xstrdup(*said		 ? said
			      : *status->comment ? status->comment
						 : "its log ends there");
	server_clean(watch->farm->lab->server, why);

	if (device->next <= device->last && (watch->astray || !status->cancelled)) {
		blame_lab(watch, device->job, why);
	} else if (device->next <= device->last && watch->followed) {
		/* Whoever cancelled it wants the device, or the queue's timeout has come. */
		warn("%s: job %u was cancelled before the end of slot %u; giving up on this "
		     "machine",
		     label(device), device->job, device->next);
		watch->given_up = true;
	}
	stop_reading(watch);
	watch->astray = watch->followed = false;
	device->last = device->job = 0;
	return folder_save(watch->farm->folder);
}

static int look(struct watch *watch)
{
	struct job_status status = { 0 };
	/* Before the log, so that a finished job's is whole. */
	int err = lava_status(watch->farm->lab->server, watch->device->job, &status);

	if (err == -ENOENT)
		return close_job(watch,
				 &(struct job_status){ .comment = "the server has lost it" });
	watch->followed |= !status.finished;
	if (!err && status.started && status.device[0] && !watch->reader && !watch->astray)
		err = note_start(watch, status.device);
	if (!err && watch->reader)
		err = read_new_lines(watch);
	return err || !status.finished ? err : close_job(watch, &status);
}

static bool has_work(const struct watch *watch)
{
	return !watch->given_up && watch->device->next <= plan_of(watch->farm)->slot_count;
}

int farm_follow(const struct farm *farm)
{
	const struct lab_device_list *devices = &farm->folder->devices;
	auto_free struct watch *watches = xcalloc(devices->count, sizeof(*watches));
	bool busy = true;
	int err = 0;

	for (size_t i = 0; i < devices->count; i++)
		watches[i] = (struct watch){ .farm = farm,
					     .device = &devices->items[i],
					     .given_up = !devices->items[i].method.name };
	while (busy && !err) {
		busy = false;
		for (struct watch *watch = watches; watch < watches + devices->count && !err;
		     watch++) {
			if (has_work(watch) && watch->device->job)
				err = look(watch);
			if (!err && has_work(watch) && !watch->device->job)
				err = submit(watch);
			busy |= has_work(watch);
		}
		if (busy && !err)
			err = server_rest(farm->lab->server);
	}
	for (size_t i = 0; i < devices->count; i++)
		stop_reading(&watches[i]);
	return err;
}

int farm_write_jobs(const struct farm *farm, struct strlist *paths)
{
	for (size_t i = 0; i < farm->folder->devices.count; i++) {
		struct lab_device device = farm->folder->devices.items[i];
		auto_free char *path = NULL, *definition = NULL;

		if (!device.method.name)
			continue;
		if (!device.last)
			open_job(farm, &device);
		path = folder_job(farm->folder, &device);
		definition = job_definition(farm->settings, &device);
		if (put_text(path, definition))
			return -EIO;
		xadd(paths, path);
	}
	return 0;
}

int farm_take_log(const struct farm *farm, const char *path)
{
	CLEANUP(stop_reading)
	struct watch watch = { .farm = farm, .device = &farm->folder->devices.items[0] };
	const uint32_t slots = plan_of(farm)->slot_count;
	auto_free char *text = NULL, *id = xasprintf("/%016llx/", (long long)farm->folder->id);
	size_t size = 0;
	int err = read_file(path, GIB, &text, &size);

	if (err)
		return fail("can't read %s: %s", path, strerror(-err));
	if (!memmem(text, size, id, strlen(id)))
		return fail("%s is no log of this sweep's job; write the job with --dry-run, and "
			    "keep what lava-run prints on stderr",
			    path);
	folder_drop_logs(farm->folder, watch.device);
	start_reading(&watch, 1, slots);
	err = reader_feed(watch.reader, text, size);
	if (!err)
		err = reader_finish(watch.reader);
	watch.device->next = 1 + watch.reader->counted;
	if (!err && watch.device->next <= slots)
		warn("the lab failed before the end of slot %u (%s)", watch.device->next,
		     watch.reader->error[0] ? watch.reader->error : "its log ends there");
	return err;
}

int farm_cancel(const struct farm *farm)
{
	struct server *server = farm->lab->server;
	size_t cancelled = 0;
	int err = 0;

	for (size_t i = 0; i < farm->folder->devices.count && !err; i++) {
		const struct lab_device *device = &farm->folder->devices.items[i];
		auto_free char *name = job_name(farm->folder->id, device);
		uint32_t job = device->job;

		if (device->last && !job)
			err = lava_find(server, name, &job);
		if (err || !job || (err = lava_cancel(server, job)))
			continue;
		progress("%s  job %u is cancelled", label(device), job);
		cancelled++;
	}
	if (!err && !cancelled)
		progress("%s has no open job.", farm->folder->path);
	return err;
}
