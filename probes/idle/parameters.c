#include "lib/cmdline.h"
#include "probes/idle/idle.h"

#include <errno.h>

static const struct {
	const char *name;
	/* Where sysfs shows it to everybody, and what it shows when it is not given. */
	const char *file, *usual;
} parameters[PARAMETER_COUNT] = {
	[PARAMETER_IDLE] = { .name = "idle" },
	[PARAMETER_CPUIDLE_OFF] = { "cpuidle.off", "cpuidle/parameters/off", "0" },
	[PARAMETER_MAX_CSTATE] = { "intel_idle.max_cstate", "intel_idle/parameters/max_cstate",
				   "9" },
	[PARAMETER_STATES_OFF] = { "intel_idle.states_off", "intel_idle/parameters/states_off",
				   "0" },
	[PARAMETER_NO_ACPI] = { "intel_idle.no_acpi", "intel_idle/parameters/no_acpi", "N" },
	[PARAMETER_NO_NATIVE] = { "intel_idle.no_native", "intel_idle/parameters/no_native", "N" },
	[PARAMETER_TABLE] = { .name = "intel_idle.table" },
	[PARAMETER_ACPI_MAX_CSTATE] = { .name = "processor.max_cstate" },
	[PARAMETER_NO_CST] = { .name = "processor.nocst" },
	[PARAMETER_ACPI] = { .name = "acpi" },
	[PARAMETER_NOHZ] = { .name = "nohz" },
};

int parameters_split(const char *text, struct strlist *words)
{
	auto_free char *own = strndup(text, cmdline_kernel_part(text));

	/* A paste may end inside quotes, and its words count even so. */
	if (!own || cmdline_words(own, words) == -ENOMEM)
		return -ENOMEM;
	/* See parameq() in kernel/params.c. */
	for (size_t i = 0; i < words->count; i++)
		for (char *at = words->items[i]; *at && *at != '='; at++)
			if (*at == '-')
				*at = '_';
	return 0;
}

static void give(struct idle_cmdline *cmdline, size_t parameter, const char *value)
{
	cmdline->given[parameter] = true;
	snprintf(cmdline->values[parameter], sizeof(cmdline->values[parameter]), "%s", value);
}

int parameters_read(const struct machine *machine, struct idle_cmdline *cmdline)
{
	auto_strlist struct strlist words = { 0 };
	auto_free char *text = NULL;
	int err = machine_text(machine, &text, "/proc/cmdline");

	*cmdline = (struct idle_cmdline){ 0 };
	if (!err)
		err = parameters_split(text, &words);
	for (size_t i = 0; i < PARAMETER_COUNT; i++) {
		const char *written = cmdline_value(&words, parameters[i].name);
		char value[sizeof(cmdline->values[0])];

		if (parameters[i].file &&
		    !machine_value(machine, value, sizeof(value), "/sys/module/%s",
				   parameters[i].file) &&
		    !streq(value, parameters[i].usual))
			give(cmdline, i, value);
		if (written)
			give(cmdline, i, written);
	}
	return err;
}

const char *parameter_name(enum idle_parameter parameter)
{
	return parameters[parameter].name;
}

bool parameter_is(const struct idle_cmdline *cmdline, enum idle_parameter parameter,
		  const char *value)
{
	return cmdline->given[parameter] && streq(cmdline->values[parameter], value);
}

bool parameter_on(const struct idle_cmdline *cmdline, enum idle_parameter parameter)
{
	/* A switch without a value is on, and strchr() finds the NUL. */
	return cmdline->given[parameter] && (strchr("yYtT1", cmdline->values[parameter][0]) ||
					     !strcasecmp(cmdline->values[parameter], "on"));
}

long parameter_number(const struct idle_cmdline *cmdline, enum idle_parameter parameter)
{
	const char *value = cmdline->values[parameter];
	char *end;
	long number = strtol(value, &end, 0);

	return end == value || *end || number < 0 ? -1 : number;
}
