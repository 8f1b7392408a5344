/* What timed, counted and sampled runs share. */
#include "probes/loads/frame/private.h"
#include "probes/loads/loads.h"

#include <sys/param.h>

const char *case_name(const struct load_run *run, const char *suffix, char name[CASE_NAME_BYTES])
{
	snprintf(name, CASE_NAME_BYTES, "%s%s%s", run->context->probe->name, suffix ? "-" : "",
		 suffix ? suffix : "");
	return name;
}

uint64_t case_divide(const struct load_run *run, uint64_t *parts)
{
	const uint64_t rounds =
		MAX(1, (uint64_t)((double)run->part->rounds * run->options->work + 0.5));

	*parts = MAX(1, MIN(*parts, rounds));
	return (rounds + *parts / 2) / *parts;
}

int case_work(struct load_run *run, uint64_t rounds, void (*watch)(void *data, bool on), void *data)
{
	const struct load *load = run->context->probe->data;
	uint64_t most = load->most_rounds ? load->most_rounds : rounds;
	int err = 0;

	for (uint64_t left = rounds, count; left && !err; left -= count) {
		count = MIN(left, most);
		err = load->before ? load->before(run, count) : 0;
		if (watch)
			watch(data, true);
		if (!err)
			err = load->work(run, count);
		if (watch)
			watch(data, false);
		if (!err && load->after)
			err = load->after(run, count);
	}
	return err;
}
