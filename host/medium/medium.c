#include "host/medium/medium.h"

int medium_prepare(struct medium *medium, const struct sweep *sweep, struct bundle *bundle)
{
	for (;;) {
		int err = medium->kind->open(medium, sweep);

		if (!err)
			err = bundle_make(bundle, sweep, &medium->target);
		if (!err && medium->kind->fit)
			err = medium->kind->fit(medium, bundle);
		if (err != -ERESTART)
			return err;
		bundle_free(bundle);
	}
}

int medium_run(struct medium *medium, const struct sweep *sweep, struct bundle *bundle,
	       struct results_list *results)
{
	int err = medium_prepare(medium, sweep, bundle);

	if (!err)
		err = medium->kind->arm(medium, bundle);
	if (!err)
		err = medium->kind->drive(medium, bundle);
	return err ? err : medium->kind->collect(medium, results);
}

enum progress_stage progress_stage_at(const struct progress *progress)
{
	if (progress->cursor > progress->slots)
		return PROGRESS_FINISHED;
	return progress->used ? PROGRESS_PAUSED : PROGRESS_ARMED;
}

void medium_free(struct medium *const *medium)
{
	if (!*medium)
		return;
	(*medium)->kind->close(*medium);
	target_free(&(*medium)->target);
	free((*medium)->saved);
	free(*medium);
}
