/* One machine's log of tries, held under a lock until it is closed. */
#pragma once

#include "lib/macro.h"

#include <stdbool.h>

struct log {
	int fd;
	char *text; /* as it was when it was opened */
	size_t size;
};

/* These return 0 or a negative errno. Paths are from the working folder. */
int log_open(struct log *log, const char *machine, bool create);
/* Once for each opening. On success the lines are on the disk; on failure the log is as it was. */
int log_append(const struct log *log, const char *preface, const char *line);
void log_close(struct log *log);

#define auto_log CLEANUP(log_close)
