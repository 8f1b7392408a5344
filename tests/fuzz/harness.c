#include "tests/fuzz/harness.h"
#include "cli/command.h"
#include "host/base/base.h"
#include "lib/io.h"

#include <ctype.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

#define NEXT_PART "<next>"
/* Of CPU time: libFuzzer's own limit is on the clock, which a busy machine runs out. */
#define MOST_SECONDS 10

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What stands in for stdout or stderr. libFuzzer keeps the real ones. */
static struct printed {
	FILE *stream;
	char *text;
	size_t size;
} results, messages;

void fuzz_require(bool condition, const char *what)
{
	if (condition)
		return;
	fflush(messages.stream);
	dprintf(STDERR_FILENO, "%.*sFINDING: %s\n", (int)messages.size, messages.text, what);
	abort();
}

struct bytes fuzz_part(struct bytes *input)
{
	struct bytes mark = bytes_find(*input, NEXT_PART);
	struct bytes part = { input->data, input->size - mark.size };

	*input = bytes_from(mark, strlen(NEXT_PART));
	return part;
}

char *fuzz_text(struct bytes input)
{
	char *text = xcalloc(input.size + 1, 1);

	return input.size ? memcpy(text, input.data, input.size) : text;
}

const char *fuzz_file(enum fuzz_file file, struct bytes contents)
{
	static char paths[FUZZ_FILES][32];
	static int fds[FUZZ_FILES];

	if (!paths[file][0]) {
		fds[file] = memfd_create("input", MFD_CLOEXEC);
		snprintf(paths[file], sizeof(paths[file]), "/proc/self/fd/%d", fds[file]);
	}
	fuzz_require(!ftruncate(fds[file], 0) &&
			     !pwrite_all(fds[file], contents.data, contents.size, 0),
		     "the harness can't write its file");
	return paths[file];
}

void fuzz_check_output(bool json)
{
	fflush(results.stream);
	for (size_t i = 0; i < results.size; i++) {
		unsigned char byte = (unsigned char)results.text[i];

		if (byte < ' ' && !isspace(byte))
			fuzz_require(false, "the result holds a control character");
	}
	if (json) {
		json_t *root = json_loadb(results.text, results.size, 0, NULL);

		fuzz_require(root != NULL, "the result is no JSON");
		json_decref(root);
	}
	rewind(results.stream);
}

static enum exit_status run_command(const struct strlist *words, bool json)
{
	for (size_t i = 0; i < REGISTRY_SIZE(bootvet_commands); i++) {
		const struct command *command = REGISTRY_AT(bootvet_commands, i);
		enum exit_status status;

		if (!streq(command->name, words->items[0]))
			continue;
		optind = 1;
		status = command->run(command, (int)words->count, words->items);
		fuzz_check_output(json && status != EXIT_ERROR);
		return status;
	}
	fuzz_require(false, "the harness names no command");
	return EXIT_ERROR;
}

enum exit_status fuzz_command(const char *const *words)
{
	auto_strlist struct strlist list = { 0 };
	enum exit_status status;

	do
		xadd(&list, *words);
	while (*++words);
	status = run_command(&list, false);
	xadd(&list, "--json");
	if (status != EXIT_ERROR)
		fuzz_require(run_command(&list, true) == status, "--json changes the exit status");
	return status;
}

static void give_up(int number)
{
	static const char text[] = "FINDING: the input takes too long\n";

	(void)number;
	if (write(STDERR_FILENO, text, sizeof(text) - 1) < 0)
		_exit(1);
	abort();
}

static void limit_time(time_t seconds)
{
	setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = seconds }, NULL);
}

static void prepare(void)
{
	stdout = results.stream = xmemstream(&results.text, &results.size);
	stderr = messages.stream = xmemstream(&messages.text, &messages.size);
	signal(SIGPROF, give_up);
	/* So that no input starts a program, as one in lzo would. */
	setenv("PATH", "/nonexistent", 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	bool refused;

	if (!results.stream)
		prepare();
	rewind(messages.stream);
	limit_time(MOST_SECONDS);
	refused = fuzz_one((struct bytes){ data, size }) == EXIT_ERROR;
	limit_time(0);
	fuzz_require(!refused || ftell(messages.stream) > 0, "it is refused with no message");
	/* A seed that the parser refuses would leave the fuzzer outside it. */
	fuzz_require(!refused || !getenv("FUZZ_SEEDS"), "a seed is refused");
	return 0;
}
