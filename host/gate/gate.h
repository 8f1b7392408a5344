/* All that a packager's pipeline asks of a new kernel, against the old one (docs/pipelines.md). */
#pragma once

#include "host/base/base.h"

#define GATE_DEFAULT_PERCENT 1

struct gate_request {
	const char *old, *new; /* kernels */
	const char *cpu;
	const char *folder;
	double percent; /* the most that a load may cost more */
};

enum gate_verdict {
	GATE_PASS,
	GATE_UNKNOWN,
	GATE_FAIL,
};

enum gate_check {
	GATE_LEVEL,
	GATE_MODULES,
	GATE_BOOT,
	GATE_LOADS,
	GATE_COST,
	GATE_CHECKS
};

struct gate {
	const struct gate_request *request;
	struct gate_answer {
		enum gate_verdict verdict;
		char *message; /* NULL until the check is made */
	} checks[GATE_CHECKS];
	struct gate_load {
		char *name;
		double old, new; /* instructions for one operation; new is NAN if it did not run */
	} * loads;
	size_t load_count;
};

/*
 * Makes the checks, and writes junit.xml and summary.md, whatever happens. After an error, the
 * checks that were not made are unknown.
 */
int gate_run(const struct gate_request *request, struct gate *gate);
enum gate_verdict gate_verdict(const struct gate *gate);
void gate_print_text(const struct gate *gate);
void gate_print_json(const struct gate *gate);
void gate_free(struct gate *gate);
