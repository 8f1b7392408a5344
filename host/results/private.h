/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/results/results.h"
#include "lib/strlist.h"

#include <stdbool.h>
#include <stdint.h>

/*
 * cautions.c
 *
 * Warnings about how the slots were booted: the watchdog, the microcode and kexec.
 */

void cautions_add(struct results *results);
/* conditions.c: adds those about slots that ran under other conditions than the rest. */
void conditions_check(struct results *results);

/*
 * dumps.c
 *
 * Whose panic a later slot found in pstore.
 */

/*
 * For slots that have been judged. Gives a "death" record to each dead slot that is the only one
 * that a panic can belong to, and returns whether it gave any. Other panics become warnings.
 */
bool dumps_attribute(struct results *results);

/*
 * folder.c
 *
 * The logs and stores in a folder.
 */

/*
 * Reads every file below it that may be a log or a store, and passes over those that hold no
 * record. The collection points into paths, which must outlive it.
 */
int folder_read(const char *folder, struct strlist *paths, struct collection *collection);

/*
 * log.c
 *
 * Reading a console log from a file or a pipe, as it is or compressed.
 */

/* Unpacked. */
#define LONGEST_LOG (4 * GIB)

struct log_reader {
	const char *path;
	int fd;
	struct transcript *transcript;
	struct strlist *warnings;
	/*
	 * Asked after each piece, with the bytes so far: 0 goes on, 1 stops, and so does an error.
	 */
	int (*check)(void *data, uint64_t total);
	void *data;
};

/* Feeds the log to the transcript. Says what is wrong if it can't be read or is too long. */
int log_read(const struct log_reader *reader);

/*
 * passes.c
 *
 * Joins histories, until each is one pass of one machine through a sweep (docs/inputs.md).
 */

#define MOST_PASSES 10000

/* A sweep of which only the plan is known gets an empty history. Says so, if they are too many. */
int passes_join(struct collection *collection);

/*
 * sorter.c
 *
 * Sorts the frames of one source into attempts, and those into histories. A frame names its slot
 * but not its machine, so it belongs to the last boot of that slot that its sender began.
 */

/* All zero but for the first two is a new sorter. */
struct sorter {
	struct collection *collection;
	const char *source;

	size_t frames;
	uint64_t mixed_at; /* the line from which two boots can't be told apart, or 0 */

	struct open_attempt *attempts; /* as they began */
	size_t count;
	uint32_t last;			 /* the one that took the last frame */
	struct index latest;		 /* by slot, by sender and by both */
	struct machine_identity machine; /* the first that was named */
	uint32_t sender;		 /* of that machine */
	bool several;			 /* machines, so senders matter */
};

/* The transcript says where the frame, or the death, stood. */
void sorter_take_frame(struct sorter *sorter, const struct transcript *transcript,
		       const struct frame *frame);
void sorter_take_death(struct sorter *sorter, const struct transcript *transcript,
		       const char *text);
/* Adds a history for each stretch of rising slots to the collection. A store is of one machine. */
void sorter_finish(struct sorter *sorter, bool is_store);

/*
 * source.c
 *
 * Reading one source: a disk or its image, a store by itself, a console log, or the ledger
 * of the installed sweep.
 */

/* Says what is wrong if the source can't be read or holds no record. The path must stay. */
int source_read(const char *path, struct collection *collection);
/* The same, but returns -ENOMSG without a word for one that holds no record. */
int source_try(const char *path, struct collection *collection);
/* Whether it starts like a disk or a store, or has a frame early on. */
bool source_recognise(const char *path);

/*
 * wrapping.c
 *
 * Takes off what terminals, LAVA and netconsole put around and into a console's line.
 */

/*
 * Works in place. Returns false for a line of LAVA's own, which may quote the console but is not
 * its output.
 */
bool unwrap_line(char *line);

/*
 * A hash of what a logger wrote before a line's text, but for times and counters. So it is equal
 * for the lines of one machine, where a log holds those of several.
 */
uint32_t sender_of(const char *line, const char *text);
