#include "host/search/private.h"

struct pace {
	double slots, boot_seconds, builds, build_seconds;
};

static void add_pace(struct pace *pace, const json_t *entry)
{
	pace->slots += number_in(entry, "slots");
	pace->boot_seconds += number_in(entry, "boot_seconds");
	pace->builds += number_in(entry, "builds");
	pace->build_seconds += number_in(entry, "build_seconds");
}

static struct pace pace_of(const struct rounds *rounds)
{
	struct pace pace = { 0, 0, 0, 0 };
	json_t *builds = json_object_get(rounds->journal, "builds");

	for (size_t i = 0; i < json_array_size(rounds->entries); i++)
		if (round_is_finished(rounds, i))
			add_pace(&pace, json_array_get(rounds->entries, i));
	for (void *at = json_object_iter(builds); at; at = json_object_iter_next(builds, at))
		add_pace(&pace, json_object_iter_value(at));
	return pace;
}

double rounds_slot_seconds(const struct rounds *rounds)
{
	const struct pace pace = pace_of(rounds);

	return pace.boot_seconds > 0 && pace.slots > 0
		       ? pace.boot_seconds / pace.slots
		       : slot_likely_seconds(rounds->sweep, rounds->sweep->variants);
}

double rounds_build_seconds(const struct rounds *rounds)
{
	const struct pace pace = pace_of(rounds);

	return pace.build_seconds / fmax(pace.builds, 1);
}

double rounds_slots_left(const struct rounds *rounds, size_t builds)
{
	double left =
		rounds->budget - rounds->spent - (double)builds * rounds_build_seconds(rounds);

	if (left <= 0)
		return 0;
	return pace_of(rounds).boot_seconds > 0 ? left / rounds_slot_seconds(rounds) : INFINITY;
}

uint32_t rounds_recall(struct rounds *rounds, const char *name, uint32_t offered)
{
	json_t *choices;
	double stored;

	rounds_discard_if_forced(rounds);
	if (!json_is_object(json_object_get(rounds->journal, "choices")))
		json_object_set_new(rounds->journal, "choices", json_object());
	choices = json_object_get(rounds->journal, "choices");
	stored = number_in(choices, name);
	if (stored >= 1 && stored <= PLAN_MAX_SLOTS)
		return (uint32_t)stored;
	json_object_set_new(choices, name, json_integer(offered));
	return offered;
}

uint32_t rounds_fill_budget(struct rounds *rounds, size_t variants, double share, uint32_t least,
			    uint32_t most)
{
	double slots = fmin(share * rounds->budget / rounds_slot_seconds(rounds), PLAN_MAX_SLOTS);

	while (most > least && (double)order_length(variants - 1, most) > slots)
		most--;
	return rounds_recall(rounds, "first boots", most);
}

bool rounds_refuse(struct rounds *rounds, const char *request, bool fits)
{
	auto_free char *name = xasprintf("no room in %.0f s for %s", rounds->budget, request);

	if (!fits)
		rounds_recall(rounds, name, 1);
	return json_object_get(json_object_get(rounds->journal, "choices"), name);
}
