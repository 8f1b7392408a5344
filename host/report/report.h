/* One analysis of the results, and the views of it. */
#pragma once

#include "host/base/base.h"
#include "host/results/results.h"
#include "host/stats/stats.h"
#include "lib/strlist.h"

#include <math.h>

/*
 * model/outcome.c
 *
 * What a sweep's records say besides measurements: its machine, its steps, what went wrong.
 */

struct step_outcome {
	char *name;
	char *result; /* NULL if the step never ended */
	char *reason;
	double seconds;
	size_t first, end; /* the slot's records that it spans */
	bool measured;	   /* it gave a load's result */
};

struct slot_outcome {
	const struct slot *slot;
	const char *variant;
	const char *begin, *cpu, *idle, *taint; /* those records, or NULL */
	char *excluded;				/* why it stays out of comparisons, or NULL */
	struct step_outcome *steps;
	size_t step_count;
	const char **details; /* the few records that are none of the above, and no metric */
	size_t detail_count;
};

enum remark_kind {
	REMARK_STEP_FAILED,
	REMARK_FINDING,
	REMARK_LOST_LOAD, /* it skipped one that the baseline ran */
	REMARK_EXCLUDED,
	REMARK_TAINT,
	REMARK_KERNEL_LOG,
	REMARK_STEP_SKIPPED,
	REMARK_NOTE,
};

/* Something to say of a variant once, however many of its slots showed it. */
struct remark {
	uint32_t variant;
	enum remark_kind kind;
	bool fails;
	char *subject;	/* the step's name or the finding's id, else NULL */
	char *text;	/* as the first slot had it, with its kind in front */
	char *likeness; /* the text without its numbers */
	uint32_t slots;
	size_t last_slot;
};

struct outcome {
	const struct results *results;
	char *label; /* its name, with its id if another sweep has that name too */
	struct slot_outcome *slots;
	struct remark *remarks;
	size_t remark_count;
	/* Of most slots; NULL if not known. "machine" is the fingerprint of the CPU. */
	char *machine, *cpu_model, *hypervisor;
	bool emulated;
	bool counted;		    /* its loads were counted, not timed */
	size_t host;		    /* an index into the report's machines */
	size_t study;		    /* an index into the report's studies */
	const struct outcome *next; /* in that study, or NULL */
	uint32_t *places;	    /* for each of the plan's variants, its index in that study */
};

void outcome_read(const struct results *results, struct outcome *outcome);
void outcome_find_remarks(struct outcome *outcome);
void outcome_find_lost_loads(struct outcome *outcome, uint32_t baseline);
void outcome_free(struct outcome *outcome);

bool step_failed(const struct step_outcome *step);
bool step_skipped(const struct step_outcome *step);
bool step_is_load(const struct step_outcome *step);
bool outcome_failed(const struct outcome *outcome);
size_t outcome_count(const struct outcome *outcome, enum slot_status status);
/* "under KVM" and the like, in new memory; NULL on real hardware, or if nothing tells. */
char *outcome_platform(const struct outcome *outcome);
/* A warning in new memory, or NULL if all slots ran the same microcode. */
char *outcome_microcode_warning(const struct outcome *outcome);

/* Times, addresses and counts change from boot to boot, so numbers don't tell remarks apart. */
void drop_numbers(char *text);
/* A field in new memory. NULL if it or the record is absent. */
char *field_of(const char *record, const char *key);

/*
 * model/study.c
 *
 * A study is a set of measurements that may be compared with each other: those of one machine's
 * sweeps that share a baseline, or those of a CSV.
 */

/* The values of a metric record's "role". */
enum role {
	ROLE_SPEED,
	ROLE_BOOT,
	ROLE_CONTROL,
	ROLE_IDLE,
	ROLE_COUNTER,
	ROLE_OTHER, /* of a later version */
};

struct study_variant {
	char *name;
	uint32_t from;			   /* an index into variants, or NOWHERE */
	char *id;			   /* the candidate's; NULL in the results of release 0.1 */
	char *kernel_id, *cmdline;	   /* NULL if not known */
	double kernel_bytes, module_bytes; /* NAN if not known */
	struct strlist config;		   /* CONFIG_X=value, where a sweep's variants differ */
	bool has_config;
	uint32_t sweep;		 /* the first that holds it */
	struct strlist settings; /* KEY=VALUE: tunes and the like */
	struct strlist needless; /* those of them that set what was already set */
	char *build;		 /* that record, if bootvet built it */
	struct strlist cautions; /* what to beware of in it */
	char *factors;		 /* "a -b c" for a mix of a design, else NULL */
};

struct study_boot {
	uint32_t variant;
	uint32_t sweep;	 /* counts the study's own sweeps */
	uint32_t slot;	 /* its place in time within the sweep, from 1 */
	uint32_t layout; /* 0 for the linker's own order, and else below MOST_LAYOUTS */
};

struct run {
	double value;
	const char *terms;    /* what must be equal to compare two runs; from study_intern() */
	const char *left_out; /* why it is not compared, from study_intern(); or NULL */
	uint32_t boot;
	bool throttled;
};

struct metric {
	char *name;
	char *unit; /* NULL if not known */
	bool higher_is_better;
	bool counted; /* a load's instructions, which QEMU counted */
	enum role role;
	double bytes; /* for a point of the memory latency curve, else 0 */
	struct run *runs;
	size_t run_count;
};

struct study {
	char *title;	       /* tells it from the report's other studies */
	struct strlist sweeps; /* their names */
	bool emulated;
	bool counted; /* its loads were counted, not timed */
	bool from_csv;
	bool in_order;	    /* the boots' slots tell when they ran */
	uint32_t baseline;  /* an index into variants */
	double margin;	    /* percent */
	double drift_limit; /* percent */
	size_t machines;    /* in the whole report; 0 for a CSV */

	uint32_t extra_looks; /* how often its verdicts may be taken again, as rounds are added */

	struct study_variant *variants;
	uint32_t variant_count;
	struct study_variant *baselines; /* as each sweep describes it; NULL for a CSV */
	struct study_boot *boots;	 /* in order within each sweep */
	uint32_t boot_count;
	struct metric *metrics;
	uint32_t metric_count;
	struct strlist notes;	 /* what the reader should know about the measurements */
	struct strlist warnings; /* about the source */

	struct strlist interned;
	struct index variant_index, metric_index, interned_index;
};

#define DEFAULT_MARGIN 1.0
#define DEFAULT_DRIFT_LIMIT 2.0
#define MAX_PERCENT 1000.0

/* These find one by its name, or add it. */
uint32_t study_variant(struct study *study, const char *name);
struct metric *study_metric(struct study *study, const char *name, bool *is_new);

uint32_t study_add_boot(struct study *study, struct study_boot boot);
void metric_add_run(struct metric *metric, struct run run);
/* A copy that the study owns. Equal texts give the same pointer, and NULL gives NULL. */
const char *study_intern(struct study *study, const char *text);
void study_variant_free(struct study_variant *variant);
void study_release(struct study *study);

#define ENERGY_SUFFIX ".energy"
/* Whether it is the energy of a load, whose name it has before ENERGY_SUFFIX. */
bool metric_is_energy(const struct metric *metric);
const char *role_name(enum role role);
/* NULL is a load's speed. */
enum role role_from_name(const char *name);
/* Whether "faster" and "slower" suit it, rather than "better" and "worse". */
bool metric_is_timed(const struct metric *metric);
/* Whether it stands for the kernel's speed: in the answer, and for the regression gate. */
bool metric_is_headline(const struct metric *metric);

/*
 * What the statistics make of a study (docs/statistics.md). A figure that has no value is NAN.
 */

/* The chance of any false verdict in a study, and of a metric's intervals missing the truth. */
#define ALPHA 0.05
/* The level of the checks for drift, unequal variances and outliers. */
#define CHECK_ALPHA 0.01
/* Up to this change, in percent, two builds may differ by the luck of code layout. */
#define LAYOUT_PERCENT 2.0
/* Counts that agree within so many percent are said to repeat. */
#define COUNT_FLOOR 0.05

/* Where rounds are added until there is a verdict, they share that chance. */
static inline double study_alpha(const struct study *study)
{
	return ALPHA / (study->extra_looks + 1);
}

/* One boot's mean. */
struct sample {
	double value;  /* in a later sweep, scaled by the baseline to the first sweep's level */
	double steady; /* its logarithm if the analysis takes those, less the machine's level */
	uint32_t boot;
	uint32_t runs;
	bool outlier;
};

/* How a difference was measured. */
enum method {
	METHOD_MEANS,
	METHOD_TRIMMED, /* without each variant's highest and lowest fifth */
	METHOD_ROUNDS,	/* boot against boot */
	METHOD_POOLED, /* with few boots: no variant is taken for quieter than all are on average */
	METHOD_COUNTS,
	METHOD_LAYOUTS, /* the mean of each layout is a sample */
};

/* Of some steady values. */
struct centre {
	double value, squares, count, df;
};

/* One variant's samples in one sweep. */
struct cell {
	struct sample *samples;
	uint32_t count;
	double mean, median;
	double squares; /* about the mean */
	double weight;	/* its share in the variant's estimate */
	struct centre centres[METHOD_TRIMMED + 1];
};

/* In percent. */
struct estimate {
	double change, low, high;
};

enum verdict {
	VERDICT_INCONCLUSIVE,
	VERDICT_FASTER, /* or better, for a metric that is no speed */
	VERDICT_SLOWER,
	VERDICT_SAME,
};

enum withheld {
	WITHHELD_NOT,
	WITHHELD_ONE_BOOT,
	WITHHELD_DRIFT,
	WITHHELD_EMULATED,
	WITHHELD_SWEEPS, /* they contradict each other */
};

/* Variant b against variant a. */
struct pair {
	uint32_t a, b;
	double q, p; /* Tukey's, which decide nothing */
	struct estimate estimate;
	double mean_change; /* in percent, between the plain means */
	enum method method;
	enum verdict verdict;
	enum withheld withheld;
	bool sure; /* of its sign, even at a level that all machines share */
	bool sweeps_differ;
	bool layout;
};

/* A variant against the baseline. */
struct versus {
	struct pair pair;
	struct estimate anchored;
	struct estimate robust;
	double robust_p;
	enum verdict robust_verdict;
	double detectable; /* percent */
	double more_boots; /* of each, that would settle an inconclusive pair */
};

/* The mean of the middle 60% of some samples, and its variance. */
struct trimmed {
	double mean, variance, df;
};

/* One variant's samples in all sweeps. */
struct group {
	struct sample *samples;
	uint32_t count;
	double mean, deviation;
	double min, lower_quartile, median, upper_quartile, max;
	struct trimmed trimmed;
	double factor; /* of the best: 1 or more */
	bool has_outlier;
	bool compared; /* versus is filled in */
	struct versus versus;
};

struct left_out {
	uint32_t variant;
	const char *reason;
	uint32_t boots, runs, last_boot;
	double mean;
};

/* How the baseline moved, in percent of its mean; of the sweep where that was most. */
struct drift {
	struct estimate trend; /* from the first slot to the last */
	struct estimate bow;   /* the middle of the sweep against its ends */
	bool past_limit;
	double per_round;    /* if so, how far it moved between two anchors on average */
	double variance, df; /* of the samples about the trend */
};

struct analysis {
	const struct study *study;
	const struct metric *metric;
	struct sample *samples; /* by variant, then sweep, then slot */
	size_t sample_count;
	struct cell *cells;   /* by variant, then sweep */
	struct group *groups; /* by variant */
	uint32_t measured;    /* how many variants have samples */
	struct left_out *left_out;
	size_t left_out_count;
	size_t throttled_runs;
	bool logarithms, never_negative; /* all samples are above 0; none is below */
	struct centre pooled;		 /* the squares and df of all cells' steady values */
	double resolution;		 /* the smallest step that its values show */

	double variance, df; /* of the samples within cells */
	double f, p, df_between;
	struct range *range;
	double alpha;			    /* for verdicts: corrected for the number of metrics */
	double interval_t;		    /* Tukey's critical value, in standard errors */
	double run_variance;		    /* within a boot */
	double within_noise, between_noise; /* standard deviations, in percent */
	struct drift drift;
	bool unequal_variances;
	uint32_t outliers;
};

struct comparison {
	struct study study;
	struct analysis *analyses; /* one for each metric */
	struct metric overall_metric;
	struct analysis *overall;  /* NULL unless there are several loads to sum up */
	struct strlist overall_of; /* their names */
	uint32_t tested;	   /* how many metrics the verdicts on speed are corrected for */
	struct combination *combinations;
	size_t combination_count;
};

/* Takes the source. The comparison must not move afterwards, nor outlive the cache. */
void comparison_make(struct comparison *comparison, const struct study *source,
		     struct range_cache *ranges);
void comparison_free(struct comparison *comparison);
/* The overall figure, else the only load's metric, else NULL. */
const struct analysis *comparison_summary(const struct comparison *comparison);

/* Both variants must have samples. */
struct pair pair_compare(const struct analysis *analysis, uint32_t a, uint32_t b);
/* Whether anything speaks against the assumptions of Tukey's test. */
bool analysis_doubtful(const struct analysis *analysis);
/* Whether they are timings of QEMU, which get no verdict. */
bool analysis_is_emulated(const struct analysis *analysis);
/* How far apart one variant's boots lie at most, in percent. */
double analysis_spread(const struct analysis *analysis);
/* A change in percent, with the sign that makes a gain positive. */
double gain_of(const struct analysis *analysis, double change);
const char *verdict_name(enum verdict verdict);
const char *method_name(enum method method);
/* NULL for WITHHELD_NOT. */
const char *withheld_name(enum withheld withheld);

static inline struct cell *cell_at(const struct analysis *analysis, uint32_t variant, size_t sweep)
{
	return &analysis->cells[variant * analysis->study->sweeps.count + sweep];
}

/*
 * factors/fit.c
 *
 * What each factor does, by least squares over the boots of a design. A mix has a bit for each.
 */

struct observation {
	uint64_t mix;
	uint32_t round, slot;
	double value;
};

/* In the unit of the observations. Both are NAN where the boots can't tell. */
struct effect {
	double value, error;
};

struct interaction {
	uint64_t pair;
	struct effect effect;	    /* of both together, less that of each alone */
	ARRAY_OF(uint64_t) aliases; /* other pairs that it can't be told from */
};

struct factor_fit {
	double deviation, df; /* of one boot; NAN and 0 if too few are left to tell */
	ARRAY_OF(struct interaction) interactions; /* those that stand out */
	struct basis *basis;
};

/* A deviation under least_noise is taken to be that. */
void fit_make(struct factor_fit *fit, const struct observation *observations, size_t count,
	      double least_noise);
/* Of adding the factor, on average over the others. */
struct effect fit_factor(const struct factor_fit *fit, uint32_t factor);
struct effect fit_between(const struct factor_fit *fit, uint64_t from, uint64_t to);
void fit_free(struct factor_fit *fit);

/* From an effect on 100 times the logarithm, with an interval that misses with that chance. */
struct estimate effect_in_percent(struct effect effect, double df, double alpha);
/* For 100 times the logarithm of a metric: counts are never quite the same under another name. */
double least_noise_of(const struct analysis *analysis);

/*
 * factors/blame.c
 *
 * Traces the mixes that fail to a factor, or to a pair.
 */

struct mix_fate {
	uint64_t mix;
	const char *failure; /* NULL for one that ran */
};

struct blame {
	uint64_t factors; /* one, two, or else a whole mix that nothing smaller explains */
	bool traced;
	const char *failure; /* one of the fates' */
};

/* Gives them in new memory. A mix that ran once counts as sound. */
size_t blame_factors(const struct mix_fate *fates, size_t count, struct blame **blames);

/*
 * factors/design.c
 *
 * The factors of a study.
 */

struct study_design {
	struct strlist names; /* empty if it has none */
	uint64_t *mixes;      /* by variant, for those that have "factors" */
};

struct factor_result {
	char *name; /* "a", or "a+b" for an interaction */
	struct estimate estimate;
	enum verdict verdict;
	struct strlist aliases;
};

struct factor_results {
	ARRAY_OF(struct factor_result) factors, interactions;
};

void study_design_read(const struct study *study, struct study_design *design);
void study_design_free(struct study_design *design);
void mix_names(const struct strlist *names, uint64_t mix, struct strlist *chosen);
/* Why the slot tells nothing of its variant's speed, through that variant's fault; or NULL. */
const char *slot_failure(const struct slot_outcome *slot);
/* For the study that starts with that outcome. */
size_t design_blame(const struct study_design *design, const struct study *study,
		    const struct outcome *first, struct blame **blames);
/* "-2.31% (-3.02 to -1.60)", in new memory; empty for NAN. */
char *say_estimate(const struct estimate *estimate);
/* A sentence, in new memory. */
char *say_blame(const struct strlist *names, const struct blame *blame);
json_t *json_of_blame(const struct strlist *names, const struct blame *blame);

/* Both lists are empty if the study has no factors. */
void factors_analyse(const struct analysis *analysis, struct factor_results *results);
void factor_results_free(struct factor_results *results);

/*
 * model/fleet.c
 *
 * The machines of a report, and what each variant did on each.
 */

enum isa_verdict {
	ISA_UNKNOWN,
	ISA_RUNS,
	ISA_INCOMPATIBLE,
};

/* From nothing known to the worst. */
enum sleep_verdict {
	SLEEP_NONE,
	SLEEP_UNKNOWN,
	SLEEP_PASS,
	SLEEP_WARN,
	SLEEP_FAIL,
};

/* One variant on one machine. */
struct fleet_cell {
	const struct slot *worst; /* the first slot with the worst status; NULL if it has none */
	uint32_t slots, ok, as_worst;
	enum isa_verdict isa;
	char *missing; /* the features that the kernel needs and the CPU lacks, or NULL */
	enum sleep_verdict idle;
	char *deepest_hint; /* of the slot that gave that verdict, or NULL */
};

struct fleet_machine {
	char *name; /* where its records give none: its first source's, or NULL if it is alone */
	const char *cpu_model;
	bool home, emulated;
	size_t *studies; /* indexes into the report's comparisons */
	size_t study_count;
	struct fleet_cell *cells; /* by the fleet's variants */
};

struct fleet {
	struct fleet_machine *machines; /* by name */
	size_t count;
	struct strlist variants; /* their names: those alike on two machines are one variant */
	struct index variant_index;
};

/* Gives each outcome its "host". Without signs of two machines, all are of one. */
void fleet_find_machines(struct fleet *fleet, struct outcome *outcomes, size_t count);
/* After the outcomes have gone into the comparisons. Says so, if the matrix would be too large. */
int fleet_fill(struct fleet *fleet, const struct outcome *outcomes, size_t count,
	       const struct comparison *comparisons);
void fleet_free(struct fleet *fleet);

const char *isa_verdict_name(enum isa_verdict verdict);
/* NULL for SLEEP_NONE. */
const char *sleep_verdict_name(enum sleep_verdict verdict);

/*
 * analysis/across.c
 *
 * Speed across machines, where the machine is the sample (docs/statistics.md).
 */

/* A variant against the baseline. */
struct across_pair {
	uint32_t machines;	 /* that give a change */
	uint32_t faster, slower; /* of those, by their own verdicts */
	uint32_t drifting;	 /* of those, past the limit */
	struct estimate estimate;
	double least, most; /* the machines' changes, in percent */
	double p;
	enum verdict verdict;
	enum withheld withheld;
	bool layout;

	double mean, squares; /* of the logarithms of the machines' ratios */
	bool other_build;
	const struct fleet_machine *last; /* that was counted */
};

struct across_metric {
	const struct metric *metric; /* as the first machine has it */
	struct across_pair *pairs;   /* by the fleet's variants */
};

struct across {
	const char *baseline;
	double margin;
	bool emulated;
	struct across_metric
		*metrics; /* the overall figure first, then the loads and the boot time */
	size_t metric_count;
	uint32_t tested; /* how many pairs the verdicts are corrected for */
	struct strlist notes;
};

/* Start with all zero. The fleet and the comparisons must outlive it. */
void across_make(struct across *across, const struct fleet *fleet,
		 const struct comparison *comparisons);
/* Whether that study's changes go into it. */
bool across_takes(const struct across *across, const struct study *study);
void across_free(struct across *across);

/*
 * csv/import.c
 *
 * Measurements from people's own scripts (docs/inputs.md).
 */

struct csv_options {
	const char *variant, *value, *boot; /* columns; boot may be NULL */
	struct strlist metrics;		    /* columns that together name the metric */
	const char *baseline;		    /* NULL for the first variant */
	const char *better;		    /* "lower", "higher" or NULL */
	char decimal;			    /* '.', ',' or 0 to find out */
};

/* Says what is wrong, with the file and the line. The study needs freeing either way. */
int csv_import(const struct strlist *paths, const struct csv_options *options, struct study *study);

/*
 * tools/import.c
 *
 * What benchmark tools write, with a file or a folder for each variant (docs/inputs.md).
 */

/* Whether a file or a folder holds such output, and no sweep. */
bool tools_recognise(const char *source);
/* The baseline may be NULL. Says what is wrong. The study needs freeing either way. */
int tools_import(const struct strlist *sources, const char *baseline, struct study *study);

/*
 * model/report.c
 *
 * All that a report says, whatever its format.
 */

struct report_options {
	const char *baseline; /* NULL leaves it to the sweep */
	double margin;	      /* these three in percent, NAN if not given */
	double drift_limit;
	double gate;
	bool all; /* shorten no list */
};

#define REPORT_DEFAULTS ((struct report_options){ .margin = NAN, .drift_limit = NAN, .gate = NAN })

struct report {
	struct report_options options;
	struct outcome *outcomes; /* one for each sweep */
	size_t outcome_count;
	struct comparison *comparisons; /* one for each study */
	size_t comparison_count;
	const struct outcome **firsts; /* of each study; NULL for a CSV */
	struct fleet fleet;	       /* empty for a CSV */
	struct across across;	       /* empty unless there are several machines */
	struct strlist warnings;
	struct strlist unanswered; /* why it can't tell that all is well, a sentence each */
	struct range_cache ranges;
	const char *flames; /* HTML from host/explain for the end of that page, or NULL */
};

/* Start with a report that is zero but for its options. The list must outlive the report. */
int report_add_sweeps(struct report *report, const struct results_list *list);
/* Takes the study. */
void report_add_study(struct report *report, struct study *study);
void report_free(struct report *report);

static inline bool has_many_machines(const struct report *report)
{
	return report->fleet.count > 1;
}

/* The machine of that comparison; NULL for a CSV. */
const struct fleet_machine *machine_of(const struct report *report, size_t comparison);

/* The overall figure if there is one, then each metric; NULL after the last. */
const struct analysis *analysis_at(const struct comparison *comparison, size_t index);
/* Whether it is faster or slower even at a level that is shared among all the machines. */
bool stands_out(const struct analysis *analysis, uint32_t variant);
/* Whether the variant trips --fail-on-regression in this metric. */
bool is_regression(const struct report *report, const struct analysis *analysis, uint32_t variant);
/* Whether it does not, and yet the data can't rule out such a loss. */
bool may_hide_regression(const struct report *report, const struct analysis *analysis,
			 uint32_t variant);
bool is_regression_across(const struct report *report, const struct across_pair *pair);
size_t count_regressions(const struct report *report);
enum exit_status report_status(const struct report *report);

/*
 * The formats of a report.
 */

struct view {
	const char *name; /* after --format */
	void (*write)(FILE *out, const struct report *report);
	bool explains; /* it shows where the variants differ, which takes time to find */
};

REGISTRY_DECLARE(bootvet_views, struct view);
#define VIEW_REGISTER(object) REGISTRY_ADD(bootvet_views, struct view, object)

/* In any letter case. Says what the choices are if there is no such view. */
const struct view *view_find(const char *name);
/* "csv, html or json", in new memory. */
char *view_names(void);

/*
 * report.c
 *
 * What "bootvet run" needs of the report (docs/report.md).
 */

/* Prints the report of these sweeps on stdout, as text or JSON, and gives its exit status. */
enum exit_status report_print(const struct results_list *list, bool json);

/* For other folders that write pages. */

/* Writes any text so that it stays text in HTML and XML, in elements and in attributes. */
void write_markup(FILE *out, const char *text);
/* The same for Markdown, inside a line. */
void write_markdown_text(FILE *out, const char *text);
/* Adds a line for each way in which one variant of a sweep differs from another. */
void variant_differences(const struct results *results, uint32_t from, uint32_t to,
			 struct strlist *lines);

/* For the flame graphs of host/explain, in a page of their own and in the report's. */
#define FLAMES_STYLE \
	"summary{cursor:pointer}.flames{margin:.5em 0;display:flow-root}.flames div{float:left}" \
	".flames p{margin:0;box-shadow:inset -1px -1px #fff;font:11px/17px monospace;color:#111;" \
	"text-indent:2px;overflow:hidden;white-space:nowrap}.flames p:hover{outline:1px solid}"
