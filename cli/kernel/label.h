/* What a .deb or an .rpm says of itself. */
#pragma once

#include "cli/kernel/format.h"
#include "lib/strlist.h"

struct label {
	char *name;
	char *version;		 /* of an RPM: VERSION-RELEASE.ARCH */
	struct strlist requires; /* the names of packages */
};

/* False if the file has none that can be read. Prints nothing. Free it either way. */
bool label_read(struct bytes file, struct label *label);
void label_free(struct label *label);
