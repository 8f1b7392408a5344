/* The readers of what benchmark tools write. Each is a struct tool, and a row in import.c. */
#pragma once

#include "host/report/report.h"

/* One figure of a tool. */
struct measurement {
	char *metric, *unit;
	bool higher_is_better;
	enum role role;
	double value;
	const char *left_out; /* why it is not compared, or NULL */
};

/* What one file holds. */
struct measurements {
	struct measurement *items;
	size_t count;
	const char *note; /* what the reader of the report should know, or NULL */
};

/* Adds one, with a name from the format, and returns it. */
struct measurement *measurements_add(struct measurements *list, double value, const char *unit,
				     const char *format, ...) PRINTF(4, 5);

struct tool {
	const char *name;
	/* Whether the start of a file is this tool's. */
	bool (*recognise)(const char *text);
	/* May change the text, which read_plain_text() has made. Says what is wrong. */
	int (*read)(const char *path, char *text, struct measurements *list);
};

extern const struct tool tool_hyperfine, tool_lmbench, tool_perf_stat, tool_stress_ng,
	tool_unixbench;

/*
 * The number that starts the text, with either decimal mark, and moves past it. NAN if none does.
 */
double take_number(const char **text);
/* The line without the time that a console or the journal put before it. */
char *without_timestamp(char *line);
