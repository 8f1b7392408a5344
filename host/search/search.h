/*
 * Questions that take several rounds: more boots, the best mix of factors, and bisection. Each
 * round is a sweep with a fixed plan, and the host chooses the next from the results so far.
 */
#pragma once

#include "host/medium/medium.h"
#include "host/report/report.h"

/*
 * preview.c
 *
 * What a sweep would build and boot.
 */

struct preview {
	const struct sweep *sweep;
	struct strlist *differences; /* from the baseline, by variant */
	bool *built; /* by variant: it is the first to need a build that the cache lacks */
	uint32_t *order;
	size_t slots, builds;
	double build_seconds, boot_seconds;
};

/* Warns of each variant that equals the baseline. Builds and writes nothing. */
int preview_make(struct preview *preview, const struct sweep *sweep);
void preview_print_text(const struct preview *preview);
void preview_print_json(const struct preview *preview);
void preview_free(struct preview *preview);

/*
 * rounds.c
 *
 * Under QEMU and in a lab, a command boots round after round. Elsewhere it arms one round and ends.
 * Once that has been booted, the same command takes its results and goes on.
 */

enum rounds_place {
	ROUNDS_IN_QEMU,
	ROUNDS_IN_LAB,
	ROUNDS_AT_HOME, /* on this machine */
	ROUNDS_PACKED,	/* on another, from a disk image or a netboot folder */
};

struct bisect_request {
	const char *good, *bad; /* revisions, or config files */
	const char *test;	/* NULL for "boot" */
	const char *pattern;	/* or NULL */
};

struct rounds_options {
	enum rounds_place place;
	/* Its loader and "force" hold for every place. At home, its folder may be NULL. */
	struct qemu_options qemu;
	struct bisect_request bisect;
	bool json;

	const char *target;		 /* for packing; see struct pack_options */
	const struct farm_options *farm; /* for a lab */

	/* These are for home. */
	struct machine_options machine;
	bool dry_run;
	int (*ask)(void);   /* whether to install; or NULL */
	char *const *words; /* the command and its arguments, up to a NULL */
};

/* Each of the three commands prints its answer, or what it has armed, and gives the exit status. */
typedef enum exit_status rounds_command(const struct sweep *sweep,
					const struct rounds_options *options);

/*
 * run.c
 *
 * A sweep with as many rounds as "boots" asks for, beyond those that its folder holds.
 */

rounds_command rounds_run_sweep;

/*
 * best/search.c
 *
 * The best mix of a sweep's factors.
 */

rounds_command search_run;

/*
 * bisect/bisect.c
 *
 * The commit or the option that made a kernel fail, or changed a metric.
 */

rounds_command bisect_run;

/*
 * home/service.c
 *
 * The service that repeats such a command each time that this machine comes home, and reboots.
 */

/* One turn of it. Does nothing unless a command has set it up. */
int service_run(void);
/*
 * Removes it, waits until it has ended, and removes its round. If there was one, gives the name of
 * its sweep, and the folder of the finished rounds if there are any. Both are in new memory.
 */
int service_remove(char **name, char **results);

/*
 * home/status.c
 */

/* Of the last command that armed a round here, or NULL. The progress is this machine's. */
json_t *service_status(const struct progress *progress);
/* Whether it has failed, or should be at work and is not. The status may be NULL. */
bool service_is_stuck(const json_t *status);
void service_print_status(const json_t *status);

/*
 * keep/keep.c
 *
 * A measured variant, written out for daily use.
 */

struct keep_request {
	const char *source, *variant, *folder;
	const char *sweep;   /* its file; NULL for the one that the source was run from */
	const char *package; /* its kind; NULL for the one that this system installs */
};

/*
 * Adds the paths of its files, the package first, and gives the command to install that, or NULL.
 */
int keep_variant(const struct keep_request *request, struct strlist *files, const char **install);
