/* The kernel of a smoke test, made ready for QEMU, and what is known of it without a boot. */
#pragma once

#include "cli/scan/scan.h"

struct subject {
	const char *path; /* as the user gave it */
	char *scratch;
	char *bzimage, *initrd;
	char *config;		  /* or NULL */
	struct feature_set needs; /* by the scan */
	struct scan_symbols *symbols;
	bool symbols_tried;
};

/* Takes any kernel that holds a bzImage. Says what is wrong. */
int subject_open(const char *path, struct subject *subject);
void subject_close(struct subject *subject);

/* They are read at the first call, since only a death needs them. NULL if they can't be. */
const struct scan_symbols *subject_symbols(struct subject *subject);
