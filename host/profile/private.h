/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/profile/profile.h"

/*
 * blocks.c
 *
 * The basic blocks of a vmlinux that was built for Propeller, from its .llvm_bb_addr_map.
 */

struct basic_block {
	uint64_t address;
	uint32_t size;
	uint32_t id;	   /* within its function; 0 is the entry */
	uint32_t function; /* an index into the map's names */
	uint64_t count;	   /* for the caller */
};

struct block_map {
	ARRAY_OF(struct basic_block) blocks; /* by address */
	struct strlist names;
};

/* Says what is wrong. */
int block_map_read(const struct vmlinux *vmlinux, struct block_map *map);
void block_map_free(struct block_map *map);

/*
 * llvm.c
 *
 * Finding LLVM's tools, which distributions install side by side as NAME-VERSION.
 */

/* The first release that reads a kernel's profile, and that builds one with Propeller. */
#define LLVM_FOR_PROFILES 19

/*
 * The newest such tool on the PATH, in new memory. Says so if none is new enough, and gives NULL.
 */
char *llvm_tool(const char *name);
