/* What this folder gives to the rest of probes/loads. */
#pragma once

#include "probes/loads/loads.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

/*
 * channel.c
 *
 * Two processes and a two-way channel between them: what latency and bandwidth loads share.
 */

struct channel_end {
	int in, out;
};

struct channel {
	struct channel_end near; /* the timed process's */
	struct channel_end far;
};

typedef int channel_maker(struct load_run *run, struct channel *channel);

channel_maker channel_of_pipes, channel_of_unix, channel_of_udp, channel_of_tcp;

/* Each of these starts the far process; the matching work() is the near one's side. */

/* A round is one byte's round trip. */
int echo_start(struct load_run *run, channel_maker *make);
int echo_work(struct load_run *run, uint64_t count);
/* A round sends one block of the case's bytes. */
int stream_start(struct load_run *run, channel_maker *make);
int stream_work(struct load_run *run, uint64_t count);

/*
 * files.c
 *
 * Numbered small files in the scratch folder, for the loads that make and delete them.
 */

/* Each has the case's bytes, at most a page. */
int files_create(struct load_run *run, uint64_t count);
int files_delete(struct load_run *run, uint64_t count);

/*
 * histogram.c
 *
 * Percentiles of any number of times, in fixed memory and to within 1%. All zero is empty.
 */

/* Each power of two is cut into 2^HISTOGRAM_BITS buckets. */
#define HISTOGRAM_BITS 7

struct histogram {
	uint64_t buckets[(64 - HISTOGRAM_BITS + 1) << HISTOGRAM_BITS];
};

void histogram_add(struct histogram *histogram, uint64_t value);
/* The value below which that share (0 to 1) of them lies; NAN if there are none. */
double histogram_quantile(const struct histogram *histogram, double share);

/*
 * loopback.c
 *
 * Sockets on 127.0.0.1, the only address that any load uses.
 */

/* Binds a socket of that type to a free port, and listens on it if it is a stream. */
int loopback_open(struct load_run *run, int type, int *fd, struct sockaddr_in *address);
int loopback_connect(struct load_run *run, int fd, const struct sockaddr_in *address);

/*
 * pattern.c
 *
 * Data that a load can check at little cost: word N of the pattern holds N + 1.
 */

/* Sizes are in bytes, and multiples of 64. */
void pattern_fill(uint64_t *words, size_t size);
/* Reads every word, and says whether they add up as the pattern's do. */
bool pattern_holds(const uint64_t *words, size_t size);

/* New memory, or a new file in the scratch folder, with the case's bytes of the pattern. */
int pattern_memory(struct load_run *run, uint64_t **words);
int pattern_file(struct load_run *run, const char *name, int *fd);

/* A fixed amount of integer work, about 2 ns a step, that no compiler can shorten. */
void load_spin(uint32_t steps);

/*
 * process.c
 *
 * The other processes of a load.
 */

/* "probes leave" does nothing, and ends with a status that no failure to start it gives. */
#define LEAVE_HELPER "leave"
#define LEAVE_STATUS 42

/* Starts a process that serves until the case ends. If serve() returns, the case fails. */
int load_spawn(struct load_run *run, int (*serve)(struct load_run *run, uint32_t index),
	       uint32_t index);
/* Waits for what fork() returned, which must end with that exit status. */
int load_reap(struct load_run *run, pid_t child, int status);
/* Forks, executes a program in a fixed environment, and waits for that exit status. */
int load_execute(struct load_run *run, const char *path, const char *const argv[], int status);

/* These move all of the bytes through a pipe or a socket, or a datagram of that size. */
int load_send(struct load_run *run, int fd, const void *data, size_t size);
int load_receive(struct load_run *run, int fd, void *data, size_t size);

/*
 * team.c
 *
 * Processes that do their shares of the work at the same time. A load has at most one team.
 */

typedef int team_task(struct load_run *run, uint32_t index, uint64_t count);

/* Starts more members, which number from 0 in each call. */
int team_add(struct load_run *run, team_task *task, uint32_t members);
/* A load's work(): has every member do that many rounds, and waits for the last. */
int team_work(struct load_run *run, uint64_t count);

/*
 * threads.c
 *
 * Threads, and the futexes that they wait on.
 */

/* Skips without CONFIG_FUTEX, where the C library would spin in place of waiting. */
int threads_need_futex(struct load_run *run);
/* With a small stack. */
int thread_start(struct load_run *run, pthread_t *thread, void *(*body)(void *), void *argument);

/* Sleeps while the word holds that value, and returns its new one. */
uint32_t futex_await_change(_Atomic uint32_t *word, uint32_t value);
/* Stores a value, and wakes the thread that waits for it. */
void futex_post(_Atomic uint32_t *word, uint32_t value);

/*
 * timing.c
 *
 * One case of a load, inside its worker: warm up, time the runs, emit the metrics.
 */

int time_case(struct load_run *run);
/* The same under QEMU's counting plugin. */
int count_case(struct load_run *run);
/* The same for the samples of the kernel's functions. */
int sample_case(struct load_run *run);

/* rounds.c */

#define CASE_NAME_BYTES 96

/* The load's name, with the suffix unless that is NULL. Returns name. */
const char *case_name(const struct load_run *run, const char *suffix, char name[CASE_NAME_BYTES]);
/* The rounds in each of a run's parts. A run of few rounds gets fewer parts. */
uint64_t case_divide(const struct load_run *run, uint64_t *parts);
/* Does so many rounds. watch, unless it is NULL, is called before and after the work itself. */
int case_work(struct load_run *run, uint64_t rounds, void (*watch)(void *data, bool on),
	      void *data);

/*
 * worker.c
 *
 * The process in which one case of a load runs, and the promise that nothing outlives it.
 */

/*
 * Runs body in a new process group, in a new scratch folder, and then removes both. Returns what
 * body did: 0, -EOPNOTSUPP or -EIO; or -EINTR if this process was told to stop.
 */
int worker_run(struct load_run *run, int (*body)(struct load_run *run));
/* Like fork(), but the child is killed when its parent dies. */
pid_t fork_bound(void);
/* From now on, the worker fails when a child of it ends, and so never waits for a dead one. */
void worker_depend_on_children(void);
/* Ends a process of the worker's with what its function returned. */
__attribute__((noreturn)) void worker_exit(int err);
