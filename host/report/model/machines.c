/* Tells the machines of a report apart. */
#include "host/base/base.h"
#include "host/report/report.h"

#define SEVERAL (NOWHERE - 1)

/* For each fingerprint of a CPU, an outcome of the one named machine that has it, or SEVERAL. */
static void find_owners(const struct outcome *outcomes, size_t count, struct index *owners)
{
	for (size_t i = 0; i < count; i++) {
		const char *name = outcomes[i].results->machine, *cpu = outcomes[i].machine;
		uint32_t owner = name && cpu ? index_find(owners, cpu) : SEVERAL;

		if (owner == NOWHERE)
			index_add(owners, cpu, i);
		else if (owner != SEVERAL && !streq(outcomes[owner].results->machine, name))
			index_add(owners, cpu, SEVERAL);
	}
}

/* Those that name no machine go by their CPU. Returns how many machines show for certain. */
static size_t name_machines(const struct outcome *outcomes, size_t count, struct strlist *names)
{
	struct index owners = { 0 }, seen = { 0 };
	size_t certain = 0;

	find_owners(outcomes, count, &owners);
	for (size_t i = 0; i < count; i++) {
		const struct results *results = outcomes[i].results;
		const char *cpu = outcomes[i].machine;
		uint32_t owner = cpu ? index_find(&owners, cpu) : NOWHERE;

		if (results->machine) {
			xadd(names, results->machine);
		} else if (owner < SEVERAL) {
			xadd(names,
			     owner < i ? names->items[owner] : outcomes[owner].results->machine);
		} else {
			if (cpu && index_find(&seen, results->source) != NOWHERE)
				xaddf(names, "%s (%s)", results->source, cpu);
			else
				xadd(names, results->source);
			if (!cpu)
				continue;
			index_add(&owners, cpu, i);
		}
		certain += index_find(&seen, names->items[i]) == NOWHERE;
		index_add(&seen, names->items[i], i);
	}
	index_free(&owners);
	index_free(&seen);
	return certain;
}

static int compare_names(const void *left, const void *right, void *names)
{
	char *const *items = names;

	return strverscmp(items[*(const size_t *)left], items[*(const size_t *)right]);
}

void fleet_find_machines(struct fleet *fleet, struct outcome *outcomes, size_t count)
{
	auto_strlist struct strlist names = { 0 };
	auto_free size_t *order = xcalloc(count, sizeof(*order));
	const bool several = name_machines(outcomes, count, &names) > 1;
	struct fleet_machine *machine = NULL;

	for (size_t i = 0; i < count; i++)
		order[i] = i;
	if (several)
		qsort_r(order, count, sizeof(*order), compare_names, names.items);
	for (size_t i = 0; i < count; i++) {
		struct outcome *outcome = &outcomes[order[i]];
		const char *name = names.items[order[i]];

		if (!machine || (several && !streq(machine->name, name))) {
			machine = APPEND(fleet->machines, fleet->count);
			machine->home = true;
		}
		if (several ? !machine->name : outcome->results->machine != NULL) {
			free(machine->name);
			machine->name = xstrdup(name);
		}
		if (!machine->cpu_model)
			machine->cpu_model = outcome->cpu_model;
		machine->home &= outcome->results->home;
		machine->emulated |= outcome->emulated;
		outcome->host = fleet->count - 1;
	}
}
