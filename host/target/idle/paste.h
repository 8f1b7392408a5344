/* A capture as people paste it: with prompts, other commands' output, and its end cut off. */
#pragma once

#include "host/target/idle/tools/readout.h"

struct paste {
	char *capture; /* line for line the paste, as far as it is a capture; then what tools told
			*/
	struct readout readout;
	bool ends_in_states; /* it ends while it lists the states of its first CPU */
};

/* Uses the text up. Says what is wrong. The paste needs freeing either way. */
int paste_read(const char *name, char *text, struct paste *paste);
void paste_free(struct paste *paste);
