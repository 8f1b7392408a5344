/* Records from any source, as sweeps and slots. */
#pragma once

#include "host/base/base.h"
#include "lib/frame.h"
#include "lib/plan.h"
#include "lib/schedule.h"
#include "lib/store.h"

#include <stdint.h>

/*
 * attempt.c
 *
 * What is known of one try at a slot: its records, and whose they are.
 */

struct attempt_entry {
	uint32_t sequence;
	char *record;
};

struct machine_identity {
	char *name; /* as a scheduler gave it, or NULL */
	char *id;   /* a UUID or a MAC address, as the init found it; or NULL */
};

struct attempt {
	uint64_t sweep;
	uint32_t slot; /* 0 for what a machine says of the whole sweep: "host", "home" */
	uint32_t sender;
	struct machine_identity machine;
	struct attempt_entry *entries; /* by sequence number, each once */
	size_t count;
	const char *begin; /* that record, or NULL */
	uint32_t reached;  /* the init's highest sequence number */
	bool ended, failed, died;
	bool passed; /* the loader or the host is through with it */
};

/* The name if there is one, else the id, else NULL. */
const char *identity_label(const struct machine_identity *identity);
/*
 * Whether they can't be one machine. MAC addresses don't tell, since each kernel sees only the
 * cards that it has a driver for.
 */
bool identities_differ(const struct machine_identity *a, const struct machine_identity *b);
/* Takes from the other what says more. */
void identity_learn(struct machine_identity *identity, const struct machine_identity *other);
/* From a record that may name its machine. */
struct machine_identity identity_in(const char *record);
void identity_free(struct machine_identity *identity);

/* The slot that "bootvet run" boots again after this record, or 0. */
uint32_t slot_retried_by(const char *record);
/* Whether the init numbered it, and not the loader or the host. */
bool is_init_sequence(uint32_t sequence);
/* Takes the record. Returns false if the attempt had it already. */
bool attempt_add(struct attempt *attempt, struct attempt_entry entry);
/* Whether the init gave that number to another record, which makes this one another boot's. */
bool attempt_contradicts(const struct attempt *attempt, uint32_t sequence, const char *record);
bool attempts_contradict(const struct attempt *a, const struct attempt *b);
/* Takes all from the other, and frees it. */
void attempt_absorb(struct attempt *attempt, struct attempt *other);
void attempt_free(struct attempt *attempt);

/*
 * cursor.c
 *
 * The cursor of a packed disk, wherever on the ESP its walker keeps it (docs/store.md).
 */

/*
 * From the ESP at that offset of a disk: the next slot, or two past the last once the machine has
 * gone home. Fails quietly if that ESP is not this sweep's.
 */
int esp_read_cursor(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor,
		    struct walk_refusals *refusals);
/* From the block that holds GRUB's cursor. */
void refusals_from_grub(const char *block, size_t size, struct walk_refusals *refusals);
/* Only while no guest runs from that disk. */
int esp_write_cursor(int disk, uint64_t esp, uint64_t sweep, uint32_t cursor);
/* The name under which mtools opens the file system at that offset, in new memory. */
char *fat_image_name(int disk, uint64_t offset);

/*
 * results.c
 *
 * What became of a sweep: its records, gathered from stores and serial logs, slot by slot.
 */

enum slot_status {
	SLOT_OK,
	SLOT_NO_BOOT,
	SLOT_REFUSED, /* by the loader, so its kernel never ran */
	SLOT_CRASHED,
	SLOT_TIMEOUT,
	SLOT_INTERRUPTED,
	SLOT_INCOMPATIBLE,
	SLOT_REJECTED,
	SLOT_SKIPPED,
	SLOT_PENDING,
};

struct slot {
	uint32_t number;  /* from 1; 0 for the one that stands for a rejected variant */
	uint32_t variant; /* an index into the plan's variants */
	enum slot_status status;
	char *reason;		/* NULL where there is nothing to say */
	struct strlist records; /* in the order that they were made, each once */
};

/* Of one pass of one machine. */
struct results {
	uint64_t id;
	char *machine; /* its name, else its UUID or MAC address; NULL if the records give none */
	char *source;  /* the first that held any of it */
	struct plan plan;
	struct strlist records; /* those of no slot: the plan's, "host" and "home" */
	struct slot *slots;	/* the plan's in order, then one for each rejected variant */
	size_t slot_count;
	char *accelerator;	 /* "kvm" or "tcg" where "bootvet run" made the boots, else NULL */
	bool home;		 /* the machine was seen to reach home */
	bool lacks_records;	 /* some slot's numbers have a gap */
	struct strlist warnings; /* about the sources: damaged records, a full store */
};

/* What has been seen of a machine's hardware watchdog. */
enum watchdog_proof {
	PROOF_NONE,
	PROOF_STANDS_STILL,
	PROOF_COUNTS,
	PROOF_NO_RESET,
	PROOF_RESETS,
};

/* One of the last two if the slot let the watchdog run out, and was not stopped; else none. */
enum watchdog_proof slot_rehearsal(const struct slot *slot);
/* Whether the record is a finding that holds whichever kernel runs. */
bool finding_is_of_machine(const char *record);

struct results_list {
	struct results *sweeps;
	size_t count;
	bool lacks_plans;	 /* the sources hold more sweeps, which could not be read */
	struct strlist warnings; /* about sources that belong to no one pass */
};

/*
 * Reads disk images, partitions, console logs and folders of them, and joins what they hold of each
 * machine and sweep (docs/inputs.md). A record that stands in two counts once. Says what is wrong
 * with a source that holds no sweep.
 */
int results_read(const struct strlist *paths, struct results_list *list);

/* A source that the caller has opened, and the path by which it stands among the others. */
struct open_source {
	const char *path;
	int fd;
};

/*
 * After the store in a snapshot of an installed sweep comes a block that starts with this. Each
 * further line is a record: "cursor", "refusals" or "warning".
 */
#define SNAPSHOT_TRAILER "#bootvet seen from home\n"

int results_read_with(const struct strlist *paths, struct open_source opened,
		      struct results_list *list);
int results_read_one(const char *path, struct results_list *list);
/* Drops the passes of other machines. Says so, if a name is that of none. */
int results_keep_machines(struct results_list *list, const struct strlist *names);
void results_list_free(struct results_list *list);
/* Whether the file holds a store or any record, so that it is no CSV. Prints nothing. */
bool results_recognise(const char *path);

/* As reports spell it: "no-boot". */
const char *slot_status_name(enum slot_status status);
/* Whether that status is the variant's fault. */
bool slot_status_failed(enum slot_status status);

/*
 * history.c
 *
 * What the sources hold about one machine's way through a sweep, not yet judged.
 */

struct history {
	uint64_t sweep;
	const char *source; /* the first that held any */
	struct machine_identity machine;
	struct attempt *attempts; /* by slot, at most one of each */
	size_t count;

	bool from_store;
	bool store_full;
	uint32_t cursor; /* the loader's next slot; 0 if it is not known */
	struct walk_refusals refusals;
	struct store_block *skip_table; /* or NULL */
	struct strlist warnings;
};

/* The records of a sweep's plan, which all machines share. */
struct outline {
	uint64_t sweep;
	const char *source;
	struct attempt plan;
	struct index seen;
	bool refused; /* it has been found to be no plan */
};

/* Of all sources together. */
#define MOST_RECORD_BYTES (4 * GIB)

/* All that the sources hold. All zero is the empty one. */
struct collection {
	struct open_source opened;
	struct history *histories;
	size_t count;
	struct outline *outlines;
	size_t outline_count, last_outline;
	struct index outline_index;
	uint64_t bytes;		 /* that the records take in memory, roughly */
	struct strlist warnings; /* about sources that gave no history */
};

/* A new one if there is none. It moves when another is added. */
struct outline *collection_outline(struct collection *collection, uint64_t sweep,
				   const char *source);
void collection_add_plan(struct collection *collection, const struct frame *frame,
			 const char *source);
/* It moves when another is added. */
struct history *collection_add_history(struct collection *collection, uint64_t sweep,
				       const char *source);
/* Says so, if the records have outgrown MOST_RECORD_BYTES with that source. */
int collection_check_size(const struct collection *collection, const char *source);
void collection_free(struct collection *collection);

/* NULL if it has none of that slot. */
struct attempt *history_attempt(const struct history *history, uint32_t slot);
/* Takes the attempt, and joins it with any of the same slot. */
void history_add(struct history *history, struct attempt *attempt);
void history_warn(struct history *history, const char *text);
/* Takes all from the other, and frees it. */
void history_absorb(struct history *history, struct history *other);
void history_free(struct history *history);

/*
 * status.c
 *
 * Judging each slot from its records and from how far the machine is known to have come.
 */

/* Sets "home", and the status and reason of each of the plan's slots. */
void judge_slots(struct results *results, const struct history *history);
/* By what "bootvet run" saw, for a slot whose records do or don't show that the init began. */
enum slot_status status_of_outcome(const char *outcome, bool began);
/* The first record of that type, or NULL. */
const char *find_record(const struct strlist *records, const char *type);

/*
 * split-frame.c
 *
 * A frame that a kernel message or a line's end has split. The kernel writes straight to the
 * port, in the middle of whatever the init is sending, and the rest of the frame follows on a later
 * line. A mended frame has passed its checksum like any other.
 */

struct split_frame {
	size_t indent; /* how much a logger had put before it */
	size_t first;  /* the length of the first piece, with whatever followed it on its line */
	size_t length; /* with all later lines added; 0 if there is no such frame */
	char text[2 * FRAME_MAX];
};

/* The frame starts at head, within the line. */
void split_frame_start(struct split_frame *split, const char *line, const char *head);
/* Whether this line completes it. frame->record points into record. */
bool split_frame_mend(struct split_frame *split, const char *line, struct frame *frame,
		      char record[RECORD_MAX]);
/* Whether the text holds what looks like a frame's checksum. */
bool has_frame_end(const char *text, size_t size);

/*
 * transcript.c
 *
 * Picks frames, and the last words of a dying boot, out of what a console printed.
 */

#define NAMED_DAMAGES 10

/* All zero but for the first three is a new transcript. */
struct transcript {
	void (*on_frame)(void *data, const struct frame *frame);
	/* The kernel, the firmware, the loader or the init said why this boot can't go on. */
	void (*on_death)(void *data, const char *text);
	void *data;

	/* For these two functions to read. */
	uint64_t lines;	 /* how many came before this one */
	uint32_t sender; /* see sender_of() */

	size_t damaged;			    /* frames that failed their checksum */
	uint64_t damaged_at[NAMED_DAMAGES]; /* where the first of them stand */
	size_t newer;			    /* frames of a newer format */

	struct split_frame split;
	uint64_t split_line;
	uint32_t split_sender;
	bool split_for_sure;	 /* its mark is whole */
	char fault_address[128]; /* from the last oops */
	size_t used;
	char line[4 * FRAME_MAX];
};

/* Takes the output in pieces of any size. Damage is placed by its line, from 1. */
void transcript_feed(struct transcript *transcript, const char *bytes, size_t size);
/* Takes in a last line that has no end. */
void transcript_finish(struct transcript *transcript);
/* Looks for frames alone, in one line of a store. Damage gets that place. */
void transcript_scan(struct transcript *transcript, const char *bytes, size_t size, uint64_t place);
