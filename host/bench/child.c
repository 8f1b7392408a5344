#include "host/base/base.h"
#include "host/bench/bench.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* It tidies up on SIGTERM, which it so gets even if the command is killed outright. */
static bool end_with_parent(const void *parent)
{
	signal(SIGTERM, SIG_DFL);
	return prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == *(const pid_t *)parent;
}

int bench_run_load(const char *probes, const char *load, const char *options,
		   struct bench_outcome *outcome)
{
	const char *const argv[] = { probes, "load", load, options, NULL };
	auto_strlist struct strlist records = { 0 };
	auto_free char *text = xstrdup("");
	pid_t parent = getpid();
	struct process process = { argv, .prepare = end_with_parent, .data = &parent };
	int status, err = process_start(&process);
	char bytes[4096];

	if (err)
		return fail("can't start %s: %s", probes, strerror(-err));
	for (ssize_t got = 0; (got = process_read(&process, bytes, sizeof(bytes))) >= 0;)
		xappend(&text, "%.*s", (int)got, bytes);
	status = process_wait(&process);

	xsplit(&records, text, "\n");
	for (size_t i = 0; i < records.count; i++)
		bench_add_record(outcome, load, records.items[i]);
	if (WIFEXITED(status) && WEXITSTATUS(status) == PROCESS_NOT_RUN)
		return fail("can't execute %s; run \"make\" again", probes);
	if (status && !stop_asked() && !bench_failed(outcome, load))
		bench_add_gap(outcome, load, "it was stopped from outside", true);
	return 0;
}
