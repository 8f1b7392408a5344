#include "probes/idle/judge/judge.h"

#include <stdarg.h>

PRINTF(2, 0)
static void append(struct idle_finding *finding, const char *format, va_list arguments)
{
	size_t used = strlen(finding->message);

	vsnprintf(finding->message + used, sizeof(finding->message) - used, format, arguments);
}

void say(struct idle_finding *finding, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	append(finding, format, arguments);
	va_end(arguments);
}

void say_headline(struct idle_finding *finding, const char *format, ...)
{
	size_t used = strlen(finding->headline);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(finding->headline + used, sizeof(finding->headline) - used, format, arguments);
	va_end(arguments);
}

struct idle_finding *judge_find(struct idle_judge *judge, enum probe_severity severity,
				const char *id, const char *format, ...)
{
	struct idle_study *study = judge->study;
	struct idle_finding *finding;
	va_list arguments;

	if (study->finding_count < IDLE_MAX_FINDINGS)
		study->finding_count++;
	finding = &study->findings[study->finding_count - 1];
	*finding = (struct idle_finding){ .id = id, .severity = severity };
	va_start(arguments, format);
	append(finding, format, arguments);
	va_end(arguments);
	return finding;
}

void say_cpu(struct idle_finding *finding, const struct idle_setup *setup)
{
	say(finding, "%s", setup->brand[0] ? setup->brand : "this CPU");
	if (setup->family_number)
		say(finding, " (%s%sfamily %u model %u, 0x%X)",
		    setup->model ? setup->model->name : "", setup->model ? ", " : "",
		    setup->family_number, setup->model_number, setup->model_number);
}

bool beyond_judging(const struct idle_setup *setup)
{
	return setup->hypervisor || setup->foreign;
}

enum probe_severity limit_severity(struct idle_judge *judge, bool leaves_deep_state)
{
	leaves_deep_state |= judge->setup->may_be_cut && !judge->driver_explained;
	judge->limited = true;
	judge->cores_held |= !leaves_deep_state;
	return leaves_deep_state || judge->study->in_sweep || beyond_judging(judge->setup)
		       ? SEVERITY_WARN
		       : SEVERITY_FAIL;
}

enum idle_verdict verdict_of_findings(const struct idle_study *study, size_t first)
{
	enum idle_verdict verdict = IDLE_PASS;

	for (size_t i = first; i < study->finding_count; i++) {
		if (study->findings[i].severity == SEVERITY_FAIL)
			return IDLE_FAIL;
		if (study->findings[i].severity == SEVERITY_WARN)
			verdict = IDLE_WARN;
	}
	return verdict;
}

static enum idle_verdict worse(enum idle_verdict a, enum idle_verdict b)
{
	return a > b ? a : b;
}

void study_judge(struct idle_study *study, const struct idle_demands *demands)
{
	struct idle_judge judge = { .study = study, .setup = &study->setup };

	study->finding_count = 0;
	study->core_verdict = study->setup.table != TABLE_NONE && setup_deepest(&study->setup)
				      ? IDLE_PASS
				      : IDLE_UNKNOWN;
	study->package_verdict = IDLE_UNKNOWN;
	judge_cmdline(&judge);
	judge_driver(&judge);
	judge_disabled_states(&judge);
	judge_latency(&judge);
	if (beyond_judging(&study->setup)) {
		study->verdict = study->core_verdict = IDLE_UNKNOWN;
	} else {
		judge_cores(&judge);
		study->core_verdict = worse(study->core_verdict, verdict_of_findings(study, 0));
		judge_packages(&judge);
		/* Most captures can't show the package, and that takes nothing from the cores. */
		study->verdict = worse(study->core_verdict, verdict_of_findings(study, 0));
	}
	judge_demands(&judge, demands);
	if (judge.demand_missed)
		study->verdict = IDLE_FAIL;
	else if (judge.demand_unknown && study->verdict != IDLE_FAIL)
		study->verdict = IDLE_UNKNOWN;
	if (!beyond_judging(&study->setup) && !study->setup.msrs_faked &&
	    (study->package_verdict != IDLE_PASS || judge.demand_missed))
		judge_awake(&judge);
}
