/* A job's log, through to its slots; and a device's configuration, through to its commands. */
#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/shorthand.h"

#define SLOTS 3

static int take_slot(void *data, uint32_t slot, enum slot_status status, const char *log,
		     size_t size)
{
	uint32_t *last = data;

	(void)status;
	fuzz_require(slot == ++*last && slot <= SLOTS, "a slot is counted out of its turn");
	fuzz_require(size && log[size - 1] == '\n', "a slot's log ends inside a line");
	return 0;
}

static int read_log(struct bytes input)
{
	uint32_t last = 0;
	CLEANUP(reader_free)
	struct reader reader = {
		.sweep = 1,
		.machine = "m",
		.first = 1,
		.last = SLOTS,
		.on_slot = take_slot,
		.data = &last,
	};
	auto_blob struct blob log = { 0 };
	int err;

	shorthand_expand(input, &log);
	err = reader_feed(&reader, (const char *)log.data, log.size);
	return err ? err : reader_finish(&reader);
}

static int read_device(struct bytes input)
{
	json_auto_t *configuration = tree_from_yaml((const char *)input.data, input.size, NULL);
	auto_strlist struct strlist commands = { 0 };
	auto_method struct method method = { 0 };
	auto_free char *typed = NULL;
	int err = method_read(configuration, "m", NULL, &method);

	if (err || method_is_qemu(&method))
		return err;
	method_commands(&method, "bootvet.slot=1", "archive", &commands);
	typed = xjoin(&commands, "\n");
	fuzz_require(typed && strstr(typed, "bootvet.slot=1"), "no command gives the command line");
	return 0;
}

enum exit_status fuzz_one(struct bytes input)
{
	int err = read_log(fuzz_part(&input));

	return err || (input.size && read_device(input)) ? EXIT_ERROR : EXIT_WELL;
}
