#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/number.h"

#include <limits.h>

#define HOW_TO_CAPTURE "make one with \"bootvet capture\" or \"grep -r . " SYSFS_CPU "\""

struct input {
	const char *name;
	const struct machine *machine;
	struct idle_setup setup;
	bool told_of_garble, told_of_repeat;
};

static void input_free(struct input *input)
{
	setup_free(&input->setup);
	machine_close(&input->machine);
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
	if (!input->told_of_repeat && lines.count > 1 && !streq(lines.items[0], lines.items[1])) {
		warn("%s: %s has two values, and the first counts; to compare two readings, put "
		     "each "
		     "in its own file",
		     input->name, path);
		input->told_of_repeat = true;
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

static int input_read(const char *path, struct input *input)
{
	struct capture_strays strays = { 0 };
	auto_free char *text = NULL;
	int err = read_plain_text(path, "unpack it if it is compressed, or " HOW_TO_CAPTURE, &text);

	if (err)
		return err;
	input->name = streq(path, "-") ? "standard input" : path;
	err = machine_parse(text, strlen(text), &input->machine, &strays);
	if (err == -ENODATA)
		return fail("%s is no capture, as no line is a PATH:VALUE of /sys, /proc or "
			    "/dev; " HOW_TO_CAPTURE,
			    input->name);
	if (err == -EFBIG)
		return fail(CAPTURE_TOO_LARGE, input->name);
	if (!err)
		err = setup_read(input->machine, &input->setup);
	if (err)
		return fail("can't read %s: %s", input->name, strerror(-err));
	if (strays.count)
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

int study_from_captures(const struct strlist *paths, struct idle_study *study)
{
	CLEANUP(input_free) struct input earlier = { 0 }, later = { 0 };
	struct input *described = &later;
	int err = paths->count > 1 ? input_read(paths->items[0], &earlier) : 0;

	if (!err)
		err = input_read(paths->items[paths->count - 1], &later);
	if (!err)
		err = check_same_machine(&earlier, &later);
	if (err)
		return err;
	/* The later one may hold nothing but the counters. */
	if (earlier.setup.driver[0] && (!later.setup.driver[0] || !later.setup.states[0].desc[0]) &&
	    !later.setup.whole)
		described = &earlier;
	study->setup = described->setup;
	described->setup = (struct idle_setup){ 0 };

	err = study_compare(study, earlier.machine, later.machine);
	if (err == -ERANGE)
		return fail(
			"%s is not later than %s in one boot, as its counters are not higher; give "
			"the earlier capture first",
			later.name, earlier.name);
	return err ? fail("can't read %s: %s", later.name, strerror(-err)) : 0;
}
