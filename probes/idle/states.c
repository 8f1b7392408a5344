/* The cpuidle driver, its governor and its table of states. */
#include "lib/number.h"
#include "probes/idle/idle.h"

/* Any CPU may tell, since a paste may have each line for other CPUs. */
static void read_attribute(const struct machine *machine, const struct idle_setup *setup,
			   size_t index, const char *name, char *buffer, size_t size)
{
	buffer[0] = '\0';
	for (size_t i = 0; i < setup->cpu_count; i++)
		if (!machine_value(machine, buffer, size, SYSFS_STATE "/%s", setup->cpus[i].id,
				   index, name))
			return;
}

static int64_t read_microseconds(const struct machine *machine, const struct idle_setup *setup,
				 size_t index, const char *name)
{
	uint32_t value = 0;
	char text[24];

	read_attribute(machine, setup, index, name, text, sizeof(text));
	return parse_u32(text, &value) ? -1 : (int64_t)value;
}

/* "MWAIT 0x60" from intel_idle's tables; with "ACPI FFH " or "ACPI LPI " from the firmware's. */
static int hint_of(const char *desc)
{
	const char *word = strstr(desc, "MWAIT ");
	uint32_t hint = 0;

	return !word || parse_u32(word + strlen("MWAIT "), &hint) || hint > 0xff ? NO_HINT
										 : (int)hint;
}

/* intel_idle.states_off shows in default_status just as the driver's own choice does. */
static enum idle_disabler find_disabler(const struct idle_setup *setup, size_t index,
					bool off_by_default)
{
	long mask = parameter_number(&setup->cmdline, PARAMETER_STATES_OFF);

	if (mask > 0 && mask >> index & 1)
		return DISABLED_BY_CMDLINE;
	return off_by_default ? DISABLED_BY_DRIVER : DISABLED_BY_USER;
}

static int read_switches(const struct machine *machine, const struct idle_setup *setup,
			 struct idle_state *state)
{
	bool off_by_default, told = false;
	char status[16];
	int err = 0;

	read_attribute(machine, setup, state->index, "default_status", status, sizeof(status));
	off_by_default = streq(status, "disabled");
	for (size_t i = 0; !err && i < setup->cpu_count; i++) {
		uint32_t cpu = setup->cpus[i].id;
		uint64_t disable = 0;

		if (machine_u64(machine, &disable, SYSFS_STATE "/disable", cpu, state->index))
			continue;
		told = true;
		if (disable)
			err = cpu_list_add(&state->disabled, cpu);
		else
			state->enabled = true;
	}
	if (!told)
		state->enabled = !off_by_default;
	if (state->disabled.count || !state->enabled)
		state->disabled_by = find_disabler(setup, state->index, off_by_default);
	return err;
}

static int read_state(const struct machine *machine, struct idle_setup *setup, size_t index)
{
	struct idle_state *state = &setup->states[setup->state_count++];

	state->index = index;
	read_attribute(machine, setup, index, "name", state->name, sizeof(state->name));
	read_attribute(machine, setup, index, "desc", state->desc, sizeof(state->desc));
	if (!state->name[0])
		snprintf(state->name, sizeof(state->name), "state%u", (unsigned int)index);
	state->hint = hint_of(state->desc);
	state->latency = read_microseconds(machine, setup, index, "latency");
	state->residency = read_microseconds(machine, setup, index, "residency");
	return read_switches(machine, setup, state);
}

/* A bit for each state that any CPU has a folder for. */
static uint32_t find_states(const struct machine *machine, const struct idle_setup *setup)
{
	uint32_t found = 0;

	for (size_t i = 0; i < setup->cpu_count; i++) {
		auto_strlist struct strlist names = { 0 };

		machine_list(machine, &names, SYSFS_CPU "/cpu%u/cpuidle", setup->cpus[i].id);
		for (size_t n = 0; n < names.count; n++) {
			uint32_t index = 0;

			if (starts_with(names.items[n], "state") &&
			    !parse_u32(names.items[n] + strlen("state"), &index) &&
			    index < IDLE_MAX_STATES)
				found |= 1U << index;
		}
	}
	return found;
}

/* Linux 7.3 began with names such as C1_LPI, and then moved the mark to the description. */
bool state_is_intel_idles_acpi(const struct idle_state *state)
{
	return strstr(state->name, "_ACPI") || strstr(state->name, "_LPI") ||
	       starts_with(state->desc, "ACPI LPI MWAIT");
}

bool state_is_native(const struct idle_state *state)
{
	return starts_with(state->desc, "MWAIT 0x") && state->hint != NO_HINT;
}

/* Each driver names and describes its states in its own way, so a paste needn't name it. */
static const char *infer_driver(const struct idle_setup *setup)
{
	const char *driver = "";

	for (size_t i = 0; i < setup->state_count; i++) {
		const struct idle_state *state = &setup->states[i];

		if (state_is_intel_idles_acpi(state) || state_is_native(state))
			return "intel_idle";
		if (state->name[0] == 'C' && starts_with(state->desc, "ACPI"))
			driver = "acpi_idle";
	}
	return driver;
}

int states_read(const struct machine *machine, struct idle_setup *setup)
{
	uint32_t found = find_states(machine, setup);
	int err = 0;

	machine_value(machine, setup->driver, sizeof(setup->driver),
		      SYSFS_CPU "/cpuidle/current_driver");
	if (machine_value(machine, setup->governor, sizeof(setup->governor),
			  SYSFS_CPU "/cpuidle/current_governor_ro"))
		machine_value(machine, setup->governor, sizeof(setup->governor),
			      SYSFS_CPU "/cpuidle/current_governor");
	for (size_t index = 0; !err && index < IDLE_MAX_STATES; index++)
		if (found >> index & 1)
			err = read_state(machine, setup, index);
	if (!setup->driver[0])
		snprintf(setup->driver, sizeof(setup->driver), "%s", infer_driver(setup));
	return err;
}
