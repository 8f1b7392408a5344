#include "host/search/private.h"
#include "lib/clock.h"

#include <sys/param.h>

char *round_folder(const struct rounds *rounds, size_t index)
{
	if (rounds->first_on_top && !index)
		return xstrdup(rounds->options.folder);
	return numbered_folder(rounds->options.folder, index);
}

/* A guest that boots from the network has no disk. */
char *round_source(const struct rounds *rounds, size_t index)
{
	auto_free char *folder = round_folder(rounds, index),
		       *disk = xasprintf("%s/disk.img", folder);

	if (rounds->asked->place == ROUNDS_IN_LAB)
		return xasprintf("%s/logs", folder);
	if (rounds->asked->place == ROUNDS_PACKED)
		return xstrdup(folder);
	if (rounds->asked->place == ROUNDS_AT_HOME)
		return xasprintf("%s/" ROUND_STORE, folder);
	return is_file(disk) ? xstrdup(disk) : xasprintf("%s/console.log", folder);
}

/* The URL is that of the first round's "files". Those of the others lie in folders beside it. */
static struct medium *lab_medium(const struct farm_options *whole, struct round *round)
{
	const char *url = whole->settings.url;
	const char *files =
		strstr(url + strlen(url) - MIN(strlen(url), strlen("/files/")), "/files");

	if (!files || whole->choice.devices.count != 1 || whole->choice.types.count ||
	    whole->choice.all_of.count) {
		fail("rounds need one --device, and a --url that ends in /files");
		return NULL;
	}
	round->farm = *whole;
	round->farm.output = round->folder;
	if (round->index)
		round->farm.settings.url = round->url = xasprintf(
			"%.*s/%s/files", (int)(files - url), url, basename(round->folder));
	return lava_medium(&round->farm);
}

static void round_start(const struct rounds *rounds, size_t index, struct round *round)
{
	const struct rounds_options *asked = rounds->asked;

	*round = (struct round){ index, round_folder(rounds, index), .options = rounds->options };
	round->options.folder = round->folder;
	round->medium = asked->place == ROUNDS_IN_QEMU	 ? qemu_medium(&round->options)
			: asked->place == ROUNDS_IN_LAB	 ? lab_medium(asked->farm, round)
			: asked->place == ROUNDS_AT_HOME ? machine_medium(&asked->machine)
							 : packed_round_medium(round);
}

int rounds_check_measure(struct rounds *rounds, bool needs_speed)
{
	CLEANUP(round_free) struct round round = { 0 };

	round_start(rounds, 0, &round);
	if (!round.medium || round.medium->kind->open(round.medium, rounds->sweep))
		return failure();
	rounds->counts = round.medium->target.counts;
	rounds->options.measure = rounds->counts ? "count" : "time";
	if (needs_speed && in_qemu(rounds) && !rounds->counts && !round.medium->target.kvm)
		return fail(
			"timings under software emulation get no verdict, so rounds would settle "
			"nothing; use --measure count, or a machine with KVM");
	return 0;
}

int round_prepare(struct rounds *rounds, size_t index, const struct sweep *part,
		  struct round *round)
{
	uint64_t start = now_ns();
	int err;

	round_start(rounds, index, round);
	err = round->medium ? medium_prepare(round->medium, part, &round->bundle) : failure();
	round->build_seconds = seconds_since(start);
	round->builds = round->bundle.builds;
	return err;
}

double round_likely_seconds(const struct round *round)
{
	const struct sweep *part = round->bundle.sweep;
	double seconds = 0;

	for (uint32_t i = 0; i < round->bundle.plan.slot_count; i++)
		seconds += slot_likely_seconds(part, &part->variants[round->bundle.plan.order[i]]);
	return seconds;
}

json_t *json_of_round(const struct rounds *rounds, const struct round *round)
{
	return json_pack("{sssIsIsososo}", "state", rounds->asked->dry_run ? "none" : "armed",
			 "round", (json_int_t)round->index + 1, "slot_count",
			 (json_int_t)round->bundle.plan.slot_count, "folder",
			 json_text(rounds->options.folder), "image", json_text(round->image),
			 "by_hand", json_text(rounds->by_hand));
}

void round_free(struct round *round)
{
	bundle_free(&round->bundle);
	medium_free(&round->medium);
	free(round->folder);
	free(round->image);
	free(round->url);
}

json_t *round_enter(struct rounds *rounds, const struct round *round, const char *request)
{
	const struct plan *plan = &round->bundle.plan;
	json_t *entry, *names = json_array();

	if (round->index == json_array_size(rounds->entries))
		json_array_append_new(rounds->entries, json_object());
	entry = json_array_get(rounds->entries, round->index);
	for (uint32_t i = 0; i < plan->variant_count; i++)
		json_array_append_new(names, json_text(plan->variants[i].name));
	json_object_update_new(entry, json_pack("{sososisisb}", "request", json_text(request),
						"variants", names, "boots", (int)plan->boots,
						"slots", (int)plan->slot_count, "finished", false));
	add_to(entry, "builds", (double)round->builds);
	add_to(entry, round->builds ? "build_seconds" : "boot_seconds", round->build_seconds);
	return entry;
}

/* The medium has said why not. */
static int check_lab_is_through(struct medium *medium)
{
	struct progress progress;
	int err = medium->kind->progress(medium, &progress);

	return err || progress.stage == PROGRESS_FINISHED ? err : -EINPROGRESS;
}

int round_boot(struct rounds *rounds, struct round *round, const char *request,
	       struct results_list *results)
{
	struct medium *medium = round->medium;
	uint64_t start = now_ns();
	json_t *entry;
	int err;

	if (!is_driven(rounds)) {
		rounds_discard_if_forced(rounds);
		return (rounds->asked->place == ROUNDS_PACKED ? packed_arm
							      : home_arm)(rounds, round, request);
	}
	err = medium->kind->arm(medium, &round->bundle);
	if (err)
		return err;
	rounds_discard_if_forced(rounds);
	entry = round_enter(rounds, round, request);
	if (rounds_save(rounds))
		return failure();
	err = medium->kind->drive(medium, &round->bundle);
	if (!err)
		err = medium->kind->collect(medium, results);
	if (!err && !in_qemu(rounds))
		err = check_lab_is_through(medium);
	add_to(entry, "boot_seconds", seconds_since(start));
	json_object_set_new(entry, "finished", json_boolean(!err));
	rounds_use(rounds, round->index);
	return rounds_save(rounds) ? failure() : err;
}
