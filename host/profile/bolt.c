/* BOLT's "pre-aggregated" format: a line for each taken branch, and for each run between two. */
#include "host/base/base.h"
#include "host/profile/profile.h"

#include <inttypes.h>

int convert_to_bolt(struct conversion *conversion)
{
	const struct edge *end = conversion->edges + conversion->edge_count;
	const uint64_t start = conversion->vmlinux->text;
	const struct symbol *latest = NULL;
	auto_free char *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);

	for (const struct edge *edge = conversion->edges; edge < end; edge++) {
		const struct symbol *function =
			object_symbol_at(&conversion->vmlinux->object, start + edge->from);
		const bool is_range = edge->kind == EDGE_RANGE;

		/*
		 * A branch ends with how often it was mispredicted, which the records don't tell.
		 */
		fprintf(out, "%c %" PRIx64 " %" PRIx64 " %" PRIu64 "%s\n", is_range ? 'F' : 'B',
			start + edge->from, start + edge->to, edge->count, is_range ? "" : " 0");
		conversion->functions += is_range && function != latest;
		latest = function;
	}
	fclose(out);
	xadd(&conversion->files, conversion->output);
	return put_file(conversion->output, text, size);
}
