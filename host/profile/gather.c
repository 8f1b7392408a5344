#include "host/base/base.h"
#include "host/profile/profile.h"
#include "probes/profile/profile.h"

#include <inttypes.h>

/* A walk over every record of the slots of one variant, or of all. */
struct walk {
	const struct results_list *list;
	const char *variant;
	size_t sweep, slot, record;
};

static const struct results *sweep_of(const struct walk *walk)
{
	return &walk->list->sweeps[walk->sweep];
}

static const struct slot *slot_of(const struct walk *walk)
{
	return &sweep_of(walk)->slots[walk->slot];
}

static const char *variant_of(const struct walk *walk)
{
	return sweep_of(walk)->plan.variants[slot_of(walk)->variant].name;
}

static const char *next_record(struct walk *walk)
{
	for (; walk->sweep < walk->list->count; walk->sweep++, walk->slot = 0)
		for (; walk->slot < sweep_of(walk)->slot_count; walk->slot++, walk->record = 0)
			if (walk->record < slot_of(walk)->records.count &&
			    (!walk->variant || !strcasecmp(walk->variant, variant_of(walk))))
				return slot_of(walk)->records.items[walk->record++];
	return NULL;
}

static int explain_absence(const struct results_list *list, const char *variant)
{
	struct walk walk = { .list = list, .variant = variant };
	char message[RECORD_MAX];

	for (const char *record; (record = next_record(&walk));)
		if (record_is(record, "finding") && record_has(record, "id", "no-profile") &&
		    record_get(record, "message", message, sizeof(message)))
			return fail("slot %u (%s): %s", slot_of(&walk)->number, variant_of(&walk),
				    message);
	if (variant)
		return fail("the results hold no branch samples of a variant \"%s\"; name one that "
			    "ran with the key \"profile\"",
			    variant);
	return fail("the results hold no branch samples; run a sweep in which a variant has "
		    "\"profile = autofdo\"");
}

int gather_choose(const struct results_list *list, const char *variant, const char *build_id,
		  struct sampled_kernel *kernel)
{
	struct walk walk = { .list = list, .variant = variant };
	const char *chosen = NULL, *other = NULL;
	char id[BUILD_ID_BYTES];

	for (const char *record; (record = next_record(&walk));) {
		if (!record_is(record, "profile") ||
		    !record_get(record, "build_id", id, sizeof(id)))
			continue;
		if (build_id && !streq(id, build_id)) {
			other = variant_of(&walk);
		} else if (!chosen) {
			chosen = variant_of(&walk);
			kernel->variant = chosen;
			kernel->format = plan_setting(&sweep_of(&walk)->plan,
						      slot_of(&walk)->variant, PROFILE_KEY);
			memcpy(kernel->build_id, id, sizeof(id));
		} else if (!streq(id, kernel->build_id)) {
			return fail(
				"the results hold samples of two kernels, from \"%s\" and \"%s\"; "
				"choose one with --variant or --vmlinux",
				chosen, variant_of(&walk));
		}
	}
	if (!chosen && other)
		return fail(
			"the samples of \"%s\" are not from that vmlinux, whose build ID is %s; "
			"give the one that was booted, or sweep again",
			other, build_id);
	return chosen ? 0 : explain_absence(list, variant);
}

/* Returns how many edges are to follow. */
static uint64_t take_heading(const char *record, struct gathered *gathered)
{
	auto_free char *load = record_dup(record, "step");
	uint64_t samples = 0, lost = 0, edges = 0;

	record_get_u64(record, "samples", &samples);
	record_get_u64(record, "lost", &lost);
	record_get_u64(record, "edges", &edges);
	gathered->profile.samples += samples;
	gathered->profile.lost += lost;
	if (load && !strlist_has(&gathered->loads, load))
		xadd(&gathered->loads, load);
	return edges;
}

int gather_samples(const struct results_list *list, const char *variant, const char *build_id,
		   struct gathered *gathered)
{
	struct walk walk = { .list = list, .variant = variant };
	const struct slot *taken = NULL;
	uint64_t announced = 0, found = 0;

	/* A slot has one kernel, so its first heading speaks for all of its edges. */
	for (const char *record; (record = next_record(&walk));) {
		if (record_is(record, "profile") && record_has(record, "build_id", build_id)) {
			gathered->slots += taken != slot_of(&walk);
			taken = slot_of(&walk);
			announced += take_heading(record, gathered);
		} else if (record_is(record, "edges") && taken == slot_of(&walk)) {
			int count = profile_read_edges(record, &gathered->profile.tally);

			if (count < 0)
				return fail(
					"slot %u holds a record \"edges\" that can't be read: %s",
					taken->number, strerror(-count));
			found += (uint64_t)count;
		}
	}
	if (!found)
		return fail("no sample fell into the kernel's own code; raise \"work\", or lower "
			    "\"profile.period\"");
	if (found < announced)
		warn("%" PRIu64 " of %" PRIu64 " edges are missing from the results, so some hot "
		     "code will count as cold; read the store rather than a serial log, or raise "
		     "store_size",
		     announced - found, announced);
	return 0;
}

void gathered_free(struct gathered *gathered)
{
	edge_tally_free(&gathered->profile.tally);
	strlist_free(&gathered->loads);
}
