/* From a sweep's branch records to the profiles that Clang takes. */
#pragma once

#include "host/kernel/kernel.h"
#include "host/results/results.h"
#include "probes/profile/profile.h"

/*
 * vmlinux.c
 *
 * The vmlinux of the kernel whose branches were sampled.
 */

struct vmlinux {
	char *path;
	char build_id[BUILD_ID_BYTES];
	uint64_t text; /* the address of _stext, from which edges count */
	struct blob file;
	struct object object;
};

/* Says what is wrong with it. Close it after an error too. */
int vmlinux_open(const char *path, struct vmlinux *vmlinux);
/* The same for the one with that ID among those that "bootvet build" has made. */
int vmlinux_find_built(const char *build_id, struct vmlinux *vmlinux);
void vmlinux_close(struct vmlinux *vmlinux);

/*
 * The profiles that Clang and BOLT take, made from a kernel's edges.
 */

struct conversion {
	const struct vmlinux *vmlinux;
	const struct edge *edges; /* sorted */
	size_t edge_count;
	const char *output;

	size_t functions; /* how many the profile covers */
	struct strlist files;
};

/* These fill in the rest, or say what is wrong. */
int convert_to_autofdo(struct conversion *conversion);
int convert_to_propeller(struct conversion *conversion);
int convert_to_bolt(struct conversion *conversion);

/*
 * gather.c
 *
 * Adding up the branch samples that a sweep's results hold of one kernel.
 */

struct gathered {
	struct profile profile; /* its period is not set */
	struct strlist loads;	/* those that were sampled */
	size_t slots;
};

struct sampled_kernel {
	const char *variant; /* the first that booted it */
	const char *format;  /* that variant's "profile"; NULL if the record of it is lost */
	char build_id[BUILD_ID_BYTES];
};

/*
 * Finds the one kernel to profile: that of the variant, or of the build ID, where these are not
 * NULL. Says why if there is none, or more than one.
 */
int gather_choose(const struct results_list *list, const char *variant, const char *build_id,
		  struct sampled_kernel *kernel);
/* Takes that kernel's slots, or only the variant's. Says what is wrong. */
int gather_samples(const struct results_list *list, const char *variant, const char *build_id,
		   struct gathered *gathered);
void gathered_free(struct gathered *gathered);
