/* What a machine asks: "machine=NAME", or "machine=NAME&slot=N&failed=WHAT". */
#pragma once

#include "lib/diskless.h"

#include <stdint.h>

enum request_kind {
	REQUEST_NEXT,
	REQUEST_FETCH_FAILED,
	REQUEST_START_FAILED,
};

struct request {
	enum request_kind kind;
	char machine[MACHINE_NAME_MAX + 1];
	uint32_t slot; /* the one that failed */
};

/* Returns NULL, or what is wrong with the query. */
const char *request_parse(const char *query, struct request *request);
