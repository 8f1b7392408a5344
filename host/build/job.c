#include "host/base/base.h"
#include "host/build/private.h"
#include "lib/clock.h"
#include "lib/io.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/wait.h>

#define TERMINAL_NS NS_PER_S
#define LOG_NS (60 * NS_PER_S)
#define LONGEST_LINE 300

/* The output so far. */
struct watch {
	const char *title;
	uint64_t start, shown;
	unsigned int files;
	char line[LONGEST_LINE], first_error[LONGEST_LINE], last[LONGEST_LINE];
	size_t length;
};

/* None of these is an input of the build, so none may change it. */
static bool steers_the_build(const char *name)
{
	static const char patterns[] = "*FLAGS *FLAGS_KERNEL *FLAGS_MODULE MAKELEVEL MAKEFILES "
				       "KBUILD_* KCONFIG_* INSTALL_* CONFIG_* CLANG_*_PROFILE* "
				       "ARCH CROSS_COMPILE LLVM LLVM_IAS LOCALVERSION GIT_DIR";
	auto_strlist struct strlist list = { 0 };

	xsplit(&list, patterns, " ");
	for (size_t i = 0; i < list.count; i++)
		if (fnmatch(list.items[i], name, 0) == 0)
			return !starts_with(name, "KBUILD_BUILD_") && !starts_with(name, "NIX_");
	return false;
}

static bool prepare(const void *data)
{
	const struct job *job = data;
	const struct strlist *added = job->environment;
	auto_strlist struct strlist names = { 0 };

	for (char **entry = environ; *entry; entry++)
		xaddf(&names, "%.*s", (int)strcspn(*entry, "="), *entry);
	for (size_t i = 0; i < names.count; i++)
		if (steers_the_build(names.items[i]))
			unsetenv(names.items[i]);
	/* The tree's scripts would leave __pycache__ in it. */
	setenv("PYTHONDONTWRITEBYTECODE", "1", 1);
	for (size_t i = 0; added && i < added->count; i++)
		putenv(added->items[i]);
	return !job->folder || chdir(job->folder) == 0;
}

static void take_line(struct watch *watch)
{
	static const char *const signs[] = { "error:",	   "ERROR:",	      "Error:",
					     "*** ",	   "not found",	      "undefined reference",
					     "FAILED",	   "No such file",    "No space left",
					     "Reversed (", "can't find file", "tar: " };
	const char *line = watch->line;

	watch->line[watch->length] = '\0';
	watch->length = 0;
	watch->files += starts_with(line, "  CC ") || starts_with(line, "  AS ");
	if (*line && !starts_with(line, "make"))
		memcpy(watch->last, line, sizeof(watch->last));
	for (size_t i = 0; i < ARRAY_SIZE(signs) && !*watch->first_error; i++)
		if (strstr(line, signs[i]))
			memcpy(watch->first_error, line, sizeof(watch->first_error));
}

static void take_output(struct watch *watch, const char *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (data[i] == '\n')
			take_line(watch);
		else if (watch->length < LONGEST_LINE - 1)
			watch->line[watch->length++] = data[i];
}

static void show_progress(struct watch *watch)
{
	bool terminal = isatty(STDERR_FILENO);
	unsigned int seconds = (unsigned int)seconds_since(watch->start);

	if (!watch->title || !watch->files ||
	    now_ns() - watch->shown < (terminal ? TERMINAL_NS : LOG_NS))
		return;
	watch->shown = now_ns();
	fprintf(stderr, "  %s: %u files in %u:%02u%c", watch->title, watch->files, seconds / 60,
		seconds % 60, terminal ? '\r' : '\n');
}

/* Until the job and all that it started have closed their output. */
static void follow(const struct process *process, int log, struct watch *watch)
{
	char data[4096];

	for (ssize_t got = 0; (got = process_read(process, data, sizeof(data))) >= 0;) {
		write_all(log, data, (size_t)got);
		take_output(watch, data, (size_t)got);
		show_progress(watch);
	}
	take_line(watch);
	if (watch->shown != watch->start && isatty(STDERR_FILENO))
		fputs("\033[K", stderr);
}

static void log_command(const struct job *job, int log)
{
	dprintf(log, "$");
	for (const char *const *word = job->argv; *word; word++)
		dprintf(log, strchr(*word, ' ') ? " '%s'" : " %s", *word);
	dprintf(log, "\n");
}

static char *describe(const struct job *job, const struct watch *watch, int status)
{
	const char *line = *watch->first_error ? watch->first_error : watch->last;

	if (WIFSIGNALED(status))
		return xasprintf("%s died of signal %d; see %s", job->argv[0], WTERMSIG(status),
				 job->log);
	return *line ? xasprintf("%s; see %s", line, job->log)
		     : xasprintf("exit status %d; see %s", WEXITSTATUS(status), job->log);
}

int job_run(const struct job *job, char **problem)
{
	auto_close int log = open(job->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	struct watch watch = { .title = job->title, .start = now_ns() };
	struct process process = { job->argv, .errors = STDOUT_FILENO, .own_group = true,
				   .prepare = prepare, .data = job };
	int status, err;

	*problem = NULL;
	watch.shown = watch.start;
	if (log < 0) {
		*problem = xasprintf("can't write %s: %s", job->log, strerror(errno));
		return -EIO;
	}
	log_command(job, log);
	err = process_start(&process);
	if (err) {
		*problem = xasprintf("can't start %s: %s", job->argv[0], strerror(-err));
		return -EIO;
	}
	follow(&process, log, &watch);
	status = process_wait(&process);
	if (stop_asked())
		return -EINTR;
	if (status)
		*problem = describe(job, &watch, status);
	return *problem ? -EIO : 0;
}
