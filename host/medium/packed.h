/* What a disk image and a netboot folder have in common. */
#pragma once

#include "host/medium/loaders/private.h"
#include "host/medium/medium.h"

struct packed {
	struct medium medium;
	const struct loader *loader;
	char *path;
	bool force;
	int fd; /* holds the lock; -1 while nothing is there */
};

/* Makes a struct of that size which starts with a struct packed. */
struct medium *packed_new(const struct medium_kind *kind, size_t size, const struct loader *loader,
			  const struct pack_options *options);
/* Refuses to replace results, unless it is forced to. */
int packed_claim(struct packed *packed);
void packed_close(struct medium *medium);
