#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/medium/lava/private.h"
#include "lib/number.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>

#define STATE "farm.json"
#define STATE_FORMAT 1
#define FILES "files"
#define JOBS "jobs"
#define LOGS "logs"

static char *within(const struct folder *folder, const char *name)
{
	return xasprintf("%s/%s", folder->path, name);
}

char *folder_files(const struct folder *folder)
{
	return within(folder, FILES);
}

static char *folder_logs(const struct folder *folder)
{
	return within(folder, LOGS);
}

char *folder_job(const struct folder *folder, const struct lab_device *device)
{
	return xasprintf("%s/" JOBS "/%s-%u.yaml", folder->path, device->name, device->jobs);
}

char *folder_job_log(const struct folder *folder, const struct lab_device *device)
{
	return xasprintf("%s/" JOBS "/%s-%u.log", folder->path, device->name, device->jobs);
}

char *folder_slot_log(const struct folder *folder, const struct lab_device *device, uint32_t slot)
{
	return xasprintf("%s/" LOGS "/%s/%04u.log", folder->path, device->name, slot);
}

void folder_drop_logs(const struct folder *folder, const struct lab_device *device)
{
	auto_free char *path = xasprintf("%s/" LOGS "/%s", folder->path, device->name);

	remove_tree(path);
}

int folder_list_logs(const struct folder *folder, struct strlist *paths)
{
	auto_free char *logs = folder_logs(folder);
	auto_strlist struct strlist entries = { 0 };
	int err = list_tree(logs, &entries);

	for (size_t i = 0; i < entries.count; i++)
		if (is_file(entries.items[i]))
			xadd(paths, entries.items[i]);
	return err;
}

static bool read_device(const json_t *saved, struct lab_device_list *devices)
{
	const char *type = tree_text(saved, "type"), *hostname = tree_text(saved, "device");
	bool picked = json_is_true(json_object_get(saved, "picked"));
	struct lab_device *device = lab_device_add(devices, type, picked ? NULL : hostname);

	if (picked && *hostname)
		device->hostname = xstrdup(hostname);
	device->next = tree_u32(saved, "next");
	device->jobs = tree_u32(saved, "jobs");
	device->last = tree_u32(saved, "last");
	device->job = tree_u32(saved, "job");
	return machine_name_is_valid(device->name) && device->next &&
	       (!device->last || device->next <= device->last);
}

static int refuse_damaged(const struct folder *folder)
{
	return fail("%s/" STATE " is damaged or unreadable, so what was submitted is not known; "
		    "cancel its jobs in LAVA, and choose another -o",
		    folder->path);
}

static int read_state(struct folder *folder, const char *path)
{
	json_auto_t *state = json_load_file(path, 0, NULL);
	const json_t *devices = json_object_get(state, "machines");
	auto_free char *id = xasprintf("0x%s", tree_text(state, "id"));
	bool whole = json_is_array(devices) && !parse_u64(id, &folder->id);

	if (tree_u32(state, "format") > STATE_FORMAT)
		return fail("%s is of a newer bootvet; go on with that one", path);
	for (size_t i = 0; i < json_array_size(devices) && whole; i++)
		whole = read_device(json_array_get(devices, i), &folder->devices);
	if (!whole)
		return refuse_damaged(folder);
	folder->plan = xstrdup(tree_text(state, "plan"));
	folder->server = xstrdup(tree_text(state, "server"));
	folder->choice = xstrdup(tree_text(state, "wish"));
	return 0;
}

int folder_open(struct folder *folder, const char *path)
{
	static const char *const parts[] = { FILES, JOBS, LOGS };
	auto_free char *state = xasprintf("%s/" STATE, path);

	folder->path = path;
	if (make_folders(path))
		return -EINVAL;
	folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder->lock < 0 || flock(folder->lock, LOCK_EX | LOCK_NB))
		return errno == EWOULDBLOCK
			       ? fail("another \"bootvet farm\" is at work in %s", path)
			       : fail("can't lock %s: %s", path, strerror(errno));
	if (!access(state, F_OK))
		return read_state(folder, state);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		auto_free char *part = within(folder, parts[i]);

		if (!access(part, F_OK))
			return fail("%s exists and bootvet did not make it, so it stays as it is; "
				    "choose another -o",
				    part);
	}
	return 0;
}

bool folder_is_used(const struct folder *folder)
{
	for (size_t i = 0; i < folder->devices.count; i++)
		if (folder->devices.items[i].jobs)
			return true;
	return false;
}

int folder_save(const struct folder *folder)
{
	auto_free char *path = within(folder, STATE), *text = NULL;
	auto_free char *id = xasprintf("%016" PRIx64, folder->id);
	json_t *devices = json_array();
	json_auto_t *state = json_pack("{sisssssososo}", "format", STATE_FORMAT, "id", id, "plan",
				       folder->plan, "server", json_text(folder->server), "wish",
				       json_text(folder->choice), "machines", devices);

	for (size_t i = 0; i < folder->devices.count; i++) {
		const struct lab_device *device = &folder->devices.items[i];

		json_array_append_new(devices,
				      json_pack("{sososbsIsIsIsI}", "type", json_text(device->type),
						"device", json_text(device->hostname), "picked",
						device->picked, "next", (json_int_t)device->next,
						"jobs", (json_int_t)device->jobs, "last",
						(json_int_t)device->last, "job",
						(json_int_t)device->job));
	}
	text = json_dumps(state, JSON_INDENT(2));
	xappend(&text, "\n");
	return durable_put(path, text, strlen(text));
}

/* The plan names the contents of the kernels and archives, so an equal plan is the same sweep. */
static int fingerprint_plan(const struct bundle *bundle, char **text)
{
	auto_free char *path = xasprintf("%s/plan", bundle->scratch);
	auto_free char *records = xjoin(&bundle->records, "\n");
	struct fingerprint fingerprint = { 0 };
	int err = put_text(path, records);

	if (!err)
		err = fingerprint_add_file(&fingerprint, path);
	*text = fingerprint_text(&fingerprint);
	return err;
}

static char *sweep_files(const struct folder *folder)
{
	return xasprintf("%s/" FILES "/%016" PRIx64, folder->path, folder->id);
}

static int adopt(struct folder *folder, struct bundle *bundle)
{
	auto_free char *plan = NULL, *logs = folder_logs(folder), *files = sweep_files(folder);
	auto_strlist struct strlist gathered = { 0 };
	int err = fingerprint_plan(bundle, &plan);

	if (err)
		return err;
	if (folder->plan && streq(folder->plan, plan)) {
		bundle->id = folder->id;
		for (size_t i = 0; i < folder->devices.count; i++)
			if (folder->devices.items[i].last > bundle->plan.slot_count)
				return refuse_damaged(folder);
		return 0;
	}
	if (is_folder(logs) && folder_list_logs(folder, &gathered))
		return -EIO;
	if (folder_is_used(folder) || gathered.count > 1)
		return fail("%s holds another sweep: the file, a kernel or --cpu differs; choose "
			    "another -o",
			    folder->path);
	if (folder->plan)
		remove_tree(files);
	free(folder->plan);
	folder->plan = xstrdup(plan);
	folder->id = bundle->id;
	return 0;
}

/* A worker may be fetching the files of a sweep that is resumed, so those are left alone. */
int folder_stage(struct folder *folder, struct bundle *bundle)
{
	auto_free char *files = NULL, *staged = NULL, *plan = NULL;
	auto_free char *kept_plan = within(folder, LOGS "/" DISKLESS_PLAN_LOG);
	int err = adopt(folder, bundle);

	if (!err)
		err = folder_save(folder);
	if (err)
		return err;
	files = sweep_files(folder);
	staged = is_folder(files) ? xasprintf("%s/staged", bundle->scratch)
				  : xasprintf("%s.part", files);
	plan = xasprintf("%s/" DISKLESS_PLAN_LOG, staged);
	err = diskless_stage(bundle, staged);
	if (!err)
		err = copy_file(plan, kept_plan);
	if (!err && !is_folder(files) && rename(staged, files))
		err = fail("can't make %s: %s", files, strerror(errno));
	remove_tree(staged);
	temporary_remove(&bundle->scratch);
	return err;
}

void folder_close(struct folder *folder)
{
	close_fd(&folder->lock);
	free(folder->plan);
	free(folder->server);
	free(folder->choice);
	lab_device_list_free(&folder->devices);
}
