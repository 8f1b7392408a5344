/* What every part of the command needs: memory, messages, text, files, programs and JSON. */
#pragma once

#include "lib/feature.h"
#include "lib/macro.h"
#include "lib/strlist.h"

#include <errno.h>
#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * array.c
 *
 * Growing arrays of any type. NULL and 0 are an empty one, and free() ends it.
 */

/* Makes room for one more item in an array that has only ever grown this way, and zeroes it. */
__attribute__((returns_nonnull)) void *array_grow(void *array, size_t count, size_t size);
/* Adds a zeroed item, and is a pointer to it. */
#define APPEND(array, count) \
	((array) = array_grow((array), (count), sizeof(*(array))), &(array)[(count)++])

/* The same with its count beside it. */
#define ARRAY_OF(type) \
	struct { \
		type *items; \
		size_t count; \
	}
#define array_add(array, ...) \
	((array)->items = array_grow((array)->items, (array)->count, sizeof(*(array)->items)), \
	 (array)->items[(array)->count++] = (__VA_ARGS__))

/*
 * cpio.c
 *
 * Writes an initramfs: uncompressed, since a kernel may have no decompressor, and with no dates or
 * owners, so that the same files give the same bytes. Errors are kept, and said by cpio_close().
 */

struct cpio;

struct cpio *cpio_open(const char *path);
/* Names are absolute. The folders on the way are added as needed. */
void cpio_add_data(struct cpio *cpio, const char *name, mode_t mode, const void *data, size_t size);
void cpio_add_file(struct cpio *cpio, const char *name, mode_t mode, const char *source);
void cpio_add_folder(struct cpio *cpio, const char *name);
void cpio_add_link(struct cpio *cpio, const char *name, const char *target);
void cpio_add_character_device(struct cpio *cpio, const char *name, dev_t device);
/* Adds every file below a folder, following links to files. */
void cpio_add_tree(struct cpio *cpio, const char *name, const char *folder);
int cpio_close(struct cpio *cpio);

/*
 * decode.c
 *
 * Turns the bytes of a file that people write or save into text.
 */

#define NO_BREAK_SPACE "\xc2\xa0"

/*
 * Takes bytes as read_file() gives them, and leaves text with no byte-order mark in their place.
 * They are UTF-8 unless such a mark names another encoding, and a stray byte in UTF-8 stays as it
 * is. An error gives the file's name, and the advice if it is no text at all.
 */
int text_decode(const char *name, const char *advice, char **text, size_t size);
/* Decodes one character of UTF-8, and returns its length; 0 if the bytes are no such thing. */
size_t utf8_decode(const char *text, uint32_t *code);
/* Works in place, so the replacement must not be longer. */
void text_replace(char *text, const char *unwanted, const char *shorter);

/*
 * durable.c
 *
 * Changes to files that a power cut leaves either undone or whole. Each says its own errors.
 */

/* Replaces or makes a file by a rename. One that exists keeps its owner, mode and dates. */
int durable_put(const char *path, const void *data, size_t size);
/* Removes a file, and what a killed durable_put() left of it. None there is no error. */
int durable_remove(const char *path);
/* Removes only what a killed durable_put() left. */
int durable_remove_partial(const char *path);
/* Flushes the whole file system that holds the folder. */
int durable_flush(const char *folder);

/*
 * files.c
 *
 * Files and folders for the command. Each function that returns an error has said what it was.
 */

bool is_folder(const char *path);
bool is_file(const char *path);
/* The folder that holds path, in new memory. */
char *folder_of(const char *path);

/* These make the folders on the way. */
int make_folders(const char *path);
int put_file(const char *path, const void *data, size_t size);
int put_text(const char *path, const char *text);
int copy_file(const char *from, const char *to);

/* Adds every entry below root, as root/..., sorted, each folder before what it holds. */
int list_tree(const char *root, struct strlist *paths);
/* Removes what it can of a folder and all that it holds, and follows no link. */
void remove_tree(const char *path);

/* A new private folder under $TMPDIR, or NULL. */
char *temporary_create(void);
/* Removes it with all that it holds, and frees the name. */
void temporary_remove(char **path);
#define auto_temporary CLEANUP(temporary_remove)

/*
 * fingerprint.c
 *
 * A short name for the contents of files, to see whether they have changed. Not a CRC-32: a bzImage
 * ends with its own, so all of them have the same.
 */

/* All zero to begin with. */
struct fingerprint {
	uint64_t hash;
	uint64_t bytes;
};

void fingerprint_add(struct fingerprint *fingerprint, const void *data, size_t size);
/* With its end, so that "ab", "c" differs from "a", "bc". */
void fingerprint_add_text(struct fingerprint *fingerprint, const char *text);
int fingerprint_add_file(struct fingerprint *fingerprint, const char *path);
/* Every file below a folder. */
int fingerprint_add_tree(struct fingerprint *fingerprint, const char *folder);
/* In new memory. */
char *fingerprint_text(const struct fingerprint *fingerprint);

/*
 * index.c
 *
 * Finds a name's place in an array in constant time. All zero is the empty index.
 */

#define NOWHERE UINT32_MAX

struct index {
	json_t *places;
};

uint32_t index_find(const struct index *index, const char *name);
void index_add(struct index *index, const char *name, size_t place);
void index_free(struct index *index);

/*
 * json.c
 *
 * JSON for every command's --json.
 */

/* NULL gives null. Bytes that are not UTF-8 become '?', where jansson would drop the value. */
json_t *json_text(const char *text);
/* A value that is not finite gives null. */
json_t *json_number(double value);
/* Adds to the integer under that key, which starts at 0. */
void json_add_to(json_t *object, const char *key, json_int_t amount);
json_t *json_texts(const struct strlist *list);
/* An array of their names. */
json_t *json_of_features(struct feature_set features);
/* Prints the value, and releases it. */
void json_print(FILE *out, json_t *value);

/*
 * lines.c
 *
 * A text file that people write, however their editor saves it.
 */

/* Adds every line, trimmed, the empty ones too. An error calls the file a "what". */
int text_read_lines(const char *path, const char *what, struct strlist *lines);
/* Takes white space from both ends. */
char *text_trim(char *text);

/*
 * memory.c
 *
 * Allocation for the command, which exits when memory runs out. The init must not use this.
 */

#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xreallocarray(void *array, size_t count, size_t size);
NEVER_NULL char *xstrdup(const char *text);
NEVER_NULL char *xasprintf(const char *format, ...) PRINTF(1, 2);
/* Adds to the end of *text, which may be NULL. */
void xappend(char **text, const char *format, ...) PRINTF(2, 3);
/* Returns the data with more at its end, and after that a zero byte that *size does not count. */
NEVER_NULL void *xappend_bytes(void *data, size_t *size, const void *more, size_t count);
/* A stream that fills *text, as open_memstream() does. */
NEVER_NULL FILE *xmemstream(char **text, size_t *size);

void xadd(struct strlist *list, const char *text);
void xaddf(struct strlist *list, const char *format, ...) PRINTF(2, 3);
void xsplit(struct strlist *list, const char *text, const char *separators);
NEVER_NULL char *xjoin(const struct strlist *list, const char *separator);

/*
 * message.c
 *
 * Messages for the user, on stderr: what happened, where, and what to do next. Whoever meets an
 * error says it once; its callers only pass the negative errno on.
 */

enum exit_status {
	EXIT_WELL = 0,
	EXIT_PROBLEM = 1, /* a check found a problem */
	EXIT_ERROR = 2,	  /* bad usage, bad input or a failure of the tool */
	EXIT_UNKNOWN = 3, /* can't tell */
};

void say_error(const char *format, ...) PRINTF(1, 2);
/* Prints an error, and is -EINVAL. */
#define fail(...) (say_error(__VA_ARGS__), failure())
void warn(const char *format, ...) PRINTF(1, 2);
void progress(const char *format, ...) PRINTF(1, 2);

/* Until it is set to NULL, errors and warnings start with this place, such as "a.ini:14". */
void message_place(const char *file, unsigned int line);

/* Until it is set to NULL, the bare text of errors goes there and is not shown. */
void message_divert(FILE *out);

/* A terminal, and NO_COLOR is not set. */
bool wants_colour(FILE *out);

static inline int failure(void)
{
	return -EINVAL;
}

/*
 * parts.c
 *
 * The files that come with the command: "init", "probes", "busybox" and the like.
 */

/*
 * Finds one beside the command, as make leaves them, or in ../lib/bootvet from there. Returns its
 * path in new memory, or says that it is missing and returns NULL.
 */
char *find_part(const char *name);

/*
 * paste.c
 *
 * Text that people save and paste: it comes from Windows tools, mail and web pages.
 */

/*
 * Reads a file, or standard input for "-", with plain line ends and spaces, and without indents or
 * the marks of quoted mail. Says what is wrong, with the advice if the file is not text.
 */
int read_plain_text(const char *path, const char *advice, char **text);

/*
 * process.c
 *
 * Finding and starting another program, never through a shell.
 */

/* Adds the folders in which programs are looked for: those of PATH, and then the system's. */
void program_folders(struct strlist *folders);
bool is_program(const char *path);
/* Its path in new memory, or NULL. */
char *find_program(const char *name);

/* The exit status of a process whose program could not be run. */
#define PROCESS_NOT_RUN 127

struct process {
	const char *const *argv; /* ends with NULL */
	int errors;	/* its stderr: 0 for ours, STDOUT_FILENO for its output, or an open file */
	bool own_group; /* so that all that it starts is stopped with it */
	/* If set, it is called in the new process, and the program runs only if it returns true. */
	bool (*prepare)(const void *data);
	const void *data;

	/* process_start() sets these. */
	pid_t pid;
	pid_t guard; /* stops its group if we are killed; 0 without own_group */
	int output;  /* a pipe from its stdout */
};

/* Prints nothing. The program's stdin is empty. */
int process_start(struct process *process);
/*
 * Waits a moment for output, and returns its size, which may be 0, or -1 at its end. Sends SIGTERM
 * if stop_asked().
 */
ssize_t process_read(const struct process *process, char *data, size_t size);
/* Closes the output, and returns the status as waitpid() gives it. */
int process_wait(const struct process *process);

/*
 * stop.c
 *
 * Ctrl-C and its kin, put off until the command has tidied up.
 */

void stop_catch(void);
bool stop_asked(void);
/* If such a signal came, dies of it now, so that a calling script stops too. */
void stop_obey(void);

/*
 * suggest.c
 *
 * "Did you mean": the known word that is nearest to a misspelt one.
 */

struct suggestion {
	const char *word; /* what the user wrote */
	const char *best; /* NULL while no candidate is near */
	size_t distance;
	char text[160];
};

/* Offers a candidate, which must outlive the suggestion. */
void suggest(struct suggestion *suggestion, const char *candidate);
/* 'did you mean "BEST"?', or the advice if no candidate was near. */
const char *suggestion_or(struct suggestion *suggestion, const char *advice);

/*
 * tool.c
 *
 * Running a short program to its end.
 */

/* argv ends with NULL. Says what the program printed if it fails, and which package has it. */
int tool_run(const char *const *argv);
/*
 * Prints nothing. Gives the program's stdout, also when it fails. -ENOENT if there is no program.
 */
int tool_ask(const char *const *argv, char **output);
/* The same, and gives its stderr too. Both are in new memory, and never NULL. */
int tool_ask_with_errors(const char *const *argv, char **output, char **errors);

/*
 * wrap.c
 *
 * Text for stdout that stays inside 100 columns.
 */

/* Prints the start, and then the text from that column on, wrapped. */
void print_wrapped(const char *start, int indent, const char *format, ...) PRINTF(3, 4);

/* Where the text starts in a line of a short report. */
#define FIELD_INDENT 12
#define print_field(label, ...) print_wrapped("  " label, FIELD_INDENT, __VA_ARGS__)

/* cpus.c: how many this process may run on. */

uint32_t usable_cpus(void);
