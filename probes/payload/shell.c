#include "lib/clock.h"
#include "lib/count.h"
#include "lib/image.h"
#include "lib/io.h"
#include "lib/number.h"
#include "probes/payload/payload.h"
#include "probes/payload/private.h"
#include "probes/tunes/tunes.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define POLL_SECONDS 5
#define TAIL_BYTES 400
#define OPEN_FILES 65536

FILE *payload_output_open(void)
{
	char path[] = SCRATCH_ROOT "/output-XXXXXX";
	int fd = mkostemp(path, O_APPEND | O_CLOEXEC);

	if (fd < 0)
		return NULL;
	unlink(path);
	return fdopen(fd, "r");
}

int payload_shell_prepare(struct probe_context *context, uint32_t jobs)
{
	const char *libraries = payload_key(context, "library_path", NULL);
	char number[16], folder[PATH_MAX];
	int failed;

	snprintf(number, sizeof(number), "%u", jobs);
	failed = !getcwd(folder, sizeof(folder)) || setenv("HOME", folder, 1) ||
		 setenv("JOBS", number, 1) || setenv("LC_ALL", "C", 1) ||
		 (libraries && setenv("LD_LIBRARY_PATH", libraries, 1));
	for (size_t i = 0; i < context->plan->setting_count && !failed; i++) {
		const struct plan_setting *setting = &context->plan->settings[i];
		const char *name = payload_key_after(context, setting, PAYLOAD_ENV_PREFIX);

		failed = name && setenv(name, setting->value, 1);
	}
	if (failed)
		return probe_fail(context, "can't set the environment: %s", strerror(errno));
	/* The kernel's own limit of 1024 is too low for a server. */
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ OPEN_FILES, OPEN_FILES });
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	return 0;
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* With SIGCHLD blocked. Reaps the command's orphans on the way, as an init would. */
static int wait_for(pid_t shell, const sigset_t *signals, struct counters *counters,
		    struct payload_outcome *outcome)
{
	struct rusage usage;
	pid_t ended;

	while ((ended = wait4(-1, &outcome->status, WNOHANG, &usage)) != shell) {
		if (ended < 0)
			return -errno;
		if (!ended &&
		    sigtimedwait(signals, NULL, &(struct timespec){ POLL_SECONDS, 0 }) < 0)
			counters_poll(counters);
	}
	outcome->user = seconds_of(usage.ru_utime);
	outcome->system = seconds_of(usage.ru_stime);
	return 0;
}

int payload_shell_run(const char *line, FILE *output, struct counters *counters,
		      struct payload_outcome *outcome)
{
	auto_free char *script = NULL;
	sigset_t signals, before;
	uint64_t start;
	pid_t shell;
	int err;

	if (asprintf(&script, "%s%s", payload_root_preamble(), line) < 0)
		return -ENOMEM;
	if (ftruncate(fileno(output), 0))
		return -errno;
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, &before);
	counters_start(counters);
	count_signal(COUNT_OPEN);
	count_signal(COUNT_START);
	start = now_ns();
	shell = fork();
	if (shell == 0) {
		sigprocmask(SIG_SETMASK, &before, NULL);
		/* So that a script's "kill 0" spares the probe. */
		setpgid(0, 0);
		dup2(fileno(output), STDOUT_FILENO);
		dup2(fileno(output), STDERR_FILENO);
		execl(IMAGE_SHELL, "sh", "-c", script, NULL);
		perror(IMAGE_SHELL);
		_exit(127);
	}
	err = shell < 0 ? -errno : wait_for(shell, &signals, counters, outcome);
	outcome->wall = seconds_since(start);
	count_signal(COUNT_STOP);
	outcome->throttled = counters_stop(counters);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return err;
}

const char *payload_output_tail(FILE *output, char *text, size_t size)
{
	off_t end = lseek(fileno(output), 0, SEEK_END), room = (off_t)size - 1;
	ssize_t got = pread(fileno(output), text, size - 1, end > room ? end - room : 0);
	const char *line = end > room && got > 0 ? memchr(text, '\n', (size_t)got - 1) : NULL;
	size_t length = 0;

	for (ssize_t i = line ? line - text : 0; i < got; i++) {
		if (isgraph((unsigned char)text[i]))
			text[length++] = text[i];
		else if (length && text[length - 1] != ' ')
			text[length++] = ' ';
	}
	text[length && text[length - 1] == ' ' ? length - 1 : length] = '\0';
	return text;
}

int payload_shell_judge(struct probe_context *context, const char *what, int status, FILE *output)
{
	char tail[TAIL_BYTES];
	const char *colon;

	if (!status)
		return 0;
	colon = *payload_output_tail(output, tail, sizeof(tail)) ? ": " : "";
	if (WIFSIGNALED(status))
		return probe_fail(context, "%s died: %s%s%s", what, strsignal(WTERMSIG(status)),
				  colon, tail);
	return probe_fail(context, "%s ended with status %d%s%s", what, WEXITSTATUS(status), colon,
			  tail);
}

static bool is_child(const char *process)
{
	char path[PATH_MAX], text[512], *rest;
	uint32_t parent = 0;

	snprintf(path, sizeof(path), "/proc/%s/stat", process);
	/* "PID (NAME) STATE PARENT ...", where NAME may hold anything. */
	if (read_value(path, text, sizeof(text)) || !(rest = strrchr(text, ')')) ||
	    strlen(rest) < sizeof(") S "))
		return false;
	rest += strlen(") S ");
	return !parse_u32(strsep(&rest, " "), &parent) && parent == (uint32_t)getpid();
}

static size_t kill_children(void)
{
	auto_closedir DIR *processes = opendir("/proc");
	const struct dirent *process;
	size_t count = 0;
	uint32_t pid = 0;

	while (processes && (process = readdir(processes))) {
		if (parse_u32(process->d_name, &pid) || !is_child(process->d_name) ||
		    kill((pid_t)pid, SIGKILL))
			continue;
		waitpid((pid_t)pid, NULL, 0);
		count++;
	}
	return count;
}

/* The init would kill them too, but not wait: their memory would be freed during the next load. */
void payload_shell_finish(void)
{
	/* Each round makes the next generation this process's children. */
	while (kill_children())
		;
}
