/* The plugin's branches, as the records that a CPU's samples would have given. */
#include "host/counts/counts.h"

static void keep_record(struct probe_context *context, const struct record *record)
{
	xadd(context->data, record->text);
}

static int add_edge(const struct count_edge *edge, const struct text_span *text,
		    struct profile *profile)
{
	if (edge->from < text->start || edge->from >= text->end || edge->to < text->start ||
	    edge->to >= text->end)
		return 0;
	profile->samples += edge->kind == EDGE_BRANCH ? edge->count : 0;
	return edge_tally_add(&profile->tally, (struct edge){ (uint32_t)(edge->from - text->start),
							      (uint32_t)(edge->to - text->start),
							      edge->count, edge->kind });
}

int count_profile_records(const char *heading, const struct count_window *windows, size_t count,
			  struct strlist *records)
{
	auto_free char *step = record_dup(heading, "step");
	struct probe_context context = { .step = step, .emit = keep_record, .data = records };
	struct profile profile = { .period = 1 };
	struct text_span text = { 0 };
	int err = 0;

	record_get(heading, "build_id", profile.build_id, sizeof(profile.build_id));
	record_get_u64(heading, "start", &text.start);
	record_get_u64(heading, "end", &text.end);
	for (const struct count_window *window = windows; window < windows + count; window++)
		for (size_t i = 0; i < window->edges.count && !err; i++)
			err = add_edge(&window->edges.items[i], &text, &profile);
	if (!err && profile.tally.count)
		err = profile_emit(&context, &profile);
	edge_tally_free(&profile.tally);
	return err;
}
