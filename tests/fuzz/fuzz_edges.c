/* A branch profile's records, one to a line. What is read must survive being written and read. */
#include "host/base/base.h"
#include "probes/profile/profile.h"
#include "tests/fuzz/harness.h"

static struct edge_tally read_back;

static void take_record(struct probe_context *context, const struct record *record)
{
	(void)context;
	fuzz_require(!record_is(record->text, "edges") ||
			     profile_read_edges(record->text, &read_back) > 0,
		     "a record that was written can't be read");
}

static void write_and_read(const struct profile *profile)
{
	struct probe_context context = { .step = "load", .emit = take_record };
	auto_free struct edge *before = edge_tally_edges(&profile->tally), *after = NULL;

	fuzz_require(!profile_emit(&context, profile), "the profile can't be written");
	fuzz_require(read_back.count == profile->tally.count, "an edge is lost");
	after = edge_tally_edges(&read_back);
	for (size_t i = 0; i < read_back.count; i++)
		fuzz_require(before[i].from == after[i].from && before[i].to == after[i].to &&
				     before[i].count == after[i].count &&
				     before[i].kind == after[i].kind,
			     "an edge has changed");
	edge_tally_free(&read_back);
}

enum exit_status fuzz_one(struct bytes input)
{
	auto_strlist struct strlist records = { 0 };
	auto_free char *text = fuzz_text(input);
	struct profile profile = { 0 };
	int count = 0;

	xsplit(&records, text, "\n");
	for (size_t i = 0; i < records.count && count >= 0; i++)
		count = profile_read_edges(records.items[i], &profile.tally);
	if (count < 0)
		fputs(strerror(-count), stderr);
	else if (profile.tally.count)
		write_and_read(&profile);
	edge_tally_free(&profile.tally);
	return count < 0 ? EXIT_ERROR : EXIT_WELL;
}
