/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "probes/counters/counters.h"
#include "probes/payload/payload.h"
#include "probes/probe.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/*
 * device.c
 *
 * Finding the sweep's payload or scratch partition on the target.
 */

/*
 * Gives the node of the one block device whose label carries this sweep's id. It only reads, and
 * waits for a slow disk as long as the init does for the store. With none or two, the step skips.
 */
int payload_device_find(struct probe_context *context, enum payload_use use, char node[PATH_MAX]);

/*
 * expansion.c
 *
 * The size of a POSIX extended pattern once regcomp() has spelt out its repeats. That is the
 * product of nested counts, so a short pattern can take all memory.
 */

#define EXPANSION_MAX 2000
#define EXPANSION_MAX_DEPTH 20

/* What is wrong with the pattern in other ways is left to regcomp(). */
bool expansion_fits(const char *pattern);

/*
 * ext4.c
 *
 * The scratch partition, for a payload with "scratch = ext4".
 */

/* Makes a new file system on it, and mounts that where the payload's root will be. */
int payload_ext4_mount(struct probe_context *context);

/*
 * place.c
 *
 * Where a payload works: in a root of its own or, if it brings no files, in an empty folder.
 */

/* The processes of a load that ran out of time may still be giving back their RAM and mounts. */
#define PAYLOAD_RELEASE_SECONDS 30

struct payload_place {
	char folder[PATH_MAX]; /* to remove at the end, or "" */
	bool on_disk;
};

/* Skips the step if the machine has too little RAM for it. */
int payload_place_enter(struct probe_context *context, struct payload_place *place);
void payload_place_leave(const struct payload_place *place);

/*
 * root.c
 *
 * A payload's root file system. It is mounted where only this process and its children see it, so
 * it is gone with them, however the step ends.
 */

#define PAYLOAD_MOUNT_POINT "/bootvet/root"

/* Gives this process its own mounts, and the mount point. */
int payload_root_isolate(struct probe_context *context);
/* Mounts a tmpfs there, with more options or "". */
int payload_root_mount_memory(struct probe_context *context, const char *options);
/* Makes what is mounted there the root, unpacks the images, and goes to the working folder. */
int payload_root_enter(struct probe_context *context, const char *images);
/* Shell code that must stand before each command. */
const char *payload_root_preamble(void);

/*
 * shell.c
 *
 * Running a payload's commands.
 */

struct payload_outcome {
	int status; /* as wait() gives it */
	double wall, user, system;
	bool throttled;
};

/* An empty file with no name, in the init's /tmp. NULL with errno set. */
FILE *payload_output_open(void);

/* Sets the environment that every command gets. */
int payload_shell_prepare(struct probe_context *context, uint32_t jobs);
/* Runs a line in /bin/sh, with both streams to an emptied output. counters may be NULL. */
int payload_shell_run(const char *line, FILE *output, struct counters *counters,
		      struct payload_outcome *outcome);
/* Fails the step, if the status is not 0, with that and the output's end. */
int payload_shell_judge(struct probe_context *context, const char *what, int status, FILE *output);
/* The last lines of the output, as one. */
const char *payload_output_tail(FILE *output, char *text, size_t size);
/* Kills and reaps all that the commands have left running. */
void payload_shell_finish(void);
