/* Keeps apart what can't be compared. */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

/* The terms of the baseline's first run that counts, else those of anyone's. */
static const struct run *reference_run(const struct study *study, const struct metric *metric)
{
	const struct run *first = NULL;

	for (size_t i = 0; i < metric->run_count; i++) {
		const struct run *run = &metric->runs[i];

		if (run->left_out)
			continue;
		if (study->boots[run->boot].variant == study->baseline)
			return run;
		if (!first)
			first = run;
	}
	return first;
}

/* Those of the terms that the other side lacks. */
static char *own_terms(const char *terms, const char *other)
{
	auto_strlist struct strlist mine = { 0 }, theirs = { 0 }, own = { 0 };

	xsplit(&mine, terms ? terms : "", " ");
	xsplit(&theirs, other ? other : "", " ");
	for (size_t i = 0; i < mine.count; i++)
		if (!strlist_has(&theirs, mine.items[i]))
			xadd(&own, mine.items[i]);
	return own.count ? xjoin(&own, " ") : xstrdup("no such setting");
}

static void leave_out_other_terms(struct study *study, struct metric *metric,
				  const struct run *reference)
{
	for (size_t i = 0; i < metric->run_count; i++) {
		struct run *run = &metric->runs[i];
		auto_free char *own = NULL, *other = NULL, *reason = NULL;

		if (run->left_out || run->terms == reference->terms)
			continue;
		own = own_terms(run->terms, reference->terms);
		other = own_terms(reference->terms, run->terms);
		reason = xasprintf("measured with %s, and %s with %s", own,
				   study->variants[study->boots[reference->boot].variant].name,
				   other);
		run->left_out = study_intern(study, reason);
	}
}

/* Sweeps are linked by the baseline's level, which takes values of one sign. */
static void leave_out_unlinked_sweeps(struct study *study, struct metric *metric,
				      const struct run *reference)
{
	auto_free double *levels = xcalloc(study->sweeps.count, sizeof(*levels));
	uint32_t first = study->boots[reference->boot].sweep;

	for (size_t i = 0; i < metric->run_count; i++) {
		const struct study_boot *boot = &study->boots[metric->runs[i].boot];

		if (!metric->runs[i].left_out && boot->variant == study->baseline)
			levels[boot->sweep] += metric->runs[i].value;
	}
	for (size_t i = 0; i < metric->run_count; i++) {
		struct run *run = &metric->runs[i];
		uint32_t sweep = study->boots[run->boot].sweep;

		if (!run->left_out && sweep != first && !(levels[sweep] > 0 && levels[first] > 0))
			run->left_out = study_intern(
				study, "the baseline has no value above 0 to link its sweep by");
	}
}

void leave_out_incomparable(struct study *study, struct metric *metric)
{
	const struct run *reference = reference_run(study, metric);

	if (!reference)
		return;
	leave_out_other_terms(study, metric, reference);
	if (study->sweeps.count > 1)
		leave_out_unlinked_sweeps(study, metric, reference);
}
