/* The lines of a capture, as people paste and save them. */
#pragma once

#include <stddef.h>

/* A copy without control codes, with '\n' for line ends. -EILSEQ if not text. */
int capture_clean(const char *bytes, size_t size, char **text);

enum capture_line {
	CAPTURE_BLANK, /* or a comment */
	CAPTURE_VALUE,
	CAPTURE_STRAY,
};

/* For a value, writes its whole path and points *value into the line. */
enum capture_line capture_split(char *line, char *path, size_t size, const char **value);
