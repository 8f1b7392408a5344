#include "host/base/base.h"
#include "host/report/sections/private.h"

#define MAX_NAMES 4

void tally_add(struct verdict_tally *tally, const struct fleet_machine *machine, const char *key,
	       enum tone tone, char *text)
{
	uint32_t place = index_find(&tally->keys, key);
	struct tally_group *group;

	if (place == NOWHERE) {
		index_add(&tally->keys, key, tally->count);
		group = APPEND(tally->groups, tally->count);
		*group = (struct tally_group){ .text = text, .tone = tone, .first = machine };
	} else {
		group = &tally->groups[place];
		free(text);
	}
	if (group->last != machine)
		xadd(&group->machines, machine->name);
	group->last = machine;
}

char *say_machines(const struct section_context *context, const struct tally_group *group)
{
	size_t count = group->machines.count;

	if (count > MAX_NAMES && count == context->report->fleet.count)
		return xasprintf("all %zu machines", count);
	return say_names(&group->machines, context->all ? 0 : MAX_NAMES);
}

size_t answer_groups(const struct section_context *context, enum tone tone, const char *label,
		     const struct verdict_tally *tally)
{
	auto_strlist struct strlist lines = { 0 };

	for (size_t i = 0; i < tally->count; i++) {
		const char *text = tally->groups[i].text, *gap = strchr(text, '\n');
		auto_free char *machines = say_machines(context, &tally->groups[i]);

		xaddf(&lines, "%.*s on %s%s", (int)(gap - text), text, machines, gap + 1);
	}
	return answer_lines(context, tone, label, &lines);
}

void tally_free(struct verdict_tally *tally)
{
	for (size_t i = 0; i < tally->count; i++) {
		free(tally->groups[i].text);
		strlist_free(&tally->groups[i].machines);
	}
	free(tally->groups);
	index_free(&tally->keys);
}
