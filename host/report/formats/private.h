/* What this folder gives to the rest of host/report. */
#pragma once

#include "host/base/base.h"
#include "host/report/report.h"

#include <stdint.h>

/*
 * cases.c
 *
 * The report as test cases, for JUnit and KTAP. One fails exactly when the exit status is 1.
 */

enum case_result {
	CASE_PASS,
	CASE_SKIP,
	CASE_FAIL,
};

struct test_case {
	char *name;
	enum case_result result;
	char *message; /* may be NULL for one that passed */
};

/* One variant's cases. */
struct suite {
	char *name;
	struct test_case *cases;
	size_t count;
	struct strlist log; /* remarks that are no case */
};

struct suites {
	struct suite *items;
	size_t count;
	struct strlist log; /* warnings and notes */
};

struct suites suites_of(const struct report *report);
void suites_free(struct suites *suites);
size_t suite_count(const struct suite *suite, enum case_result result);

/*
 * stream.c
 *
 * JSON that is written as it is made. With 100 variants and 50 metrics a report has a quarter of a
 * million pairs, and a tree of them would take more memory than all else together.
 */

struct stream {
	FILE *out;
	int depth;
	int flat_depth; /* from this depth on, members share a line; 0 for never */
	bool has_member;
};

/* The key is a literal inside an object, else NULL. A bracket is '{' or '['. */
void stream_open(struct stream *stream, const char *key, char bracket);
/* The same, for a value that stays on one line. */
void stream_open_flat(struct stream *stream, const char *key, char bracket);
void stream_close(struct stream *stream, char bracket);

/* NULL, and a number that is not finite, give null. */
void stream_text(struct stream *stream, const char *key, const char *text);
void stream_number(struct stream *stream, const char *key, double value);
void stream_bool(struct stream *stream, const char *key, bool value);
void stream_texts(struct stream *stream, const char *key, const struct strlist *texts);
/* Writes a tree, and releases it. */
void stream_tree(struct stream *stream, const char *key, json_t *tree);

/*
 * json.c
 *
 * The parts of the JSON report.
 */

/* Each writes one object. */
void json_slot(struct stream *stream, const struct report *report, const struct outcome *outcome,
	       const struct slot_outcome *slot);
void json_metric(struct stream *stream, const char *key, const struct report *report, size_t index,
		 const struct analysis *analysis);
/* These write the members "factors" and "interactions", and "factor_failures". */
void json_factors(struct stream *stream, const struct analysis *analysis);
void json_factor_failures(struct stream *stream, const struct report *report);
void json_build(struct stream *stream, const char *record);
/* Writes the members "machines" and "across". */
void json_fleet(struct stream *stream, const struct report *report);
