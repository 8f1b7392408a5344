#include "host/base/base.h"
#include "lib/clock.h"
#include "probes/profile/profile.h"
#include "tests/unit/range.h"
#include "tests/unit/workspace.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <sys/wait.h>

#define TEXT 0xffffffff9a200000
#define auto_tally CLEANUP(edge_tally_free)

static const struct text_span text = { TEXT, TEXT + 0x1000000 };

static void assert_edges(const struct edge_tally *tally, const struct edge *expected, size_t count)
{
	auto_free struct edge *edges = edge_tally_edges(tally);

	assert_int_equal(tally->count, count);
	for (size_t i = 0; i < count; i++) {
		assert_int_equal(edges[i].kind, expected[i].kind);
		assert_int_equal(edges[i].from, expected[i].from);
		assert_int_equal(edges[i].to, expected[i].to);
		assert_int_equal(edges[i].count, expected[i].count);
	}
}

static void a_stack_gives_branches_and_the_ranges_between(void **state)
{
	/* The latest first: a loop, entered from a module, which a system call had reached. */
	const struct taken_branch stack[] = {
		{ TEXT + 0x130, TEXT + 0x110, 0 },
		{ TEXT + 0x130, TEXT + 0x110, 0 },
		{ 0xffffffffc0000040, TEXT + 0x100, 0 },
		{ TEXT + 0x20, 0xffffffffc0000000, 0 },
		{ 0x401000, TEXT + 0x10, 0 },
	};
	const struct edge expected[] = {
		{ 0x10, 0x20, 1, EDGE_RANGE },
		{ 0x100, 0x130, 1, EDGE_RANGE },
		{ 0x110, 0x130, 1, EDGE_RANGE },
		{ 0x130, 0x110, 2, EDGE_BRANCH },
	};
	auto_tally struct edge_tally tally = { 0 };

	(void)state;
	assert_int_equal(edge_tally_add_stack(&tally, &text, stack, ARRAY_SIZE(stack)), 0);
	assert_edges(&tally, expected, ARRAY_SIZE(expected));
}

static void a_range_that_runs_backwards_or_too_far_is_dropped(void **state)
{
	const struct taken_branch stack[] = {
		{ TEXT + 0x10, 0, 0 },
		{ TEXT + 0x900000, TEXT + 0x20, 0 },
		{ 0, TEXT + 0x30, 0 },
	};
	auto_tally struct edge_tally tally = { 0 };

	(void)state;
	assert_int_equal(edge_tally_add_stack(&tally, &text, stack, ARRAY_SIZE(stack)), 0);
	assert_edges(&tally, &(struct edge){ 0x900000, 0x20, 1, EDGE_BRANCH }, 1);
}

struct received {
	struct edge_tally tally;
	char heading[RECORD_MAX];
	size_t bytes;
};

static void receive(struct probe_context *context, const struct record *record)
{
	struct received *received = context->data;

	assert_false(record->cut);
	received->bytes += record->length + 1;
	if (record_is(record->text, "profile"))
		memcpy(received->heading, record->text, record->length + 1);
	else
		assert_true(profile_read_edges(record->text, &received->tally) > 0);
}

/* Edge N has the count N. */
static void send_edges(uint32_t count, struct profile *profile, struct received *received)
{
	struct probe_context context = { .step = "fork", .emit = receive, .data = received };

	for (uint32_t i = 1; i <= count; i++) {
		uint32_t from = i * 7919 % 0xf00000;

		edge_tally_add(&profile->tally,
			       i % 2 ? (struct edge){ from, from + i % 90, i, EDGE_RANGE }
				     : (struct edge){ from, i * 31, i, EDGE_BRANCH });
	}
	assert_int_equal(profile_emit(&context, profile), 0);
}

static void records_carry_every_edge_that_fits(void **state)
{
	struct profile profile = { .build_id = "abcd", .period = 1009, .samples = 5, .lost = 2 };
	struct received received = { 0 };
	auto_free struct edge *sent = NULL;

	(void)state;
	send_edges(9000, &profile, &received);
	sent = edge_tally_edges(&profile.tally);
	assert_edges(&received.tally, sent, 9000);
	assert_string_equal(received.heading, "profile step=fork build_id=abcd period=1009 "
					      "samples=5 lost=2 edges=9000 kept=1");
	edge_tally_free(&profile.tally);
	edge_tally_free(&received.tally);
}

static void a_large_profile_loses_its_rarest_edges(void **state)
{
	struct received received = { 0 };
	struct profile profile = { 0 };
	auto_free struct edge *edges = NULL;
	uint64_t announced = 0;
	double kept = 0, sum = 0;

	(void)state;
	send_edges(100000, &profile, &received);
	assert_between(received.bytes, PROFILE_MOST_BYTES * 9 / 10, PROFILE_MOST_BYTES + 200);
	record_get_u64(received.heading, "edges", &announced);
	assert_int_equal(announced, received.tally.count);
	edges = edge_tally_edges(&received.tally);
	for (size_t i = 0; i < announced; i++) {
		assert_true(edges[i].count > 100000 - announced);
		sum += (double)edges[i].count;
	}
	assert_true(record_get_double(received.heading, "kept", &kept));
	assert_true(fabs(kept - sum / (100000.0 * 100001 / 2)) < 1e-5);
	edge_tally_free(&profile.tally);
	edge_tally_free(&received.tally);
}

static void the_format_of_edges_stays(void **state)
{
	const struct edge expected[] = { { 36, 26, 35, EDGE_BRANCH },
					 { 38, 1334, 1, EDGE_BRANCH } };
	auto_tally struct edge_tally tally = { 0 };

	(void)state;
	assert_int_equal(profile_read_edges("edges kind=branch list=10.-a.z,2.100.1", &tally), 2);
	assert_edges(&tally, expected, 2);
}

static void edges_that_make_no_sense_are_refused(void **state)
{
	static const char *const records[] = {
		"edges list=1.1.1",
		"edges kind=range",
		"edges kind=range list=1.1",
		"edges kind=range list=5.-1.1",
		"edges kind=branch list=5.-6.1",
		"edges kind=branch list=-5.6.1",
		"edges kind=branch list=1.1.0",
		"edges kind=branch list=1,1,1",
		"edges kind=branch list=zzzzzzz.1.1",
		"edges kind=branch list=1.1.zzzzzzzzzzzzzzzz",
	};
	auto_tally struct edge_tally tally = { 0 };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(records); i++)
		assert_int_equal(profile_read_edges(records[i], &tally), -EINVAL);
}

static void a_count_stops_at_the_most_that_a_record_holds(void **state)
{
	auto_tally struct edge_tally tally = { 0 };
	auto_free struct edge *edges = NULL;

	(void)state;
	for (int i = 0; i < 3; i++)
		assert_int_equal(
			profile_read_edges("edges kind=range list=0.0.1y2p0ij32e8e7", &tally), 1);
	edges = edge_tally_edges(&tally);
	assert_int_equal(edges->count, INT64_MAX);
}

static void the_ring_is_read_across_its_end(void **state)
{
	/* A sample of two branches, a record of another type, and one of 7 lost samples. */
	static const uint64_t words[] = {
		PERF_RECORD_SAMPLE | 64ULL << 48,
		2,
		TEXT + 9,
		TEXT + 1,
		0,
		TEXT + 3,
		TEXT + 5,
		0,
		PERF_RECORD_THROTTLE | 16ULL << 48,
		99,
		PERF_RECORD_LOST | 24ULL << 48,
		1,
		7,
	};
	const struct edge expected[] = {
		{ 5, 9, 16, EDGE_RANGE },
		{ 3, 5, 16, EDGE_BRANCH },
		{ 9, 1, 16, EDGE_BRANCH },
	};
	struct {
		struct perf_event_mmap_page control;
		uint64_t data[16];
	} memory = { .control = { .data_offset = sizeof(memory.control), .data_size = 128 } };
	struct ring ring = { -1, &memory.control };
	struct profile profile = { 0 };

	(void)state;
	/* 13 words at a time start at each of the 16 places. */
	for (size_t round = 0; round < 16; round++) {
		for (size_t i = 0; i < ARRAY_SIZE(words); i++, memory.control.data_head += 8)
			memory.data[memory.control.data_head / 8 % 16] = words[i];
		assert_int_equal(ring_drain(&ring, &text, &profile), 0);
		assert_int_equal(memory.control.data_tail, memory.control.data_head);
	}
	assert_int_equal(profile.samples, 16);
	assert_int_equal(profile.lost, 16 * 7);
	assert_edges(&profile.tally, expected, ARRAY_SIZE(expected));
	edge_tally_free(&profile.tally);
}

static int spin(struct probe_context *context)
{
	uint64_t end = now_ns() + NS_PER_S / 10;

	if (context->runs)
		sampler_switch(true);
	while (now_ns() < end)
		;
	sampler_switch(false);
	return -EOPNOTSUPP;
}

/* With the kernel's clock for an event, whose samples hold no branches. */
static void the_sampler_gathers_only_while_its_child_has_it_on(void **state)
{
	const struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					      .config = PERF_COUNT_SW_CPU_CLOCK,
					      .sample_period = 1000000 };
	struct probe_context context = { 0 };
	struct profile profile = { 0 };
	int cpu = sched_getcpu(), status = 0;
	cpu_set_t only;

	(void)state;
	CPU_ZERO(&only);
	CPU_SET((size_t)cpu, &only);
	sched_setaffinity(0, sizeof(only), &only);
	if (sampler_add(&attr, (uint32_t)cpu))
		skip();
	assert_int_equal(sampler_follow(spin, &context, &text, &profile, &status), 0);
	assert_int_equal(profile.samples, 0);
	context.runs = 1;
	assert_int_equal(sampler_follow(spin, &context, &text, &profile, &status), 0);
	assert_true(profile.samples > 0);
	assert_int_equal(WEXITSTATUS(status), EOPNOTSUPP);
	sampler_close();
}

#define PMU(folder, type, name) \
	"/sys/devices/" folder "/type:" #type "\n" \
	"/sys/devices/" folder "/caps/branches:32\n" \
	"/sys/devices/" folder "/caps/pmu_name:" name "\n"

static size_t sources_of(const char *capture, struct branch_source sources[PMU_MAX])
{
	auto_machine const struct machine *machine = NULL;

	assert_int_equal(machine_parse(capture, strlen(capture), &machine, NULL), 0);
	return branch_sources(machine, sources);
}

static void each_pmu_gets_its_event_for_taken_branches(void **state)
{
	struct branch_source sources[PMU_MAX];

	(void)state;
	assert_int_equal(sources_of("/sys/devices/cpu/type:4\n", sources), 0);
	assert_int_equal(sources_of(PMU("cpu", 4, "skylake"), sources), 1);
	assert_int_equal(sources[0].attr.config, 0x20c4);
	assert_int_equal(
		sources_of("/sys/devices/cpu/type:4\n/sys/devices/cpu/caps/branches:16\n", sources),
		1);
	assert_int_equal(sources[0].attr.config, 0xc4);

	assert_int_equal(
		sources_of(PMU("cpu_core", 4,
			       "alderlake_hybrid") "/sys/devices/cpu_core/"
						   "cpus:0-15\n" PMU("cpu_atom", 10,
								     "alderlake_hybrid") "/sys/"
											 "devices"
											 "/cpu_"
											 "atom/"
											 "cpus:"
											 "16-"
											 "27\n",
			   sources),
		2);
	assert_int_equal(sources[0].attr.config, 0x20c4);
	assert_int_equal(sources[1].attr.config, 0xc0c4);
	assert_int_equal(sources[1].attr.type, 10);
	assert_int_equal(sources[1].cpus.ids[0], 16);
	cpu_list_free(&sources[0].cpus);
	cpu_list_free(&sources[1].cpus);
}

static int text_of(const char *symbols, struct text_span *span)
{
	auto_fclose FILE *file = fmemopen((void *)symbols, strlen(symbols), "r");

	return identity_read_text(file, span);
}

static void the_kernel_is_located_and_named(void **state)
{
	/* Xen has a note of the same type. */
	static const char notes[] = "\4\0\0\0\2\0\0\0\3\0\0\0Xen\0ab\0\0"
				    "\4\0\0\0\3\0\0\0\3\0\0\0GNU\0\x01\xfe\x20";
	char id[BUILD_ID_BYTES];
	struct text_span span;

	(void)state;
	assert_int_equal(text_of("ffffffff9a200000 T _stext\nffffffff9a200010 t not_etext\n"
				 "ffffffff9b200000 T _etext\n",
				 &span),
			 0);
	assert_memory_equal(&span, &text, sizeof(span));
	assert_int_equal(text_of("0000000000000000 T _stext\n0000000000000000 T _etext\n", &span),
			 -ENOENT);
	assert_int_equal(identity_read_build_id(notes, sizeof(notes), id), 0);
	assert_string_equal(id, "01fe20");
	assert_int_equal(identity_read_build_id(notes, sizeof(notes) - 2, id), -ENOENT);
}

static void samples_are_summed_by_the_functions_of_the_source(void **state)
{
	static char lines[] = "ffffffff81000100 T first\n"
			      "ffffffff81000200 t second.isra.0\n"
			      "ffffffff81000280 D data\n"
			      "ffffffff81000300 t first.cold\n"
			      "ffffffffc0000100 t later\t[driver]\n"
			      "ffffffffc0000000 t earlier\t[driver]\n";
	struct function_samples samples[] = {
		{ "", 0xffffffff81000000, 1 },	{ "", 0xffffffff81000100, 2 },
		{ "", 0xffffffff810001ff, 4 },	{ "", 0xffffffff81000290, 8 },
		{ "", 0xffffffff81000310, 16 }, { "", 0xffffffffc0000110, 32 },
	};
	FILE *symbols = fmemopen(lines, strlen(lines), "r");
	auto_free char *summed = NULL;
	size_t count = kallsyms_sum(symbols, samples, ARRAY_SIZE(samples));

	(void)state;
	fclose(symbols);
	for (size_t i = 0; i < count; i++)
		xappend(&summed, "%s=%u ", samples[i].name, (unsigned int)samples[i].count);
	assert_string_equal(summed, "later [driver]=32 first=22 second=8 [unknown]=1 ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stack_gives_branches_and_the_ranges_between),
		cmocka_unit_test(a_range_that_runs_backwards_or_too_far_is_dropped),
		cmocka_unit_test(records_carry_every_edge_that_fits),
		cmocka_unit_test(a_large_profile_loses_its_rarest_edges),
		cmocka_unit_test(the_format_of_edges_stays),
		cmocka_unit_test(edges_that_make_no_sense_are_refused),
		cmocka_unit_test(a_count_stops_at_the_most_that_a_record_holds),
		cmocka_unit_test(the_ring_is_read_across_its_end),
		cmocka_unit_test(the_sampler_gathers_only_while_its_child_has_it_on),
		cmocka_unit_test(each_pmu_gets_its_event_for_taken_branches),
		cmocka_unit_test(the_kernel_is_located_and_named),
		cmocka_unit_test(samples_are_summed_by_the_functions_of_the_source),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
