#include "host/base/base.h"
#include "host/target/target.h"

#include <math.h>

static const char *const kind_labels[CORE_KINDS] = { "cores", "P-cores", "E-cores" };

static void print_labelled(const char *label, const char *text)
{
	auto_free char *start = xasprintf("  %s ", label);

	print_wrapped(start, 12, "%s", text);
}

static void print_driver(const struct idle_study *study)
{
	const struct idle_setup *setup = &study->setup;
	const struct idle_state *deepest = setup_deepest(setup), *last = NULL;

	for (size_t s = 0; s < setup->state_count; s++)
		if (setup->states[s].enabled)
			last = &setup->states[s];
	if (!setup->driver[0])
		printf("the idle driver is not known");
	else if (streq(setup->driver, "none"))
		printf("no idle driver");
	else
		printf("%s", setup->driver);
	if (setup->table != TABLE_NONE)
		printf(setup->table == TABLE_ACPI ? " with ACPI's states" : " with its own table");
	if (last && last->depth == DEPTH_DEEP && last->hint == NO_HINT)
		printf(", down to %s", last->name);
	else if (deepest)
		printf(", down to %s (MWAIT 0x%02x)", deepest->name, (unsigned int)deepest->hint);
	else if (setup->table != TABLE_NONE || (last && last->depth == DEPTH_UNKNOWN))
		printf(", to a depth that is not known");
	puts(setup->hypervisor ? ", in a virtual machine" : "");
}

static void print_answer(const struct idle_study *study)
{
	const struct idle_finding *finding = study_headline(study);

	printf("%s: ", idle_verdict_name(study->verdict));
	if (finding)
		printf("%s\n  driver    ", finding->headline);
	print_driver(study);
}

static void print_machine(const struct idle_study *study)
{
	const struct idle_setup *setup = &study->setup;
	auto_free char *cpu = xstrdup(setup->brand);

	if (setup->model)
		xappend(&cpu, cpu[0] ? " (%s)" : "%s", setup->model->name);
	print_field("cpu", "%s%s%zu CPU%s", cpu, cpu[0] ? ", " : "", setup->cpu_count,
		    setup->cpu_count == 1 ? "" : "s");
	print_field("governor", "%s", setup->governor);
	if (setup->has_substates && setup->intel)
		print_field("mwait", "CPUID leaf 5 offers the sub-states 0x%08x", setup->substates);
	if (study->window.by_tool)
		print_field("window", "as the pasted tool measured it");
	else if (study->window.kind == WINDOW_SINCE_BOOT)
		print_field("window", "since boot");
	else if (!isnan(study->window.seconds))
		print_field("window", "%.1f s", study->window.seconds);
	else if (study->window.kind == WINDOW_MEASURED)
		print_field("window", "between the two captures");
	print_field("verdicts", "cores %s, package %s", idle_verdict_name(study->core_verdict),
		    idle_verdict_name(study->package_verdict));
	for (size_t i = 0; i < study->finding_count; i++) {
		const struct idle_finding *finding = &study->findings[i];
		auto_free char *text = xasprintf("%s: %s", finding->id, finding->message);

		putchar('\n');
		print_labelled(idle_severity_name(finding->severity), text);
	}
}

static void print_cell(int width, int decimals, double value, const char *unit)
{
	if (isfinite(value) && value >= 0)
		printf(" %*.*f%s", width - (int)strlen(unit), decimals, value, unit);
	else
		printf(" %*s", width, "-");
}

static void print_state(const struct idle_study *study, size_t s)
{
	const struct idle_state *state = &study->setup.states[s];
	const struct core_group *groups = study->window.groups;
	const double *counts = groups[CORE_ANY].counts[s];

	printf("  %-9.9s", state->name);
	if (state->hint == NO_HINT)
		printf(" %4s", "-");
	else
		printf(" 0x%02x", (unsigned int)state->hint);
	print_cell(8, 0, (double)state->latency, " us");
	print_cell(8, 0, (double)state->residency, " us");
	for (enum core_kind kind = 0; kind < (study->setup.hybrid ? CORE_KINDS : 1); kind++)
		print_cell(8, 2, 100 * groups[kind].idle_share[s], "%");
	print_cell(12, 0, counts[STATE_USAGE], "");
	print_cell(9, 1, 100 * counts[STATE_ABOVE] / counts[STATE_USAGE], "%");
	print_cell(12, 1, 100 * counts[STATE_BELOW] / counts[STATE_USAGE], "%");
	putchar('\n');
}

static void print_disabled(const struct idle_state *state)
{
	static const char *const by[] = { NULL, "by the driver's default", "by the command line",
					  "through sysfs" };
	char cpus[48];

	if (state->disabled_by == DISABLED_BY_NOBODY)
		return;
	print_field("disabled", "%s, %s, on %s%s", state->name, by[state->disabled_by],
		    state->enabled ? "CPUs " : "all CPUs",
		    state->enabled ? cpu_list_format(&state->disabled, cpus, sizeof(cpus)) : "");
}

static void print_requests(const struct idle_study *study)
{
	const struct idle_setup *setup = &study->setup;

	if (!setup->state_count)
		return;
	printf("\nWhat the kernel asked for, as shares of the idle time\n"
	       "  state     hint  latency   target    share%s      entries  too deep  too "
	       "shallow\n",
	       setup->hybrid ? "  P-cores  E-cores" : "");
	for (size_t s = 0; s < setup->state_count; s++)
		print_state(study, s);
	for (size_t s = 0; s < setup->state_count; s++)
		print_disabled(&setup->states[s]);
}

/* Adds to a list with commas, unless the value is not known. */
static void add_figure(char **text, const char *name, int decimals, double value, const char *unit)
{
	if (isfinite(value))
		xappend(text, "%s%s %.*f%s", *text ? ", " : "", name, decimals, value, unit);
}

static void add_residencies(char **text, const double *residency, enum idle_counter first,
			    enum idle_counter last)
{
	for (enum idle_counter counter = first; counter <= last; counter++)
		add_figure(text, idle_counter_kinds[counter].name, 2, 100 * residency[counter],
			   "%");
}

/* Prints the heading before the first row that has something to say. */
static void print_row(const char **heading, const char *label, const char *text)
{
	if (!text)
		return;
	if (*heading)
		printf("\n%s\n", *heading);
	*heading = NULL;
	print_labelled(label, text);
}

static void print_package(const char **heading, const struct idle_study *study, size_t index)
{
	const struct idle_package *package = &study->setup.packages[index];
	const struct package_window *window = &study->window.packages[index];
	auto_free char *label = xasprintf("package %u", package->id);
	auto_free char *states = NULL, *watts = NULL;

	add_residencies(&states, window->residency, COUNTER_PC2, COUNTER_PC10);
	for (enum energy_domain domain = 0; domain < ENERGY_DOMAINS; domain++)
		add_figure(&watts, energy_domain_name(domain), 2, window->watts[domain], " W");
	print_row(heading, label, states);
	print_row(heading, states ? "" : label, watts);
}

static void print_silicon(const struct idle_study *study)
{
	const char *heading = "What the silicon did, as shares of all the time";
	bool hybrid = study->setup.hybrid;

	for (enum core_kind kind = hybrid; kind < (hybrid ? CORE_KINDS : 1); kind++) {
		const struct core_group *group = &study->window.groups[kind];
		auto_free char *text = NULL;

		add_residencies(&text, group->residency, COUNTER_CC1, COUNTER_CC7);
		add_figure(&text, "busy", 2, 100 * group->residency[COUNTER_MPERF], "%");
		add_figure(&text, "at", 0, group->busy_mhz, " MHz");
		print_row(&heading, kind_labels[kind], text);
	}
	for (size_t i = 0; i < study->setup.package_count; i++)
		print_package(&heading, study, i);
}

static void print_wakeups(const struct idle_window *window)
{
	const char *heading = "What woke it";
	auto_free char *total = NULL;

	add_figure(&total, "wake-ups", 1, window->groups[CORE_ANY].wakeups, " a second");
	add_figure(&total, "SMIs", 0, window->smis, "");
	print_row(&heading, "in all", total);
	for (size_t i = 0; i < window->interrupt_count; i++) {
		const struct interrupt *interrupt = &window->interrupts[i];
		auto_free char *text =
			isnan(window->seconds)
				? xasprintf("%.0f times: %s", interrupt->count, interrupt->name)
				: xasprintf("%.1f a second: %s", interrupt->count / window->seconds,
					    interrupt->name);

		print_row(&heading, interrupt->id, text);
	}
}

static void print_timers(const struct idle_study *study)
{
	const struct idle_setup *setup = &study->setup;
	auto_free char *never = NULL;

	for (size_t t = 0; t < study->timers.count; t++) {
		const struct timer_sweep *sweep = &study->timers.sweeps[t];

		printf("\nTimer sweep on CPU %u%s%s\n      sleep  median late   worst late  mostly "
		       "in\n",
		       sweep->cpu, setup->hybrid ? ", one of the " : "",
		       setup->hybrid ? kind_labels[sweep->kind] : "");
		for (size_t i = 0; i < sweep->step_count; i++) {
			const struct timer_step *step = &sweep->steps[i];
			const struct idle_state *state = timer_step_state(setup, step);

			printf("  %6u us %9.1f us %9.1f us  %s\n", step->sleep_us, step->median_us,
			       step->worst_us, state ? state->name : "-");
		}
	}
	if (!study->timers.count || !setup->state_count)
		return;
	for (size_t s = 0; s < setup->state_count; s++)
		if (setup->states[s].enabled && !timers_entries(&study->timers, s))
			xappend(&never, " %s", setup->states[s].name);
	print_field("entered", "every enabled state%s%s", never ? " but" : "", never ? never : "");
}

static void print_absences(const struct idle_study *study)
{
	struct idle_absence absences[IDLE_MAX_ABSENCES];
	size_t count = study_absences(study, absences);
	const char *heading = "What is absent";

	/* A row for each reason. */
	for (size_t i = 0; i < count; i++) {
		auto_free char *text = NULL;

		for (size_t j = i; j < count; j++) {
			if (absences[j].what && streq(absences[j].reason, absences[i].reason)) {
				xappend(&text, "%s%s", text ? ", " : "", absences[j].what);
				absences[j].what = NULL;
			}
		}
		if (text)
			xappend(&text, ": %s", absences[i].reason);
		print_row(&heading, "not read", text);
	}
}

void study_print(const struct idle_study *study)
{
	print_answer(study);
	print_machine(study);
	print_requests(study);
	print_silicon(study);
	print_wakeups(&study->window);
	print_timers(study);
	print_absences(study);
}
