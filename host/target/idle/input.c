#include "host/base/base.h"
#include "host/target/idle/paste.h"
#include "lib/number.h"

#include <limits.h>

#define HINT_C10 0x60
#define HOW_TO_CAPTURE "make one with \"bootvet capture\" or \"grep -r . " SYSFS_CPU "\""

struct input {
	const char *name;
	const struct machine *machine;
	struct idle_setup setup;
	struct paste paste;
	bool told_of_garble;
};

static void input_free(struct input *input)
{
	setup_free(&input->setup);
	machine_close(&input->machine);
	paste_free(&input->paste);
}

static void check_number(struct input *input, const char *path)
{
	auto_strlist struct strlist lines = { 0 };
	auto_free char *text = NULL;
	uint64_t number = 0;

	if (machine_text(input->machine, &text, "%s", path) || !parse_u64(text, &number) ||
	    strlist_split(&lines, text, "\n"))
		return;
	if (!input->told_of_garble && machine_u64(input->machine, &number, "%s", path)) {
		warn("%s: %s is \"%.40s\", which is no number; such values count as absent",
		     input->name, path, lines.count ? lines.items[0] : "");
		input->told_of_garble = true;
	}
}

static void check_numbers(struct input *input, uint32_t cpu)
{
	static const char *const files[] = { "time",	"usage",   "above",    "below",
					     "disable", "latency", "residency" };
	auto_strlist struct strlist registers = { 0 };
	char path[PATH_MAX];

	for (size_t s = 0; s < input->setup.state_count; s++) {
		for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
			snprintf(path, sizeof(path), SYSFS_STATE "/%s", cpu,
				 input->setup.states[s].index, files[i]);
			check_number(input, path);
		}
	}
	machine_list(input->machine, &registers, "/dev/cpu/%u", cpu);
	for (size_t i = 0; i < registers.count; i++) {
		if (starts_with(registers.items[i], "msr@")) {
			snprintf(path, sizeof(path), "/dev/cpu/%u/%s", cpu, registers.items[i]);
			check_number(input, path);
		}
	}
}

/* A tool's table names the states, where nothing else in the paste has. */
static void add_tools_states(struct paste *paste)
{
	if (strstr(paste->capture, "/name:") || strstr(paste->capture, "/desc:"))
		return;
	for (size_t s = 0; s < paste->readout.state_count; s++)
		xappend(&paste->capture, SYSFS_STATE "/name:%s\n", 0, s,
			paste->readout.states[s].name);
}

static int input_read(const char *path, struct input *input)
{
	struct capture_strays strays = { 0 };
	struct paste *paste = &input->paste;
	struct idle_setup *setup = &input->setup;
	auto_free char *text = NULL;
	int err = read_plain_text(path, "unpack it if it is compressed, or " HOW_TO_CAPTURE, &text);

	input->name = streq(path, "-") ? "standard input" : path;
	if (err || paste_read(input->name, text, paste))
		return failure();
	add_tools_states(paste);
	/* Some tools tell nothing that a capture holds, but any machine has a first CPU. */
	if (paste->readout.tool_count)
		xappend(&paste->capture, SYSFS_CPU "/cpu0/online:1\n");
	err = machine_parse(paste->capture, strlen(paste->capture), &input->machine, &strays);
	if (err == -ENODATA)
		return fail(
			"%s is no capture, as no line is a PATH:VALUE of /sys, /proc or /dev, nor "
			"is it from turbostat, cpupower, powertop or pmc_core; " HOW_TO_CAPTURE,
			input->name);
	if (err == -EFBIG)
		return fail(CAPTURE_TOO_LARGE, input->name);
	if (!err)
		err = setup_read(input->machine, setup);
	if (err)
		return fail("can't read %s: %s", input->name, strerror(-err));
	setup->may_be_cut = paste->ends_in_states && setup->state_count &&
			    hint_depth(setup->states[setup->state_count - 1].hint) <
				    (setup_offered_depth(setup) ? setup_offered_depth(setup)
								: hint_depth(HINT_C10));
	/* Tools print much that is of no use here. */
	if (strays.count && !paste->readout.tool_count)
		warn("%s:%zu: passing over a line that is no PATH:VALUE (%zu in all)", input->name,
		     strays.first, strays.count);
	for (size_t i = 0; i < input->setup.cpu_count; i++)
		check_numbers(input, input->setup.cpus[i].id);
	return 0;
}

static bool contradict(const char *a, const char *b)
{
	return a[0] && b[0] && !streq(a, b);
}

static int check_same_machine(const struct input *earlier, const struct input *later)
{
	const struct idle_setup *a = &earlier->setup, *b = &later->setup;
	const char *first = NULL, *second = NULL;

	for (size_t i = 0; i < a->state_count; i++) {
		for (size_t j = 0; j < b->state_count; j++) {
			if (a->states[i].index == b->states[j].index &&
			    contradict(a->states[i].desc, b->states[j].desc)) {
				first = a->states[i].desc;
				second = b->states[j].desc;
			}
		}
	}
	if (contradict(a->driver, b->driver)) {
		first = a->driver;
		second = b->driver;
	}
	if (contradict(a->brand, b->brand)) {
		first = a->brand;
		second = b->brand;
	}
	if (!first)
		return 0;
	return fail("%s has \"%s\" where %s has \"%s\"; give two captures of one machine, from one "
		    "boot",
		    earlier->name, first, later->name, second);
}

static int study_alone(struct input *input, struct idle_study *study)
{
	int err;

	study->setup = input->setup;
	input->setup = (struct idle_setup){ 0 };
	err = study_compare(study, NULL, input->machine);
	if (err)
		return fail("can't read %s: %s", input->name, strerror(-err));
	return readout_apply(NULL, &input->paste.readout, study);
}

int study_from_captures(const struct strlist *paths, struct idle_study *study,
			struct idle_study *before)
{
	CLEANUP(input_free) struct input earlier = { 0 }, later = { 0 };
	struct input *described = &later;
	int err = paths->count > 1 ? input_read(paths->items[0], &earlier) : 0;

	if (!err)
		err = input_read(paths->items[paths->count - 1], &later);
	if (err)
		return err;
	if (paths->count == 1)
		return study_alone(&later, study);
	if (earlier.paste.readout.measured || later.paste.readout.measured)
		return study_alone(&earlier, before) ? failure() : study_alone(&later, study);
	if (check_same_machine(&earlier, &later))
		return failure();
	/* The later one may hold nothing but the counters. */
	if (earlier.setup.driver[0] && (!later.setup.driver[0] || !later.setup.states[0].desc[0]) &&
	    !later.setup.whole)
		described = &earlier;
	study->setup = described->setup;
	described->setup = (struct idle_setup){ 0 };

	err = study_compare(study, earlier.machine, later.machine);
	if (!err)
		err = readout_apply(&earlier.paste.readout, &later.paste.readout, study);
	if (err == -ERANGE)
		return fail(
			"%s is not later than %s in one boot, as its counters are not higher; give "
			"the earlier capture first, or each alone if the machine was restarted",
			later.name, earlier.name);
	return err ? fail("can't read %s: %s", later.name, strerror(-err)) : 0;
}
