#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "host/medium/medium.h"

static int survey_unless_installed(struct setup *setup)
{
	auto_ledger struct ledger ledger = { 0 };
	int err = ledger_read(&ledger);

	if (!err)
		return fail("the sweep \"%s\" is installed; \"bootvet uninstall\" saves its "
			    "results and removes it",
			    ledger.name);
	return err == -ENOENT ? setup_survey(setup) : err;
}

static int machine_open(struct medium *medium, const struct sweep *sweep)
{
	int err = ledger_lock("install");

	(void)sweep;
	return err ? err : survey_unless_installed((struct setup *)medium);
}

int machine_survey(struct machine_survey *survey)
{
	auto_medium struct medium *medium = machine_medium(NULL);
	struct setup *setup = (struct setup *)medium;
	int err = survey_unless_installed(setup);
	uint64_t kept;

	if (err)
		return err;
	kept = setup_room_to_keep(&setup->boot);
	*survey = (struct machine_survey){
		medium->target.loader.name, medium->target.loader_arms, xstrdup(setup->boot.folder),
		setup->boot.free_bytes > kept ? setup->boot.free_bytes - kept : 0
	};
	return 0;
}

static int machine_fit(struct medium *medium, struct bundle *bundle)
{
	return setup_place((struct setup *)medium, bundle);
}

static int machine_arm(struct medium *medium, struct bundle *bundle)
{
	struct setup *setup = (struct setup *)medium;
	int err = setup_write(setup);

	(void)bundle;
	if (err && !access(LEDGER_PATH, F_OK))
		progress("%s",
			 removal_run(&setup->ledger, &medium->saved)
				 ? "Once that is mended, \"bootvet uninstall\" removes the rest."
				 : "All that was written has been removed again.");
	return err;
}

/* Returns -ENOENT quietly if no sweep is installed. */
static int read_installed(struct setup *setup)
{
	ledger_free(&setup->ledger);
	setup->ledger = (struct ledger){ 0 };
	return ledger_read(&setup->ledger);
}

static int machine_progress(struct medium *medium, struct progress *progress)
{
	auto_snapshot struct snapshot snapshot = { .fd = -1 };
	struct setup *setup = (struct setup *)medium;
	int err = read_installed(setup);

	*progress = (struct progress){ .stage = PROGRESS_NONE };
	if (err)
		return err == -ENOENT ? 0 : err;
	err = snapshot_take(&setup->ledger, &snapshot);
	*progress = snapshot.progress;
	return err;
}

int machine_read_sources(const struct strlist *sources, struct results_list *results)
{
	auto_close int fd = -1;

	if (!strlist_has(sources, LEDGER_PATH))
		return results_read(sources, results);
	fd = snapshot_open_installed();
	return fd < 0 ? fd
		      : results_read_with(sources, (struct open_source){ LEDGER_PATH, fd },
					  results);
}

int machine_find_source(struct strlist *sources)
{
	auto_free char *last = realpath(LEDGER_LAST, NULL);

	if (is_file(LEDGER_PATH)) {
		xadd(sources, LEDGER_PATH);
		return 0;
	}
	if (!last)
		return fail("no sweep is installed on this machine, and none was saved; name a "
			    "SOURCE: a disk image, a partition, a serial log or a CSV");
	progress("No sweep is installed; reading the last one that was saved, %s", last);
	xadd(sources, last);
	return 0;
}

static int machine_collect(struct medium *medium, struct results_list *results)
{
	auto_strlist struct strlist sources = { 0 };
	int err = machine_find_source(&sources);

	(void)medium;
	return err ? err : machine_read_sources(&sources, results);
}

static int machine_resume(struct medium *medium)
{
	struct ledger *ledger = &((struct setup *)medium)->ledger;
	const struct hook *hook;
	struct progress progress;
	int err = ledger_lock("resume");

	if (!err)
		err = machine_progress(medium, &progress);
	if (err)
		return err;
	if (progress.stage == PROGRESS_NONE)
		return fail("no sweep is installed");
	if (progress.stage == PROGRESS_INCOMPLETE || progress.stage > PROGRESS_PAUSED)
		return fail("the sweep \"%s\" can't go on; \"bootvet status\" tells why",
			    ledger->name);
	hook = hook_find(ledger->loader);
	if (hibernation_check() || hibernation_check_file(ledger->store))
		return failure();
	if (!progress.goes_on && install_check_boot_next())
		return failure();
	err = hibernation_ban(ledger);
	if (!err && hook->resume)
		err = hook->resume(ledger);
	/* So that a sweep which has not begun counts as armed again. */
	free(ledger->boot_id);
	ledger->boot_id = ledger_boot_id();
	return err ? err : ledger_write(ledger);
}

static int machine_disarm(struct medium *medium)
{
	struct setup *setup = (struct setup *)medium;
	int err = ledger_lock("uninstall");

	if (err)
		return err;
	err = read_installed(setup);
	if (err == -ENOENT)
		return ledger_tidy();
	if (!err)
		err = removal_run(&setup->ledger, &medium->saved);
	medium->removed = err ? NULL : setup->ledger.name;
	return err;
}

static void machine_release(struct medium *medium)
{
	setup_release((struct setup *)medium);
}

struct medium *machine_medium(const struct machine_options *options)
{
	static const struct medium_kind kind = {
		.open = machine_open,
		.fit = machine_fit,
		.arm = machine_arm,
		.progress = machine_progress,
		.collect = machine_collect,
		.resume = machine_resume,
		.disarm = machine_disarm,
		.close = machine_release,
	};
	struct setup *setup = xcalloc(1, sizeof(*setup));

	setup->medium.kind = &kind;
	if (options)
		setup->options = *options;
	return &setup->medium;
}
