/*
 * What every fuzz target shares (docs/architecture.md). A target is one file that defines
 * fuzz_one(). Besides what the sanitizers find, an input is a finding if it takes too much CPU
 * time, is refused with no message, or makes the result hold a control character.
 */
#pragma once

#include "host/base/base.h"
#include "host/kernel/kernel.h"

/* Returns the status that the command would exit with. */
enum exit_status fuzz_one(struct bytes input);

/* Ends the run as a finding unless the condition holds. */
void fuzz_require(bool condition, const char *what);

/* Takes the next part off an input that stands for several files. "<next>" stands between them. */
struct bytes fuzz_part(struct bytes *input);
/* Up to its first NUL, in new memory. */
char *fuzz_text(struct bytes input);

enum fuzz_file {
	FUZZ_FIRST,
	FUZZ_SECOND,
	FUZZ_FILES
};

/* Fills that file in memory, and returns its path. */
const char *fuzz_file(enum fuzz_file file, struct bytes contents);

/* Requires that what was printed since the last call is fit to show, and forgets it. */
void fuzz_check_output(bool json);

/* Runs a command, and again with --json unless it refuses. The words end with NULL. */
enum exit_status fuzz_command(const char *const *words);
#define FUZZ_COMMAND(...) fuzz_command((const char *const[]){ __VA_ARGS__, NULL })
