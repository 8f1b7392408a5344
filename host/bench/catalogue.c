#include "host/base/base.h"
#include "host/bench/bench.h"
#include "probes/loads/loads.h"

static void sets_of(const struct probe *probe, struct strlist *sets)
{
	xsplit(sets, probe->sets ? probe->sets : "", " ");
}

static int refuse(const char *name)
{
	struct suggestion suggestion = { .word = name };
	auto_strlist struct strlist known = { 0 };

	xadd(&known, "all");
	for (size_t i = 0; i < probe_count(); i++)
		if (probe_at(i)->run == load_step) {
			xadd(&known, probe_at(i)->name);
			sets_of(probe_at(i), &known);
		}
	for (size_t i = 0; i < known.count; i++)
		suggest(&suggestion, known.items[i]);
	return fail("unknown load \"%s\"; %s", name,
		    suggestion_or(&suggestion, "see \"bootvet bench --list\""));
}

static int choose(const char *name, struct strlist *loads)
{
	bool known = false;

	for (size_t i = 0; i < probe_count(); i++) {
		const struct probe *probe = probe_at(i);

		if (probe->run != load_step ||
		    !(streq(probe->name, name) || probe_in_set(probe, name)))
			continue;
		known = true;
		if (!strlist_has(loads, probe->name))
			xadd(loads, probe->name);
	}
	return known ? 0 : refuse(name);
}

int catalogue_choose(const struct strlist *names, struct strlist *loads)
{
	int err = 0;

	for (size_t i = 0; i < names->count && !err; i++)
		err = choose(names->items[i], loads);
	return err;
}

static void print_json(const struct strlist *loads)
{
	json_t *list = json_array();

	for (size_t i = 0; i < loads->count; i++) {
		const struct probe *probe = probe_find(loads->items[i]);
		auto_strlist struct strlist sets = { 0 };

		sets_of(probe, &sets);
		xadd(&sets, "all");
		json_array_append_new(list, json_pack("{ss ss so}", "name", probe->name, "summary",
						      probe->summary, "sets", json_texts(&sets)));
	}
	json_print(stdout, json_pack("{so}", "loads", list));
}

void catalogue_print(const struct strlist *loads, bool json)
{
	auto_strlist struct strlist sets = { 0 };

	if (json) {
		print_json(loads);
		return;
	}
	for (size_t i = 0; i < loads->count; i++) {
		const struct probe *probe = probe_find(loads->items[i]);

		printf("%-16s %s\n", probe->name, probe->summary);
		sets_of(probe, &sets);
	}
	strlist_sort(&sets);
	printf("\nsets: all");
	for (size_t i = 0; i < sets.count; i++)
		if (!i || !streq(sets.items[i], sets.items[i - 1]))
			printf(" %s", sets.items[i]);
	printf("; \"bootvet bench --list SET\" shows one\n");
}
