/* What the kernel's command line says about idle. */
#pragma once

#include "lib/machine.h"

enum idle_parameter {
	PARAMETER_IDLE,
	PARAMETER_CPUIDLE_OFF,
	PARAMETER_MAX_CSTATE,
	PARAMETER_STATES_OFF,
	PARAMETER_NO_ACPI,
	PARAMETER_NO_NATIVE,
	PARAMETER_TABLE,
	PARAMETER_ACPI_MAX_CSTATE,
	PARAMETER_NO_CST,
	PARAMETER_ACPI,
	PARAMETER_NOHZ,
	PARAMETER_COUNT,
};

struct idle_cmdline {
	bool given[PARAMETER_COUNT];
	char values[PARAMETER_COUNT][24];
};

/* The words that are the kernel's own, with '_' for '-' in their names. */
int parameters_split(const char *text, struct strlist *words);
/* Returns -ENOENT if the command line itself is absent; sysfs may have shown some of it even so. */
int parameters_read(const struct machine *machine, struct idle_cmdline *cmdline);

const char *parameter_name(enum idle_parameter parameter);
bool parameter_is(const struct idle_cmdline *cmdline, enum idle_parameter parameter,
		  const char *value);
/* Given as a switch that is on. */
bool parameter_on(const struct idle_cmdline *cmdline, enum idle_parameter parameter);
/* -1 if it is not given, or is no number. */
long parameter_number(const struct idle_cmdline *cmdline, enum idle_parameter parameter);
