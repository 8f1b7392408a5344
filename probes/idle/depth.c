/* Which states are deep, and whose table they are. What nothing shows stays unknown. */
#include "probes/idle/idle.h"

#define HINT_C6 0x20
/* In intel_idle's tables, C1 and C1E take 10 us at most, and no state above C6 takes 100. */
#define SLOWEST_C1_US 10
#define SURELY_DEEP_US 100
/* From this release on, a state from _LPI may bear any name that the firmware gives it. */
#define FREE_NAMES_SINCE "7.3"

static bool is_polling(const struct idle_state *state)
{
	return streq(state->name, "POLL") || strstr(state->desc, "POLL IDLE");
}

/* A small latency tells nothing where the firmware gives every state one. */
static enum state_depth depth_by_latency(const struct idle_setup *setup,
					 const struct idle_state *state)
{
	bool plausible = setup->states[setup->state_count - 1].latency >= SURELY_DEEP_US;

	if (state->latency < 0 || setup->cmdline.given[PARAMETER_TABLE])
		return DEPTH_UNKNOWN;
	if (state->latency >= SURELY_DEEP_US)
		return DEPTH_DEEP;
	return state->latency <= SLOWEST_C1_US && plausible ? DEPTH_SHALLOW : DEPTH_UNKNOWN;
}

static enum state_depth depth_of(const struct idle_setup *setup, const struct idle_state *state)
{
	bool second_is_deep = setup->foreign || setup->family->traits & CC6_OF_XEON_PHI;

	if (state->hint != NO_HINT)
		return hint_depth(state->hint) >= (second_is_deep ? 2 : hint_depth(HINT_C6))
			       ? DEPTH_DEEP
			       : DEPTH_SHALLOW;
	/* ACPI enters C2 and deeper states through a port where it doesn't use MWAIT. */
	if (starts_with(state->desc, "ACPI IOPORT"))
		return DEPTH_DEEP;
	if (is_polling(state) || streq(state->desc, "ACPI HLT") ||
	    starts_with(state->name, "haltpoll"))
		return DEPTH_SHALLOW;
	return depth_by_latency(setup, state);
}

void depths_find(struct idle_setup *setup)
{
	for (size_t i = 0; i < setup->state_count; i++)
		setup->states[i].depth = depth_of(setup, &setup->states[i]);
}

bool depth_lacks_hint(const struct idle_state *state)
{
	return state->hint == NO_HINT && state->depth != DEPTH_SHALLOW &&
	       !starts_with(state->desc, "ACPI IOPORT");
}

/* For a paste without descriptions: whether names such as C6 can only be the driver's own. */
static bool names_are_native(const struct machine *machine, const struct idle_setup *setup)
{
	char release[72];

	if (!machine_value(machine, release, sizeof(release), "/proc/sys/kernel/osrelease") &&
	    strverscmp(release, FREE_NAMES_SINCE) < 0)
		return true;
	return setup->model && setup->model->table_in &&
	       !parameter_on(&setup->cmdline, PARAMETER_NO_NATIVE);
}

void table_find(const struct machine *machine, struct idle_setup *setup)
{
	bool native = false, strange = false, by_name = names_are_native(machine, setup);

	if (!streq(setup->driver, "intel_idle"))
		return;
	for (size_t i = 0; i < setup->state_count; i++) {
		const struct idle_state *state = &setup->states[i];

		if (state_is_intel_idles_acpi(state) || starts_with(state->desc, "ACPI")) {
			setup->table = TABLE_ACPI;
			return;
		}
		if (is_polling(state))
			continue;
		if (strchr(state->name, '_') || (state->desc[0] && !state_is_native(state)))
			strange = true;
		else
			native |= state->desc[0] || (by_name && state->name[0] == 'C');
	}
	setup->table = native && !strange ? TABLE_NATIVE : TABLE_NONE;
}
