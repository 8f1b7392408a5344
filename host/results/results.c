#include "host/results/results.h"
#include "host/base/base.h"
#include "host/results/private.h"

#include <inttypes.h>

#define MOST_GAP_WARNINGS 5
/* What a slot of the plan and a record of it take in a report, for each machine. */
#define SLOT_COST 256
#define PLAN_RECORD_COST(length) (2 * (length) + 128)

static void results_free(struct results *results)
{
	for (size_t i = 0; i < results->slot_count; i++) {
		free(results->slots[i].reason);
		strlist_free(&results->slots[i].records);
	}
	free(results->slots);
	free(results->accelerator);
	free(results->machine);
	free(results->source);
	plan_free(&results->plan);
	strlist_free(&results->records);
	strlist_free(&results->warnings);
}

void results_list_free(struct results_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		results_free(&list->sweeps[i]);
	free(list->sweeps);
	strlist_free(&list->warnings);
	*list = (struct results_list){ 0 };
}

static void make_slots(struct results *results)
{
	const struct plan *plan = &results->plan;

	results->slots = xcalloc(plan->slot_count + plan->variant_count, sizeof(*results->slots));
	for (uint32_t i = 0; i < plan->slot_count; i++)
		results->slots[results->slot_count++] =
			(struct slot){ .number = i + 1, .variant = plan->order[i] };
	for (uint32_t i = 0; i < plan->variant_count; i++)
		if (plan->variants[i].rejected)
			results->slots[results->slot_count++] =
				(struct slot){ .variant = i,
					       .status = SLOT_REJECTED,
					       .reason = xstrdup(plan->variants[i].rejected) };
}

/* The init numbers a slot's records from 1, so a gap is a record that was lost. */
static bool has_gap(const struct attempt *attempt)
{
	uint32_t numbered = 0;

	for (size_t i = 0; i < attempt->count; i++)
		numbered += is_init_sequence(attempt->entries[i].sequence);
	return numbered < attempt->reached;
}

/* Without a copy: the records are most of a report's memory. */
static struct strlist take_records(struct attempt *attempt)
{
	struct strlist records = { xcalloc(attempt->count + 1, sizeof(char *)), attempt->count,
				   attempt->count + 1 };

	for (size_t i = 0; i < attempt->count; i++)
		records.items[i] = attempt->entries[i].record;
	attempt->count = 0;
	attempt_free(attempt);
	return records;
}

static void fill_slots(struct results *results, struct history *history)
{
	auto_free char *whose = results->machine ? xasprintf(" on %s", results->machine) : NULL;
	uint32_t gaps = 0;

	for (size_t i = 0; i < history->count; i++) {
		struct attempt *attempt = &history->attempts[i];
		uint32_t slot = attempt->slot;

		if (!slot || slot > results->plan.slot_count)
			continue;
		if (has_gap(attempt) && gaps++ < MOST_GAP_WARNINGS)
			xaddf(&results->warnings, "slot %u%s lacks some of its records", slot,
			      whose ? whose : "");
		results->slots[slot - 1].records = take_records(attempt);
	}
	results->lacks_records = gaps;
	if (gaps > MOST_GAP_WARNINGS)
		xaddf(&results->warnings, "%u more slots%s lack records", gaps - MOST_GAP_WARNINGS,
		      whose ? whose : "");
}

static void copy_records(struct collection *collection, const struct attempt *attempt,
			 struct strlist *records)
{
	for (size_t i = 0; attempt && i < attempt->count; i++) {
		xadd(records, attempt->entries[i].record);
		collection->bytes += PLAN_RECORD_COST(strlen(attempt->entries[i].record));
	}
}

static int make_results(struct collection *collection, struct history *history,
			struct results *results)
{
	const char *host, *machine = identity_label(&history->machine);
	int err;

	*results = (struct results){ .id = history->sweep,
				     .machine = machine ? xstrdup(machine) : NULL,
				     .source = xstrdup(history->source),
				     .warnings = history->warnings };
	history->warnings = (struct strlist){ 0 };
	copy_records(collection, &collection_outline(collection, history->sweep, NULL)->plan,
		     &results->records);
	copy_records(collection, history_attempt(history, 0), &results->records);
	err = plan_parse(&results->records, &results->plan);
	if (err)
		return err;
	collection->bytes += (uint64_t)results->plan.slot_count * SLOT_COST;

	host = find_record(&results->records, "host");
	results->accelerator = host ? record_dup(host, "accelerator") : NULL;
	if (history->store_full)
		xadd(&results->warnings,
		     "the store is full, so later records are missing; raise store_size");
	if (find_record(&results->records, "stuck"))
		xadd(&results->warnings, "the loader could not move its cursor, so the sweep ended "
					 "early; is the disk read-only?");
	make_slots(results);
	fill_slots(results, history);
	judge_slots(results, history);
	if (dumps_attribute(results))
		judge_slots(results, history);
	cautions_add(results);
	return 0;
}

/* Once for a sweep, however many machines ran it. */
static void warn_of_lost_plan(struct collection *collection, const struct results *results, int err)
{
	struct outline *outline = collection_outline(collection, results->id, NULL);

	if (outline->refused)
		return;
	outline->refused = true;
	for (size_t i = 0; i < results->warnings.count; i++)
		warn("%s", results->warnings.items[i]);
	warn("%s holds records of the sweep %016" PRIx64 ", but %s", results->source, results->id,
	     err == -ENODATA ? "not its whole plan"
			     : "the records of its plan contradict each other");
}

static int judge_passes(struct collection *collection, struct results_list *list)
{
	int err = 0;

	list->sweeps = xcalloc(collection->count, sizeof(*list->sweeps));
	for (size_t i = 0; !err && i < collection->count; i++) {
		struct results *results = &list->sweeps[list->count];
		int lost = make_results(collection, &collection->histories[i], results);

		if (lost) {
			warn_of_lost_plan(collection, results, lost);
			results_free(results);
			list->lacks_plans = true;
		} else {
			list->count++;
		}
		err = collection_check_size(collection, collection->histories[i].source);
	}
	if (!err && !list->count)
		err = fail(
			"no sweep can be read without its plan; add the store, plan.log, or a log "
			"in which a slot booted");
	return err;
}

int results_read_with(const struct strlist *paths, struct open_source opened,
		      struct results_list *list)
{
	auto_strlist struct strlist files = { 0 };
	CLEANUP(collection_free) struct collection collection = { .opened = opened };
	int err = 0;

	*list = (struct results_list){ 0 };
	for (size_t i = 0; !err && i < paths->count; i++)
		err = is_folder(paths->items[i]) ? folder_read(paths->items[i], &files, &collection)
						 : source_read(paths->items[i], &collection);
	if (!err)
		err = passes_join(&collection);
	if (!err)
		err = judge_passes(&collection, list);
	if (err) {
		results_list_free(list);
		return err;
	}
	list->warnings = collection.warnings;
	collection.warnings = (struct strlist){ 0 };
	return 0;
}

int results_read(const struct strlist *paths, struct results_list *list)
{
	return results_read_with(paths, (struct open_source){ 0 }, list);
}

int results_read_one(const char *path, struct results_list *list)
{
	auto_strlist struct strlist paths = { 0 };

	xadd(&paths, path);
	return results_read(&paths, list);
}

static const char *name_of(const struct results *results)
{
	return results->machine ? results->machine : results->source;
}

static int check_machine(const struct results_list *list, const char *name)
{
	struct suggestion suggestion = { .word = name };

	for (size_t i = 0; i < list->count; i++) {
		if (streq(name_of(&list->sweeps[i]), name))
			return 0;
		suggest(&suggestion, name_of(&list->sweeps[i]));
	}
	return fail("--machine: there is no machine \"%s\"; %s", name,
		    suggestion_or(&suggestion, "a report with --json lists them"));
}

int results_keep_machines(struct results_list *list, const struct strlist *names)
{
	size_t kept = 0;

	for (size_t i = 0; i < names->count; i++)
		if (check_machine(list, names->items[i]))
			return -EINVAL;
	for (size_t i = 0; i < list->count; i++)
		if (strlist_has(names, name_of(&list->sweeps[i])))
			list->sweeps[kept++] = list->sweeps[i];
		else
			results_free(&list->sweeps[i]);
	list->count = kept;
	return 0;
}

bool results_recognise(const char *path)
{
	return source_recognise(path);
}
