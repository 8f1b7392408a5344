#include "host/target/target.h"

#include <math.h>

#define set json_object_set_new
#define append json_array_append_new

static json_t *known_text(const char *text)
{
	return json_text(text[0] ? text : NULL);
}

static json_t *count(double value)
{
	return value >= 0 && value < (double)INT64_MAX ? json_integer((json_int_t)value)
						       : json_null();
}

static json_t *hint(const struct idle_state *state)
{
	return state && state->hint != NO_HINT ? json_sprintf("0x%02x", (unsigned int)state->hint)
					       : json_null();
}

static json_t *cpu_json(const struct idle_setup *setup)
{
	json_t *cpu = json_object();

	set(cpu, "model", known_text(setup->brand));
	set(cpu, "vendor", known_text(setup->vendor));
	set(cpu, "family", count(setup->family_number ? (double)setup->family_number : NAN));
	set(cpu, "model_id", count(setup->family_number ? (double)setup->model_number : NAN));
	set(cpu, "code_name", json_text(setup->model ? setup->model->name : NULL));
	set(cpu, "cpus", count((double)setup->cpu_count));
	set(cpu, "hybrid", json_boolean(setup->hybrid));
	set(cpu, "virtual", json_boolean(setup->hypervisor));
	set(cpu, "mwait_substates",
	    setup->has_substates ? json_sprintf("0x%08x", setup->substates) : json_null());
	return cpu;
}

static json_t *state_json(const struct idle_study *study, size_t s)
{
	const struct idle_state *state = &study->setup.states[s];
	const struct core_group *all = &study->window.groups[CORE_ANY];
	json_t *object = json_object(), *disabled = json_array();

	for (size_t i = 0; i < state->disabled.count; i++)
		append(disabled, json_integer(state->disabled.ids[i]));
	set(object, "name", json_text(state->name));
	set(object, "hint", hint(state));
	set(object, "idle_share", json_number(all->idle_share[s]));
	set(object, "deep",
	    state->depth == DEPTH_UNKNOWN ? json_null() : json_boolean(state->depth == DEPTH_DEEP));
	set(object, "latency_us", count((double)state->latency));
	set(object, "residency_us", count((double)state->residency));
	set(object, "enabled", json_boolean(state->enabled));
	set(object, "disabled_by", json_text(disabler_name(state->disabled_by)));
	set(object, "disabled_on", disabled);
	set(object, "time_us", count(all->counts[s][STATE_TIME]));
	set(object, "usage", count(all->counts[s][STATE_USAGE]));
	set(object, "above", count(all->counts[s][STATE_ABOVE]));
	set(object, "below", count(all->counts[s][STATE_BELOW]));
	set(object, "timer_entries",
	    count(study->timers.count ? (double)timers_entries(&study->timers, s) : NAN));
	return object;
}

static json_t *residency_json(const double *residency, enum idle_counter first,
			      enum idle_counter last)
{
	json_t *object = json_object();

	for (enum idle_counter counter = first; counter <= last; counter++)
		if (!isnan(residency[counter]))
			set(object, idle_counter_kinds[counter].name,
			    json_number(residency[counter]));
	return object;
}

static json_t *watts_json(const double *watts)
{
	json_t *object = json_object();

	for (enum energy_domain domain = 0; domain < ENERGY_DOMAINS; domain++)
		set(object, energy_domain_name(domain), json_number(watts[domain]));
	return object;
}

static json_t *cores_json(const struct idle_study *study, enum core_kind kind)
{
	const struct core_group *group = &study->window.groups[kind];
	json_t *object = json_object(), *shares = json_object();

	for (size_t s = 0; s < study->setup.state_count; s++)
		set(shares, study->setup.states[s].name, json_number(group->idle_share[s]));
	set(object, "kind", json_text(core_kind_name(kind)));
	set(object, "cpus", count((double)group->cpu_count));
	set(object, "idle_shares", shares);
	set(object, "asked_deep", json_number(group->asked_deep));
	set(object, "residency", residency_json(group->residency, COUNTER_CC1, COUNTER_CC7));
	set(object, "deep", json_number(group->deep));
	set(object, "busy", json_number(group->busy));
	set(object, "busy_mhz", json_number(group->busy_mhz));
	set(object, "wakeups", json_number(group->wakeups));
	return object;
}

static json_t *package_json(const struct idle_study *study, size_t index)
{
	const struct idle_package *package = &study->setup.packages[index];
	const struct package_window *window = &study->window.packages[index];
	json_t *object = json_object(), *limit = json_null();

	if (package->limit == LIMIT_NONE)
		limit = json_string("none");
	else if (package->limit != LIMIT_UNKNOWN)
		limit = json_sprintf("PC%d", package->limit);
	set(object, "id", json_integer(package->id));
	set(object, "limit", limit);
	set(object, "locked",
	    package->has_config ? json_boolean(package->config & PACKAGE_CONFIG_LOCKED)
				: json_null());
	set(object, "residency", residency_json(window->residency, COUNTER_PC2, COUNTER_PC10));
	set(object, "deep", json_number(window->deep));
	set(object, "watts", watts_json(window->watts));
	return object;
}

static json_t *timers_json(const struct idle_study *study)
{
	json_t *steps = json_array();

	for (size_t t = 0; t < study->timers.count; t++) {
		const struct timer_sweep *sweep = &study->timers.sweeps[t];

		for (size_t i = 0; i < sweep->step_count; i++) {
			const struct timer_step *step = &sweep->steps[i];
			const struct idle_state *state = timer_step_state(&study->setup, step);
			json_t *object = json_object();

			set(object, "cpu", json_integer(sweep->cpu));
			set(object, "kind", json_text(core_kind_name(sweep->kind)));
			set(object, "sleep_us", json_integer(step->sleep_us));
			set(object, "sleeps", json_integer(step->sleeps));
			set(object, "state", json_text(state ? state->name : NULL));
			set(object, "median_us", json_number(step->median_us));
			set(object, "worst_us", json_number(step->worst_us));
			append(steps, object);
		}
	}
	return steps;
}

static json_t *interrupts_json(const struct idle_window *window)
{
	json_t *array = json_array();

	for (size_t i = 0; i < window->interrupt_count; i++) {
		const struct interrupt *interrupt = &window->interrupts[i];

		append(array,
		       json_pack("{s:o,s:o,s:o,s:o}", "id", json_text(interrupt->id), "name",
				 known_text(interrupt->name), "count", count(interrupt->count),
				 "rate", json_number(interrupt->count / window->seconds)));
	}
	return array;
}

static json_t *findings_json(const struct idle_study *study)
{
	json_t *array = json_array();

	for (size_t i = 0; i < study->finding_count; i++) {
		const struct idle_finding *finding = &study->findings[i];

		append(array, json_pack("{s:s,s:s,s:o}", "id", finding->id, "severity",
					idle_severity_name(finding->severity), "message",
					json_text(finding->message)));
	}
	return array;
}

static json_t *absences_json(const struct idle_study *study)
{
	struct idle_absence absences[IDLE_MAX_ABSENCES];
	size_t absence_count = study_absences(study, absences);
	json_t *array = json_array();

	for (size_t i = 0; i < absence_count; i++)
		append(array, json_pack("{s:s,s:s}", "what", absences[i].what, "reason",
					absences[i].reason));
	return array;
}

json_t *study_json(const struct idle_study *study)
{
	static const char *const windows[] = { NULL, "boot", "window" };
	const struct idle_setup *setup = &study->setup;
	json_t *root = json_object(), *states = json_array(), *cores = json_array();
	json_t *packages = json_array();

	for (size_t s = 0; s < setup->state_count; s++)
		append(states, state_json(study, s));
	for (enum core_kind kind = 0; kind < (setup->hybrid ? CORE_KINDS : 1); kind++)
		append(cores, cores_json(study, kind));
	for (size_t i = 0; i < setup->package_count; i++)
		append(packages, package_json(study, i));

	set(root, "verdict", json_text(idle_verdict_name(study->verdict)));
	set(root, "core_verdict", json_text(idle_verdict_name(study->core_verdict)));
	set(root, "package_verdict", json_text(idle_verdict_name(study->package_verdict)));
	set(root, "findings", findings_json(study));
	set(root, "cpu", cpu_json(setup));
	set(root, "driver", known_text(setup->driver));
	set(root, "governor", known_text(setup->governor));
	set(root, "table", json_text(table_name(setup->table)));
	set(root, "deepest_hint", hint(setup_deepest(setup)));
	set(root, "span", json_text(windows[study->window.kind]));
	set(root, "seconds", json_number(study->window.seconds));
	set(root, "states", states);
	set(root, "cores", cores);
	set(root, "packages", packages);
	set(root, "watts", watts_json(study->window.watts));
	set(root, "smis", count(study->window.smis));
	set(root, "interrupts", interrupts_json(&study->window));
	set(root, "timers", timers_json(study));
	set(root, "driverless", json_texts(&setup->driverless));
	set(root, "absent", absences_json(study));
	return root;
}
