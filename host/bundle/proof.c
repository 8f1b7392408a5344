/* What the sweeps that this machine has saved showed of its watchdog. */
#include "host/bundle/bundle.h"
#include "host/results/results.h"
#include "lib/record.h"
#include "lib/recovery.h"

#include <glob.h>
#include <sys/stat.h>

/* Reading a store takes a moment, and a machine may have saved hundreds. */
#define MOST_STORES 20

static enum watchdog_proof proof_in(const struct results *results)
{
	enum watchdog_proof proof = PROOF_NONE;

	for (uint32_t i = 0; i < results->plan.slot_count; i++) {
		const struct slot *slot = &results->slots[i];
		const char *watchdog = find_record(&slot->records, "watchdog");
		enum watchdog_proof rehearsed = slot_rehearsal(slot);

		if (rehearsed)
			return rehearsed;
		if (watchdog && record_has(watchdog, "counts", "yes"))
			proof = PROOF_COUNTS;
		else if (watchdog && !proof && record_has(watchdog, "counts", "no"))
			proof = PROOF_STANDS_STILL;
	}
	return proof;
}

static enum watchdog_proof proof_in_file(const char *path)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	auto_strlist struct strlist paths = { 0 };
	auto_free char *ignored = NULL;
	size_t size = 0;
	FILE *errors = xmemstream(&ignored, &size);
	int err;

	xadd(&paths, path);
	message_divert(errors);
	err = results_read(&paths, &list);
	message_divert(NULL);
	fclose(errors);
	return err || !list.count ? PROOF_NONE : proof_in(list.sweeps);
}

static int newest_first(const void *first, const void *second)
{
	struct stat a = { 0 }, b = { 0 };

	stat(*(char *const *)first, &a);
	stat(*(char *const *)second, &b);
	return (a.st_mtime < b.st_mtime) - (a.st_mtime > b.st_mtime);
}

enum watchdog_proof watchdog_proof_saved(const char *folder)
{
	auto_free char *pattern = xasprintf("%s/*.store", folder);
	enum watchdog_proof newest = PROOF_NONE;
	CLEANUP(globfree) glob_t stores = { 0 };

	if (glob(pattern, 0, NULL, &stores))
		return newest;
	qsort(stores.gl_pathv, stores.gl_pathc, sizeof(*stores.gl_pathv), newest_first);
	for (size_t i = 0; i < stores.gl_pathc && i < MOST_STORES; i++) {
		enum watchdog_proof proof = proof_in_file(stores.gl_pathv[i]);

		/*
		 * A rehearsal tells more than a later count, unless the watchdog has stopped since.
		 */
		if (proof > PROOF_COUNTS || (proof == PROOF_STANDS_STILL && !newest))
			return proof;
		if (!newest)
			newest = proof;
	}
	return newest;
}

const char *watchdog_proof_text(enum watchdog_proof proof)
{
	static const char *const texts[] = {
		[PROOF_NONE] =
			"It has not been seen to work on this machine, and many boards block it",
		[PROOF_STANDS_STILL] = "It did not count in this machine's last sweep",
		[PROOF_COUNTS] = "It has been seen to count, but not yet to reset this machine",
		[PROOF_NO_RESET] = "It did not reset this machine in the last rehearsal",
		[PROOF_RESETS] = "It has reset this machine in a rehearsal",
	};

	return texts[proof];
}
