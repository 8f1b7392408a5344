/* What this folder gives to the rest of host/bundle. */
#pragma once

#include "host/build/build.h"
#include "host/bundle/bundle.h"

/*
 * images.c
 *
 * From the keys that say what a load brings along to its images.
 */

/* Adds those of that payload that the file lacks, and names all in the load's settings. */
int payload_images_write(struct payloads *payloads, int fd, const struct sweep *sweep, size_t index,
			 struct payload_bulk *bulk);

/*
 * needs.c
 *
 * The payloads' part of the pre-flight: what they need of each kernel, and of the target's RAM.
 */

/* Adds the names of the modules that the load wants loaded. */
void payload_modules(const struct payload *load, struct strlist *names);
/* Marks each candidate whose config lacks what a load needs, so that the load skips there. */
void payloads_check_kernels(const struct sweep *sweep, struct candidate *candidates);
/* Where the target's RAM is not known, nothing is wrong. */
int payloads_check_memory(const struct payloads *payloads, const struct sweep *sweep,
			  const struct target *target);

/*
 * programs.c
 *
 * Programs of this machine, with what they need in order to start on another.
 */

struct payload_programs {
	struct strlist files;	/* programs, interpreters and libraries: each keeps its path */
	struct strlist named;	/* the programs, by the names under which they are called */
	struct strlist folders; /* of libraries that the dynamic loader would not look for */
};

/* Takes a name in PATH, or a path, which may be relative to folder. */
int payload_programs_add(struct payload_programs *programs, const char *name, const char *folder);
/* Takes only what the file needs, if it is a program or a script. */
int payload_programs_add_needs(struct payload_programs *programs, const char *path);
void payload_programs_write(const struct payload_programs *programs, struct payload_writer *writer);
void payload_programs_free(struct payload_programs *programs);
