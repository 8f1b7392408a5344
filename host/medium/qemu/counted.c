/*
 * Counts the slots side by side, each in a process of its own, since a count does not depend on
 * what else the host does. Their results go into the store and the log in the plan's order.
 */
#include "host/counts/counts.h"
#include "host/medium/image/private.h"
#include "host/medium/qemu/private.h"
#include "host/results/results.h"
#include "lib/clock.h"
#include "lib/io.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>

/* As the skip table has it. */
#define TRIES_OF_A_DEAD_VARIANT 2

/* In memory that is shared with the slot's process. */
struct job {
	pid_t pid; /* 0 once it has ended */
	bool skipped;
	int err;
	uint64_t start, end;
	struct boot_events seen;
};

struct pool {
	struct runner *runner;
	struct job *jobs; /* by slot */
	uint32_t started; /* the last slot that was */
	uint32_t running;
	uint32_t deaths[PLAN_MAX_VARIANTS];
	bool lived[PLAN_MAX_VARIANTS];
};

struct frames {
	uint64_t sweep;
	struct frame *items;
	size_t count;
	struct strlist records;
};

/* One for each CPU, as far as half the RAM holds their guests. */
static uint32_t most_jobs(const struct guest *guest)
{
	struct sysinfo info = { 0 };

	sysinfo(&info);
	return (uint32_t)MAX(1, MIN(usable_cpus(), (uint64_t)info.totalram * info.mem_unit / MIB /
							   2 / guest->vm.memory_mib));
}

static int start_job(struct pool *pool)
{
	const uint32_t slot = ++pool->started, variant = pool->runner->plan->order[slot - 1];
	struct job *job = &pool->jobs[slot];
	pid_t parent = getpid(), pid;

	job->skipped = !pool->lived[variant] && pool->deaths[variant] >= TRIES_OF_A_DEAD_VARIANT;
	if (job->skipped)
		return 0;
	job->err = -EINTR;
	job->start = now_ns();
	fflush(NULL);
	pid = fork();
	if (pid < 0)
		return fail("can't start slot %u: %s", slot, strerror(errno));
	if (!pid) {
		if (!prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == parent)
			job->err = counted_slot_run(pool->runner->session, slot, &job->seen);
		_exit(0);
	}
	job->pid = pid;
	pool->running++;
	return 0;
}

static void await_job(struct pool *pool)
{
	pid_t ended = wait(NULL);

	for (uint32_t slot = pool->runner->cursor; ended > 0 && slot <= pool->started; slot++) {
		uint32_t variant = pool->runner->plan->order[slot - 1];
		struct job *job = &pool->jobs[slot];

		if (job->pid != ended)
			continue;
		job->pid = 0;
		job->end = now_ns();
		pool->running--;
		pool->lived[variant] |= job->seen.began;
		pool->deaths[variant] += !job->seen.began;
	}
}

static void take_frame(void *data, const struct frame *frame)
{
	struct frames *frames = data;
	struct frame *copy;

	if (frame->sweep != frames->sweep || !frame->slot)
		return;
	xadd(&frames->records, frame->record);
	copy = APPEND(frames->items, frames->count);
	*copy = *frame;
	copy->record = frames->records.items[frames->records.count - 1];
}

static void ignore_death(void *data, const char *text)
{
	(void)data;
	(void)text;
}

/* Adds a slot's console text to the log, and its records to the store. */
static int keep_text(const struct runner *runner, const char *text, size_t size)
{
	auto_free struct transcript *transcript = xcalloc(1, sizeof(*transcript));
	struct frames frames = { .sweep = runner->sweep };
	size_t written = 0;
	int err;

	transcript->on_frame = take_frame;
	transcript->on_death = ignore_death;
	transcript->data = &frames;
	transcript_feed(transcript, text, size);
	transcript_finish(transcript);
	err = store_append(runner->session->store, frames.items, frames.count, &written);
	free(frames.items);
	strlist_free(&frames.records);
	/* The report tells of a full store. */
	if (!err || err == -ENOSPC)
		err = write_all(runner->session->log, text, size);
	return err ? fail("can't keep the results: %s", strerror(-err)) : 0;
}

static int keep_slot(struct runner *runner, uint32_t slot, const struct job *job)
{
	const struct session *session = runner->session;
	auto_free char *log = counted_file(session, slot, "log"), *text = NULL, *all = NULL;
	auto_free char *costs = counted_file(session, slot, "json");
	auto_free char *kept = costs_path(session->folder, runner->plan->order[slot - 1]);
	auto_free char *line =
		diskless_loader_line(runner->sweep, slot, job->skipped ? "pass" : "try", NULL);
	int err = is_file(costs) ? copy_file(costs, kept) : 0;

	if (!job->skipped && read_file(log, LARGEST_LOG, &text, NULL))
		return fail("can't read %s", log);
	all = xasprintf("\n%s%s", line, text ? text : "");
	if (!err)
		err = keep_text(runner, all, strlen(all));
	unlink(log);
	unlink(costs);
	runner->progress_line.slot_start = now_ns() - (job->end - job->start);
	return err || job->skipped ? err : session_end_slot(runner, slot, &job->seen);
}

static int run_pool(struct pool *pool)
{
	struct runner *runner = pool->runner;
	const uint32_t slots = runner->plan->slot_count, most = most_jobs(runner->session->guest);
	int err = 0;

	while (!err && runner->cursor <= slots) {
		const struct job *next = &pool->jobs[runner->cursor];

		if (stop_asked()) {
			err = -EINTR;
		} else if (pool->running < most && pool->started < slots) {
			err = start_job(pool);
		} else if (next->pid) {
			await_job(pool);
		} else {
			err = next->err ? next->err : keep_slot(runner, runner->cursor, next);
			if (!err)
				err = image_move_cursor(runner->session->image, ++runner->cursor);
		}
	}
	return err;
}

int counted_run(struct runner *runner)
{
	const uint32_t slots = runner->plan->slot_count;
	const size_t size = (slots + 1) * sizeof(struct job);
	auto_free char *home = diskless_loader_line(runner->sweep, 0, "home", NULL);
	struct pool pool = { runner, .running = 0 };
	uint32_t stored = 0;
	int err;

	/* A run that was killed may have stored a slot, and not moved the cursor. */
	store_last_slot(runner->session->store, &stored);
	runner->cursor = MAX(runner->cursor, stored + 1);
	pool.started = runner->cursor - 1;
	pool.jobs = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (pool.jobs == MAP_FAILED)
		return fail("can't count: %s", strerror(errno));
	err = run_pool(&pool);
	for (uint32_t slot = runner->cursor; slot <= pool.started; slot++)
		if (pool.jobs[slot].pid && !kill(pool.jobs[slot].pid, SIGKILL))
			while (waitpid(pool.jobs[slot].pid, NULL, 0) < 0 && errno == EINTR)
				;
	munmap(pool.jobs, size);
	if (!err)
		err = keep_text(runner, home, strlen(home));
	return err ? err : image_move_cursor(runner->session->image, slots + 2);
}
