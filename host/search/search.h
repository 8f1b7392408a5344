/*
 * Questions that take several rounds: more boots, the best mix of factors, and bisection. Each
 * round is a sweep with a fixed plan, and the host chooses the next from the results so far.
 */
#pragma once

#include "host/medium/medium.h"
#include "host/report/report.h"

/*
 * preview.c
 *
 * What a sweep would build and boot.
 */

struct preview {
	const struct sweep *sweep;
	struct strlist *differences; /* from the baseline, by variant */
	bool *built; /* by variant: it is the first to need a build that the cache lacks */
	uint32_t *order;
	size_t slots, builds;
	double build_seconds, boot_seconds;
};

/* Warns of each variant that equals the baseline. Builds and writes nothing. */
int preview_make(struct preview *preview, const struct sweep *sweep);
void preview_print_text(const struct preview *preview);
void preview_print_json(const struct preview *preview);
void preview_free(struct preview *preview);

/*
 * run.c
 *
 * A sweep under QEMU, with as many rounds as "boots" asks for beyond those that its folder holds.
 */

/* *open tells whether "boots = auto" has left a comparison without a verdict. */
int rounds_run_sweep(const struct sweep *sweep, const struct qemu_options *options,
		     struct results_list *results, bool *open);

/*
 * best/search.c
 *
 * The best mix of a sweep's factors.
 */

/* Prints the answer as text or JSON, and gives its exit status. */
enum exit_status search_run(const struct sweep *sweep, const struct qemu_options *options,
			    bool json);

/*
 * bisect/bisect.c
 *
 * The commit or the option that made a kernel fail, or changed a metric.
 */

struct bisect_request {
	const char *good, *bad; /* revisions, or config files */
	const char *test;	/* NULL for "boot" */
	const char *pattern;	/* or NULL */
	bool json;
};

/* Prints the answer, and gives its exit status. */
enum exit_status bisect_run(const struct sweep *sweep, const struct qemu_options *options,
			    const struct bisect_request *request);

/*
 * keep/keep.c
 *
 * A measured variant, written out for daily use.
 */

struct keep_request {
	const char *source, *variant, *folder;
	const char *sweep; /* its file; NULL for the one that the source was run from */
};

/* Adds the paths of the files that it wrote. */
int keep_variant(const struct keep_request *request, struct strlist *files);
