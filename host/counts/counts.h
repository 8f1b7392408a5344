/* What QEMU's plugin has counted: by window, and with names for the addresses (docs/count.md). */
#pragma once

#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "probes/profile/profile.h"

/* names.c: from an address of a running kernel to a function. */

struct function_names;

/* Says what is wrong with a bad file, and returns NULL. */
struct function_names *function_names_open(const char *kernel);
/* base is where its memory starts, and text its section .text, or 0. file may be NULL. */
void function_names_add_module(struct function_names *names, const char *module, const char *file,
			       uint64_t base, uint64_t text);
/* The function's name in the source, without what the compiler has added. Valid until the close. */
const char *function_name_at(struct function_names *names, uint64_t address);
/* An object that gives the bytes of every function, by that name. */
json_t *function_sizes(const struct function_names *names);
void function_names_close(struct function_names *const *names);

/* windows.c: the plugin's file. */

struct count_edge {
	enum edge_kind kind;
	uint64_t from, to, count;
};

struct count_window {
	uint32_t tag;
	uint64_t instructions; /* that the load's own processes asked for */
	uint64_t apart;	       /* those of interrupts and kernel threads */
	uint64_t lines, pages; /* of code that it touched */
	uint64_t cache_misses, tlb_misses;
	json_t *stacks; /* instructions by "outer;inner;leaf" */
	ARRAY_OF(struct count_edge) edges;
};

struct count_windows {
	struct count_window *items;
	size_t count;
};

/* A window that was cut short is left out. */
int count_windows_read(const char *path, struct function_names *names,
		       struct count_windows *windows);
void count_windows_free(struct count_windows *windows);

/* branches.c: adds the records of a profile, for a load's record "branches" and its windows. */
int count_profile_records(const char *heading, const struct count_window *windows, size_t count,
			  struct strlist *records);

/*
 * costs.c
 *
 * The costs of one variant, as run's folder keeps them: {"sweep": ID, "sizes": {FUNCTION: BYTES},
 * "metrics": {NAME: {"operations", "total", "apart", "lines", "pages", "cache_misses",
 * "tlb_misses", "stacks"}}}.
 */

#define COSTS_FOLDER "counts"

json_t *costs_new(uint64_t sweep, const struct function_names *names);
/* Only the first window of a metric is kept. */
void costs_add(json_t *costs, const char *metric, const struct count_window *window,
	       uint64_t operations);
/* In new memory. */
char *costs_path(const char *folder, uint32_t variant);
/* NULL if that folder has none of that sweep and variant. */
json_t *costs_read(const char *folder, uint64_t sweep, uint32_t variant);
