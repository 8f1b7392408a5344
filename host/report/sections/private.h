/* What this folder gives to the rest of host/report. */
#pragma once

#include "host/report/page/private.h"
#include "host/report/report.h"

/*
 * words.c
 *
 * How figures and verdicts are put. Text comes in new memory, and is empty for NAN.
 */

#define PLURAL(count) ((count) == 1 ? "" : "s")

/* Five significant digits, and no exponent unless the value is extreme. */
char *say_value(double value);
char *say_bytes(double bytes);
/* "-2.31%" */
char *say_change(double percent);
/* "2.31%" */
char *say_percent(double percent);
/* A change without its sign: "2.31%", and from a factor of 3 on, "14.4 times". */
char *say_size(double percent);
/* "between 3.02% faster and 1.60% slower" */
char *say_range(const struct metric *metric, const struct estimate *estimate);
/* " (emulated)" and the like, for a heading. */
const char *say_kind(const struct study *study);
/* "-3.02 to -1.60" */
char *say_interval(const struct estimate *estimate);
char *say_p(double p);
/* "fork (us)" */
char *say_metric(const struct metric *metric);
/* "a, b, c and 7 more", with at most so many names; 0 for all. */
char *say_names(const struct strlist *names, size_t limit);

/* "better" and "worse" stand in where the metric is no speed. */
const char *verdict_word(const struct metric *metric, enum verdict verdict);
/* With what qualifies it: "faster (layout?)", "withheld (drift)". */
char *say_verdict(const struct analysis *analysis, const struct versus *versus);
enum tone verdict_tone(enum verdict verdict);
enum tone status_tone(enum slot_status status);
/* Faster or slower. */
bool is_difference(enum verdict verdict);

/* The variants that have samples, best first; as many as analysis->measured. */
uint32_t *rank_variants(const struct analysis *analysis);

/*
 * cells.c
 *
 * How a cell of the matrix is put. Text comes in new memory, and is NULL where there is none.
 */

struct cell_words {
	char *text;
	enum tone tone;
};

/* "ok", "crashed 2/6" */
struct cell_words say_boot_cell(const struct fleet_cell *cell);
/* "runs", "lacks bmi1 bmi2" */
struct cell_words say_isa_cell(const struct fleet_cell *cell);
/* "pass 0x60" */
struct cell_words say_idle_cell(const struct fleet_cell *cell);

/* With what qualifies it: "faster (layout?)". */
char *say_across_verdict(const struct across_pair *pair);

/*
 * The parts of a report for people, in their order. Each shows nothing if it has nothing to say.
 */

struct section_context {
	struct page *page;
	const struct report *report;
	const struct comparison *comparison; /* NULL in the part on all machines */
	size_t index;			     /* the comparison's */
	bool all;			     /* shorten no list */
};

/* Each returns how many items it added to the answer. */
size_t answer_failures(const struct section_context *context);
size_t answer_speed(const struct section_context *context);
size_t answer_factors(const struct section_context *context);
size_t answer_energy(const struct section_context *context);
size_t answer_sleep(const struct section_context *context);
size_t answer_unanswered(const struct section_context *context);
void answer_cautions(const struct section_context *context);

void section_answer(const struct section_context *context);
void section_overview(const struct section_context *context);
void section_slots(const struct section_context *context);
void section_remarks(const struct section_context *context);
void section_overall(const struct section_context *context);
void section_metrics(const struct section_context *context);
void section_noise(const struct section_context *context);
void section_doubts(const struct section_context *context);
void section_factors(const struct section_context *context);
void section_ablation(const struct section_context *context);
void section_variants(const struct section_context *context);
void section_builds(const struct section_context *context);
void section_notes(const struct section_context *context);

/* The part that comes first where there are several machines, and its pieces. */
void sections_fleet(struct page *page, const struct report *report, bool whole_tables);
void section_fleet_answer(const struct section_context *context);
size_t answer_fleet_speed(const struct section_context *context);
void section_matrices(const struct section_context *context);
/* Whether each comparison's own part follows. */
bool shows_each_machine(const struct report *report);

/* The comparison's sweeps, one by one; NULL after the last. */
const struct outcome *next_outcome(const struct section_context *context,
				   const struct outcome *previous);
/* A variant's name, with its sweep's in front where the comparison has several. */
char *say_variant(const struct section_context *context, const struct outcome *outcome,
		  uint32_t variant);
/* Adds the lines to the answer under one label, and says how many it left off. */
size_t answer_lines(const struct section_context *context, enum tone tone, const char *label,
		    const struct strlist *lines);
/* Whether the tables show the metric. Shortened, they have no counters and no curve. */
bool metric_is_shown(const struct section_context *context, const struct analysis *analysis);
/* What the reader should know about a comparison's figures, a sentence or two an item. */
void collect_notes(const struct comparison *comparison, struct strlist *notes);
void collect_fleet_notes(const struct report *report, struct strlist *notes);
/* A "build" record on one line, in new memory; NULL for none. */
char *say_build(const char *record);

/*
 * tally.c
 *
 * Sorts machines into groups that have something in common, so that it is said once.
 */

struct tally_group {
	char *text; /* as its first machine had it */
	enum tone tone;
	const struct fleet_machine *first, *last;
	struct strlist machines;
};

/* All zero is the empty tally. */
struct verdict_tally {
	struct tally_group *groups;
	size_t count;
	struct index keys;
};

/* Takes the text. Add all of one machine before the next. */
void tally_add(struct verdict_tally *tally, const struct fleet_machine *machine, const char *key,
	       enum tone tone, char *text);
/* "m1, m2, m3 and 7 more", or "all 10 machines". */
char *say_machines(const struct section_context *context, const struct tally_group *group);
/* Adds a line for each group to the answer. Its text has a newline where its machines go. */
size_t answer_groups(const struct section_context *context, enum tone tone, const char *label,
		     const struct verdict_tally *tally);
void tally_free(struct verdict_tally *tally);

#define auto_tally CLEANUP(tally_free)
