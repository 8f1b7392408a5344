#include "init/private.h"
#include "lib/clock.h"
#include "lib/image.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/wait.h>

/* A probe that emits without end must not fill the memory or the store. */
#define MOST_BYTES (256 * KIB)
/* A process that is stuck in the kernel does not die. */
#define DEATH_TIMEOUT (3 * NS_PER_S)

struct output {
	int fd;
	size_t total, used;
	bool skipped;
	char line[RECORD_MAX];
};

__attribute__((noreturn)) static void become_probe(const struct boot *boot, const char *name,
						   int records)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	char variant[16];

	child_reset();
	setsid();
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	dup2(records, STEP_RECORDS_FD);
	fcntl(STEP_RECORDS_FD, F_SETFD, 0);
	snprintf(variant, sizeof(variant), "%u", boot->variant);
	execl(IMAGE_PROBES, IMAGE_PROBES, "step", name, variant, NULL);
	_exit(127);
}

static void take_byte(struct record_queue *queue, struct output *output, char byte)
{
	if (byte != '\n') {
		/* Whatever a probe writes, the frame around it stays whole. */
		if (byte >= ' ' && byte <= '~' && byte != '*' && output->used < RECORD_MAX - 1)
			output->line[output->used++] = byte;
		return;
	}
	output->line[output->used] = '\0';
	output->skipped |= record_is(output->line, "skip");
	if (output->used)
		record_queue_add(queue, output->line);
	output->used = 0;
}

/* Returns whether there was anything to read. */
static bool read_output(struct record_queue *queue, struct output *output)
{
	char bytes[4096];
	ssize_t got = read(output->fd, bytes, sizeof(bytes));

	if (got == 0) {
		close(output->fd);
		output->fd = -1;
	}
	for (ssize_t i = 0; i < got && output->total < MOST_BYTES; i++, output->total++)
		take_byte(queue, output, bytes[i]);
	return got > 0;
}

static enum step_result watch(struct record_queue *queue, pid_t child, struct output *output,
			      uint64_t deadline, int *status)
{
	enum child_event event;

	while ((event = child_wait(child, output->fd, deadline, status)) == CHILD_OUTPUT)
		read_output(queue, output);
	/* Every process but PID 1 and us, so that nothing runs on into the next measurement. */
	kill(-1, SIGKILL);
	if (event != CHILD_ENDED)
		child_wait(child, -1, now_ns() + DEATH_TIMEOUT, NULL);
	while (output->total < MOST_BYTES && read_output(queue, output))
		;
	if (output->total == MOST_BYTES)
		record_queue_note(queue, "a step emitted too many records; the rest were not kept");

	if (event != CHILD_ENDED)
		return event == CHILD_LATE ? STEP_TIMEOUT : STEP_STOPPED;
	if (WIFSIGNALED(*status))
		return STEP_KILLED;
	if (WEXITSTATUS(*status))
		return STEP_FAIL;
	return output->skipped ? STEP_SKIP : STEP_OK;
}

static enum step_result run_probe(struct record_queue *queue, const struct plan_step *step,
				  int *status)
{
	uint64_t deadline = MIN(now_ns() + step->timeout * NS_PER_S, queue->boot->deadline);
	enum step_result result = STEP_FAIL;
	struct output output = { 0 };
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC)) {
		record_queue_note(queue, "can't start %s: %s", step->name, strerror(errno));
		return result;
	}
	output.fd = ends[0];
	fcntl(output.fd, F_SETFL, O_NONBLOCK);
	child = child_fork();
	if (child == 0)
		become_probe(queue->boot, step->name, ends[1]);
	if (child < 0)
		record_queue_note(queue, "can't start %s: %s", step->name, strerror(errno));
	close(ends[1]);
	if (child > 0)
		result = watch(queue, child, &output, deadline, status);
	close_fd(&output.fd);
	return result;
}

void step_load_modules(struct record_queue *queue, const char *names)
{
	auto_strlist struct strlist modules = { 0 };

	strlist_split(&modules, names ? names : "", MODULE_SEPARATORS);
	for (size_t i = 0; i < modules.count; i++) {
		int err = modules_load(modules.items[i]);

		if (err && err != -ENOENT && err != -ENODEV)
			record_queue_note(queue, "the kernel refused the module %s: %s",
					  modules.items[i], strerror(-err));
	}
}

enum step_result step_run(struct record_queue *queue, const struct plan_step *step)
{
	static const char *const names[] = { "ok", "skip", "fail", "timeout", "killed", "stopped" };
	enum step_result result;
	struct record record;
	uint64_t start;
	int status = 0;

	record_start(&record, "step");
	record_add(&record, "name", step->name);
	record_queue_add(queue, record.text);
	record_queue_flush(queue);
	step_load_modules(queue, step->modules);

	watchdog_feed();
	start = now_ns();
	result = run_probe(queue, step, &status);

	record_start(&record, "done");
	record_add(&record, "name", step->name);
	record_add(&record, "result", names[result]);
	record_addf(&record, "seconds", "%.3f", seconds_since(start));
	if (result == STEP_KILLED)
		record_add(&record, "reason", strsignal(WTERMSIG(status)));
	record_queue_add(queue, record.text);
	klog_collect(queue);
	return result;
}
