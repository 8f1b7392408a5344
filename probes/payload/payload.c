/* A payload's step: its set-up, its runs, and the metrics of each. */
#include "probes/payload/payload.h"
#include "lib/number.h"
#include "probes/counters/counters.h"
#include "probes/loads/loads.h"
#include "probes/payload/private.h"
#include "probes/profile/profile.h"
#include "probes/tunes/tunes.h"

#include <errno.h>
#include <sys/wait.h>

/* As in Automake's and Meson's tests. */
#define SKIP_STATUS 77
#define NAME_BYTES 160

struct job {
	struct probe_context *context;
	struct payload_place place;
	struct cpu_list cpus;
	uint32_t jobs;
	/* Apart, since a server that the set-up starts writes on. */
	FILE *output, *side_output;
	struct payload_figure figures[PAYLOAD_MAX_FIGURES];
	size_t figure_count;
	struct function_sampler *sampler; /* during the sampled run */
	struct counters *events;	  /* during the run in which the PMU counts */
};

static void job_free(struct job *job)
{
	payload_shell_finish();
	payload_place_leave(&job->place);
	for (size_t i = 0; i < job->figure_count; i++)
		regfree(&job->figures[i].pattern);
	close_file(&job->output);
	close_file(&job->side_output);
	cpu_list_free(&job->cpus);
}

static int read_figures(struct job *job)
{
	const struct plan *plan = job->context->plan;

	for (size_t i = 0; i < plan->setting_count && job->figure_count < PAYLOAD_MAX_FIGURES;
	     i++) {
		struct payload_figure *figure = &job->figures[job->figure_count];
		const char *problem;

		figure->name =
			payload_key_after(job->context, &plan->settings[i], PAYLOAD_FIGURE_PREFIX);
		if (!figure->name)
			continue;
		problem = payload_figure_parse(plan->settings[i].value, figure);
		if (problem)
			return probe_fail(job->context, "metric.%s: %s", figure->name, problem);
		job->figure_count++;
	}
	return 0;
}

static int take_cpus(struct job *job)
{
	struct load_options options = load_options_of_sweep(job->context);
	int err = pin_take(options.pin, &job->cpus);

	if (err == -ENODEV && options.pin)
		return probe_skip(job->context, "no CPUs to pin to for \"%s\"", options.pin);
	if (err)
		return probe_fail(job->context, "can't choose its CPUs: %s", strerror(-err));
	job->jobs = (uint32_t)payload_key_number(job->context, "jobs", options.jobs);
	if (!job->jobs)
		job->jobs = load_default_jobs(machine_live(), job->cpus.count, LOAD_MAX_JOBS);
	return 0;
}

/* setup, before or after: not timed. */
static int run_aside(struct job *job, const char *key)
{
	const char *line = payload_key(job->context, key, "");
	struct payload_outcome outcome = { 0 };
	int err = *line ? payload_shell_run(line, job->side_output, NULL, &outcome) : 0;
	char text[256];

	if (err)
		return probe_fail(job->context, "can't start \"%s\": %s", key, strerror(-err));
	if (streq(key, "setup") && WIFEXITED(outcome.status) &&
	    WEXITSTATUS(outcome.status) == SKIP_STATUS)
		return probe_skip(job->context, "%s",
				  *payload_output_tail(job->side_output, text, sizeof(text))
					  ? text
					  : "its set-up asked for that");
	snprintf(text, sizeof(text), "\"%s\"", key);
	return payload_shell_judge(job->context, text, outcome.status, job->side_output);
}

static int run_once(struct job *job, bool recorded, struct counters *counters,
		    struct payload_outcome *outcome)
{
	int err = run_aside(job, "before");

	if (err)
		return err;
	if (job->place.on_disk)
		sync();
	function_sampler_switch(job->sampler, true);
	counters_switch_events(job->events, true);
	err = payload_shell_run(payload_key(job->context, "command", ""), job->output, counters,
				outcome);
	counters_switch_events(job->events, false);
	function_sampler_switch(job->sampler, false);
	if (err)
		return probe_fail(job->context, "can't start the command: %s", strerror(-err));
	err = payload_shell_judge(job->context, "the command", outcome->status, job->output);
	if (!err && recorded && count_is_wanted(job->context))
		count_finish(job->context, job->context->step, 1, job->jobs);
	return err ? err : run_aside(job, "after");
}

static int read_values(struct job *job, double *values)
{
	char tail[400];

	payload_figures_find(job->figures, job->figure_count, job->output);
	for (size_t i = 0; i < job->figure_count; i++) {
		const struct payload_figure *figure = &job->figures[i];

		if (!figure->matched)
			return probe_fail(job->context,
					  "metric.%s matches no line of the output, which ends: %s",
					  figure->name,
					  payload_output_tail(job->output, tail, sizeof(tail)));
		if (parse_double(figure->text, &values[i]))
			return probe_fail(job->context,
					  "metric.%s matched \"%s\", which is no number",
					  figure->name, figure->text);
	}
	return 0;
}

static void emit_speed(const struct job *job, struct record *record, bool throttled)
{
	char cpus[64];

	record_add_u64(record, "jobs", job->jobs);
	record_add(record, "pin", cpu_list_format(&job->cpus, cpus, sizeof(cpus)));
	record_add(record, "throttled", throttled ? "1" : NULL);
	job->context->emit(job->context, record);
}

static void emit_seconds(const struct job *job, const char *what, double seconds)
{
	char name[NAME_BYTES];
	struct record record;

	snprintf(name, sizeof(name), "%s.%s-seconds", job->context->step, what);
	probe_metric_start(&record, name, "s", BETTER_LOWER, seconds);
	record_add(&record, "role", "counter");
	job->context->emit(job->context, &record);
}

static int emit_run(struct job *job, const struct payload_outcome *outcome)
{
	double values[PAYLOAD_MAX_FIGURES] = { 0 };
	int err = read_values(job, values);
	char name[NAME_BYTES];
	struct record record;

	if (err)
		return err;
	probe_metric_start(&record, job->context->step, "s", BETTER_LOWER, outcome->wall);
	if (streq(payload_key(job->context, "fixed_time", "off"), "on"))
		emit_seconds(job, "wall", outcome->wall);
	else
		emit_speed(job, &record, outcome->throttled);
	for (size_t i = 0; i < job->figure_count; i++) {
		const struct payload_figure *figure = &job->figures[i];

		snprintf(name, sizeof(name), "%s-%s", job->context->step, figure->name);
		probe_metric_start(&record, name, figure->unit, figure->better, values[i]);
		emit_speed(job, &record, outcome->throttled);
	}
	emit_seconds(job, "user", outcome->user);
	emit_seconds(job, "system", outcome->system);
	return 0;
}

/* Only on request, since a payload's run may be long. */
static int sample(struct job *job, struct payload_outcome *outcome)
{
	int err = 0;

	if (streq(probe_setting(job->context, SAMPLES_KEY, ""), "on"))
		job->sampler = function_sampler_open(job->context, &job->cpus, outcome->wall);
	if (job->sampler)
		err = run_once(job, false, NULL, outcome);
	function_sampler_close(job->sampler, err ? NULL : job->context->step, 1);
	job->sampler = NULL;
	return err;
}

static int measure(struct job *job)
{
	struct probe_context *context = job->context;
	uint64_t runs = payload_key_number(context, "runs", context->runs);
	struct payload_outcome outcome = { 0 };
	struct counters *counters;
	int err = 0;

	/* After the unpacking and the set-up, which warm the CPU too. */
	cooldown_wait(context);
	for (uint64_t left = payload_key_number(context, "warmup", 0); left && !err; left--)
		err = run_once(job, false, NULL, &outcome);
	counters = counters_open(context, &job->cpus);
	for (uint64_t i = 0; i < runs && !err; i++) {
		err = run_once(job, true, counters, &outcome);
		/* Under counting the clock is made up, and so is all that is measured by it. */
		if (!err && !count_is_wanted(context))
			err = emit_run(job, &outcome);
	}
	/* Only on request, as for the samples. */
	if (!err && counters_have_events(counters) &&
	    streq(probe_setting(context, "counters", ""), "on")) {
		job->events = counters;
		err = run_once(job, false, NULL, &outcome);
		job->events = NULL;
	}
	if (!err)
		counters_emit(counters, context->step, 1, "run");
	counters_close(counters);
	return err ? err : sample(job, &outcome);
}

static int payload_run(struct probe_context *context)
{
	CLEANUP(job_free) struct job job = { .context = context };
	const char *lacks = payload_key(context, "lacks", NULL);
	int err;

	if (lacks)
		return probe_skip(context, "the kernel lacks %s", lacks);
	job.output = payload_output_open();
	job.side_output = payload_output_open();
	if (!job.output || !job.side_output)
		return probe_fail(context, "can't make a file: %s", strerror(errno));
	err = read_figures(&job);
	/* Before the unpacking, so that the files lie in the memory of those CPUs' node. */
	if (!err)
		err = take_cpus(&job);
	if (!err)
		err = payload_place_enter(context, &job.place);
	if (!err)
		err = payload_shell_prepare(context, job.jobs);
	if (!err)
		err = run_aside(&job, "setup");
	return err ? err : measure(&job);
}

const struct probe *payload_probe(const struct probe_context *context)
{
	static const struct probe payload = {
		.name = "payload",
		.stage = PROBE_LOAD,
		.run = payload_run,
	};

	return payload_key(context, "command", NULL) ? &payload : NULL;
}
