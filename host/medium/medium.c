#include "host/medium/medium.h"

int medium_prepare(struct medium *medium, const struct sweep *sweep, struct bundle *bundle)
{
	int err = medium->kind->open(medium, sweep);

	if (!err)
		err = bundle_make(bundle, sweep, &medium->target);
	return err || !medium->kind->fit ? err : medium->kind->fit(medium, bundle);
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
