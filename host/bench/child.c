#include "host/base/base.h"
#include "host/bench/bench.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define CANNOT_EXECUTE 127
/* A signal cuts the wait short; this is only for one that comes just before it. */
#define PATIENCE_MS 1000

/* It tidies up on SIGTERM, which it so gets even if the command is killed outright. */
__attribute__((noreturn)) static void become_load(const char *const *argv, int out, pid_t parent)
{
	signal(SIGTERM, SIG_DFL);
	if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent &&
	    dup2(out, STDOUT_FILENO) >= 0)
		execv(argv[0], (char *const *)argv);
	_exit(CANNOT_EXECUTE);
}

static char *read_until_end(int fd, pid_t child)
{
	char *text = xstrdup("");

	for (;;) {
		struct pollfd wanted = { .fd = fd, .events = POLLIN };
		char bytes[4096];
		ssize_t got;

		if (stop_asked())
			kill(child, SIGTERM);
		if (poll(&wanted, 1, PATIENCE_MS) < 1)
			continue;
		got = read(fd, bytes, sizeof(bytes));
		if (got <= 0)
			return text;
		xappend(&text, "%.*s", (int)got, bytes);
	}
}

int bench_run_load(const char *probes, const char *load, const char *options,
		   struct bench_outcome *outcome)
{
	const char *const argv[] = { probes, "load", load, options, NULL };
	auto_strlist struct strlist records = { 0 };
	auto_free char *text = NULL;
	pid_t parent = getpid(), child;
	int ends[2], status = 0;

	signal(SIGCHLD, SIG_DFL);
	if (pipe2(ends, O_CLOEXEC) < 0 || (child = fork()) < 0)
		return fail("can't start %s: %s", probes, strerror(errno));
	if (child == 0)
		become_load(argv, ends[1], parent);
	close(ends[1]);
	text = read_until_end(ends[0], child);
	close(ends[0]);
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		;

	xsplit(&records, text, "\n");
	for (size_t i = 0; i < records.count; i++)
		bench_add_record(outcome, load, records.items[i]);
	if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_EXECUTE)
		return fail("can't execute %s; run \"make\" again", probes);
	if (status && !stop_asked() && !bench_failed(outcome, load))
		bench_add_gap(outcome, load, "it was stopped from outside", true);
	return 0;
}
