/*
 * A round for another machine is packed in its folder. Its results are whatever that folder holds
 * later: the image as the machine left it, a copy of the store, or logs.
 */
#include "host/search/private.h"

struct medium *packed_round_medium(struct round *round)
{
	const char *loader = round->options.loader;

	round->image = xasprintf("%s/%s", round->folder,
				 loader && streq(loader, "ipxe") ? "netboot" : "disk.img");
	/* Whether its results may be replaced is decided with the plan in hand. */
	round->packing = (struct pack_options){ round->image, loader, round->options.guest.cpu,
						.force = true };
	return packed_medium(&round->packing);
}

int packed_open(struct rounds *rounds)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	size_t index = 0;
	json_t *entry = journal_find_armed(rounds->journal, &index);
	auto_free char *folder = round_folder(rounds, index);

	rounds->by_hand = xstrdup("another machine boots the rounds");
	if (!entry || rounds->options.force || !is_folder(folder))
		return 0;
	if (results_read_one(folder, &list))
		return failure();
	if (list.count > 1 || !entry_is_of(entry, list.sweeps->id))
		return fail("%s holds the records of another sweep, or of several machines; leave "
			    "only those of one machine's pass through this round there",
			    folder);
	if (!list.sweeps->home)
		return 0;
	entry_stop_clock(entry);
	entry_end(entry, true);
	return rounds_save(rounds);
}

static char *hash_plan(const struct bundle *bundle)
{
	struct fingerprint hash = { 0 };

	for (size_t i = 0; i < bundle->records.count; i++)
		fingerprint_add_text(&hash, bundle->records.items[i]);
	return fingerprint_text(&hash);
}

static void print_round(const struct rounds *rounds, const struct round *round, bool is_new)
{
	if (rounds->asked->json) {
		json_print(stdout, json_of_round(rounds, round));
		return;
	}
	print_wrapped("", 0, "Round %zu %s. It has %u slots.", round->index + 1,
		      is_new ? "is packed" : "has not been booted to its end",
		      round->bundle.plan.slot_count);
	print_field("boot", "%s on the other machine", round->image);
	print_field("then",
		    "copy the booted image back to that place, or put the machine's log "
		    "into %s, and repeat this command",
		    round->folder);
}

int packed_arm(struct rounds *rounds, struct round *round, const char *request)
{
	auto_free char *plan = hash_plan(&round->bundle);
	size_t index = 0;
	json_t *entry = journal_find_armed(rounds->journal, &index);
	auto_free char *folder = round_folder(rounds, index);
	const bool waits = entry && is_folder(folder);

	if (waits && (index != round->index || !streq(text_in(entry, "plan"), plan)))
		return fail(
			"%s waits for its boots, but the file, a kernel or an option has changed "
			"since; remove that folder, or choose another -o",
			folder);
	if (!waits) {
		if (entry)
			entry_end(entry, false);
		if (make_folders(round->folder) ||
		    round->medium->kind->arm(round->medium, &round->bundle))
			return failure();
		entry = round_enter(rounds, round, request);
		entry_set_armed(entry, round->bundle.id, round_likely_seconds(round));
		json_object_set_new(entry, "plan", json_string(plan));
		if (rounds_save(rounds))
			return failure();
	}
	print_round(rounds, round, !waits);
	return -EINPROGRESS;
}
