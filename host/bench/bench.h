/* The built-in loads on the running system. */
#pragma once

#include "lib/strlist.h"

/*
 * catalogue.c
 *
 * The built-in loads and their named sets, as the command line sees them.
 */

/* Spells out the sets, keeping each load once. Says what is wrong with an unknown name. */
int catalogue_choose(const struct strlist *names, struct strlist *loads);
void catalogue_print(const struct strlist *loads, bool json);

/*
 * outcome.c
 *
 * What the loads of one "bootvet bench" emitted. All zero is empty.
 */

struct bench_metric {
	const char *load;
	char *name;
	char *record; /* the first; the others differ only in value and throttling */
	double *values;
	size_t count;
	bool throttled; /* in any run */
};

/* A load, or a case of one, that gave no metric. */
struct bench_gap {
	const char *load;
	char *reason;
	bool failed; /* else skipped */
};

struct bench_outcome {
	struct bench_metric *metrics;
	size_t metric_count;
	struct bench_gap *gaps;
	size_t gap_count;
};

/* load must outlive the outcome. */
void bench_add_record(struct bench_outcome *outcome, const char *load, const char *record);
void bench_add_gap(struct bench_outcome *outcome, const char *load, const char *reason,
		   bool failed);
bool bench_failed(const struct bench_outcome *outcome, const char *load); /* NULL: any */
void bench_free(struct bench_outcome *outcome);

/*
 * child.c
 *
 * Running one load in the image's own program, so that bench measures the bytes that a sweep does.
 */

/*
 * options is the record that probes/loads/frame/alone.c reads. After a signal that stop_catch()
 * put off, this returns as soon as the load has tidied up. Says what went wrong.
 */
int bench_run_load(const char *probes, const char *load, const char *options,
		   struct bench_outcome *outcome);

/* print.c */

void bench_print_heading(void);
/* The table's rows for one load, so that they can be shown as it ends. */
void bench_print_load(const struct bench_outcome *outcome, const char *load);
void bench_print_json(const struct bench_outcome *outcome);
