#include "lib/clock.h"
#include "probes/counters/counters.h"
#include "probes/cpu/cpu.h"
#include "probes/loads/frame/private.h"
#include "probes/loads/loads.h"

/* A run is cut into so many slices, of which the warm-up takes one or two. */
#define SLICES 11

static const struct {
	const char *name;
	double ns;
} units[] = {
	[LOAD_NS] = { "ns", 1 },
	[LOAD_US] = { "us", 1e3 },
	[LOAD_MB_PER_S] = { "MB/s", 0 },
};

struct outcome {
	double values[LOAD_MAX_FIGURES];
	bool throttled;
};

struct timing {
	struct load_run *run;
	const struct load *load;
	struct counters *counters;
	uint64_t slices;
	uint64_t rounds; /* in a slice */
};

struct stopwatch {
	uint64_t start;
	double *ns;
};

static void watch(void *data, bool on)
{
	struct stopwatch *stopwatch = data;

	if (on)
		stopwatch->start = now_ns();
	else
		*stopwatch->ns += (double)(now_ns() - stopwatch->start);
}

static int time_slice(const struct timing *timing, double *ns)
{
	return case_work(timing->run, timing->rounds, watch, &(struct stopwatch){ .ns = ns });
}

static int warm_up(const struct timing *timing)
{
	double ns = 0;
	int err;

	vectors_mark(timing->run->context);
	err = time_slice(timing, &ns);
	vectors_check_mark(timing->run->context);
	return !err && timing->slices == SLICES ? time_slice(timing, &ns) : err;
}

static int time_run(const struct timing *timing, struct outcome *outcome)
{
	const struct load *load = timing->load;
	double ns = 0;
	int err = 0;

	counters_start(timing->counters);
	for (size_t i = 0; i < timing->slices && !err; i++)
		err = time_slice(timing, &ns);
	outcome->throttled = counters_stop(timing->counters);
	if (err)
		return err;

	/* The whole time, so that a cost counts however seldom it is paid. */
	ns /= (double)(timing->slices * timing->rounds * timing->run->operations);
	if (ns == 0)
		return probe_fail(timing->run->context,
				  "the kernel's clock is too coarse to time it; raise \"work\"");
	if (load->read_figures)
		load->read_figures(outcome->values);
	else if (load->unit == LOAD_MB_PER_S)
		outcome->values[0] = (double)timing->run->part->bytes / ns * 1e3;
	else
		outcome->values[0] = ns / units[load->unit].ns;
	return 0;
}

static int count_events(const struct timing *timing)
{
	double ns = 0;
	int err = 0;

	counters_switch_events(timing->counters, true);
	for (size_t i = 0; i < timing->slices && !err; i++)
		err = time_slice(timing, &ns);
	counters_switch_events(timing->counters, false);
	return err;
}

static uint64_t operations_in_run(const struct timing *timing)
{
	return timing->slices * timing->rounds * timing->run->operations;
}

static void emit_metric(const struct timing *timing, const char *suffix, double value,
			bool throttled)
{
	const struct load_run *run = timing->run;
	const struct load *load = timing->load;
	char name[CASE_NAME_BYTES], cpus[64];
	struct record record;

	probe_metric_start(&record, case_name(run, suffix, name), units[load->unit].name,
			   load->unit == LOAD_MB_PER_S ? BETTER_HIGHER : BETTER_LOWER, value);
	record_add_double(&record, "work", run->options->work);
	record_add_u64(&record, "operations", operations_in_run(timing));
	record_add_u64(&record, "jobs", run->jobs);
	record_add(&record, "pin", cpu_list_format(run->cpus, cpus, sizeof(cpus)));
	if (load->control)
		record_add(&record, "role", "control");
	if (load->curve)
		record_add_u64(&record, "bytes", run->part->bytes);
	if (throttled)
		record_add(&record, "throttled", "1");
	run->context->emit(run->context, &record);
}

static void emit_all(const struct timing *timing, const struct outcome *outcomes)
{
	const struct load_run *run = timing->run;
	const char *const *figures = timing->load->figures;
	char name[CASE_NAME_BYTES];

	for (size_t figure = 0; figure < LOAD_MAX_FIGURES && (!figure || figures[figure]); figure++)
		for (uint32_t i = 0; i < run->context->runs; i++)
			emit_metric(timing, figures[figure] ? figures[figure] : run->part->name,
				    outcomes[i].values[figure], outcomes[i].throttled);
	counters_emit(timing->counters, case_name(run, run->part->name, name),
		      (double)operations_in_run(timing), "op");
}

int time_case(struct load_run *run)
{
	struct timing timing = { .run = run, .load = run->context->probe->data };
	auto_free struct outcome *outcomes = calloc(run->context->runs + 1, sizeof(*outcomes));
	int err;

	if (!outcomes)
		return load_error(run, "calloc");
	timing.slices = timing.load->slices ? timing.load->slices : SLICES;
	timing.rounds = case_divide(run, &timing.slices);
	/* Before prepare(), so that the processes which that starts are counted. */
	timing.counters = counters_open_as(run->context, run->cpus,
					   run->options->counters && !run->part->uncounted);
	err = timing.load->prepare ? timing.load->prepare(run) : 0;
	if (!err)
		err = warm_up(&timing);
	for (uint32_t i = 0; i < run->context->runs && !err; i++)
		err = time_run(&timing, &outcomes[i]);
	if (!err && counters_have_events(timing.counters))
		err = count_events(&timing);
	if (!err)
		emit_all(&timing, outcomes);
	counters_close(timing.counters);
	return err;
}
