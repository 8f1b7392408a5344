/* What this folder gives to the rest of host/report. */
#pragma once

#include "host/report/report.h"

/*
 * changes.c
 *
 * How one variant differs from another.
 */

struct changes {
	bool other_build;
	/* Items that only the variant has, and with '-' in front those that it lacks. */
	struct strlist cmdline, settings, config;
};

struct changes changes_between(const struct study *study, uint32_t from, uint32_t to);
void changes_free(struct changes *changes);

/*
 * gather.c
 *
 * Turns sweeps into studies.
 */

/* Starts a study with that variant of the sweep as its baseline. */
void study_start(struct study *study, const struct outcome *outcome, uint32_t baseline);
/*
 * Why a sweep can't be pooled with the study that began with the sweep "first", in new memory; or
 * NULL if it can.
 */
char *study_refusal(const struct study *study, const struct outcome *first,
		    const struct outcome *outcome);
void study_add_sweep(struct study *study, struct outcome *outcome);

/* Reads what a variant is made of from the plan; free it with study_variant_free(). */
void describe_variant(const struct results *results, uint32_t index, struct study_variant *variant);
/* Whether they are one binary, booted and tuned alike. */
bool same_variant(const struct study_variant *a, const struct study_variant *b);

/* Adds a caution if the variant turns off the kernel's defences against flaws of the CPU. */
void add_exposure(const struct results *results, uint32_t index, struct study_variant *variant);
/* Fills in the report's "unanswered", once all else is there. */
void find_unanswered(struct report *report);
/* Whether the record is a metric that holds counted instructions. */
bool is_count(const char *record);

/*
 * kernel-log.c
 *
 * A slot's kernel warnings, with each dump as one.
 */

/*
 * Adds a text for each "klog" record, but only one for all the lines of a WARN() or an oops: its
 * head, its message and how many lines it had.
 */
void fold_kernel_log(const struct slot_outcome *slot, struct strlist *texts);
