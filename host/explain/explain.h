/* Where the difference between two variants lies (docs/count.md). */
#pragma once

#include "host/base/base.h"
#include "host/results/results.h"

struct explain_request {
	const char *source;   /* run's folder, or a file in it */
	const char *variant;  /* NULL if the sweep has only one besides the baseline */
	const char *baseline; /* NULL for the sweep's */
	const char *metric;   /* NULL for all */
	bool all;	      /* the text lists every function */
};

/* Arrays of two are by side. */
enum side {
	SIDE_BASELINE,
	SIDE_VARIANT,
	SIDES
};

struct function_cost {
	const char *name;
	double cost[SIDES];   /* for one operation, without those of its callees */
	double margin;	      /* of the difference, at 95%; 0 where it was counted */
	int64_t bytes[SIDES]; /* -1 where that kernel has no such function */
};

struct metric_costs {
	const char *name;
	json_t *costs[SIDES];		 /* that metric of host/counts/counts.h */
	struct function_cost *functions; /* the largest difference first */
	size_t function_count;
};

struct explanation {
	char *unknown; /* why there is nothing to explain, or NULL */
	const char *names[SIDES];
	const char *unit;
	bool sampled;		/* and not counted, so that there are no stacks, sizes or caches */
	struct strlist changes; /* how the variant differs: options, flags, words and tunes */
	struct metric_costs *metrics;
	size_t metric_count;
	bool all;
	json_t *costs[SIDES];
};

/* The results must outlive the explanation. */
int explain(const struct results_list *list, const struct explain_request *request,
	    struct explanation *explanation);
void explanation_free(struct explanation *explanation);

/* A figure of the metric on that side, such as "cache_misses": in all, and for one operation. */
double metric_total(const struct metric_costs *metric, enum side side, const char *figure);
double metric_figure(const struct metric_costs *metric, enum side side, const char *figure);
double function_difference(const struct function_cost *function);
/* "inlined or removed", "new or no longer inlined", or NULL if both kernels have it. */
const char *function_fate(const struct function_cost *function);

void explanation_write_text(FILE *out, const struct explanation *explanation);
void explanation_write_json(FILE *out, const struct explanation *explanation);
/* One page, with a differential flame graph for each metric. */
void explanation_write_html(FILE *out, const struct explanation *explanation);
/*
 * Those of a counted sweep's first variants, as HTML in new memory; or NULL. baseline may be NULL.
 */
char *flames_for_report(const struct results_list *list, const char *baseline);
/* "METRIC;OUTER;INNER BASELINE VARIANT", for 1000 operations. */
void explanation_write_folded(FILE *out, const struct explanation *explanation);
