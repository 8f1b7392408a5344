#include "host/base/base.h"
#include "host/kernel/kernel.h"

const char *check_verdict_name(enum check_verdict verdict)
{
	static const char *const names[] = { "runs", "faults", "misbehaves", "unknown" };

	return names[verdict];
}

struct feature_set needs_without_hints(struct feature_set needs)
{
	struct feature_set hints = { 0 };

	feature_set_parse(&hints, "cldemote hle ibt mpx prefetchi prefetchw");
	return feature_set_minus(needs, hints);
}

/* LZCNT is BSR with a prefix that older CPUs ignore. Every other missing feature faults. */
static struct feature_set faulting(struct feature_set missing)
{
	feature_set_remove(&missing, FEATURE_LZCNT);
	return missing;
}

static enum check_verdict decide(const struct scan_result *scan,
				 const struct check_result *judgement)
{
	if (!feature_set_is_empty(judgement->baseline) || scan_is_broken(scan) ||
	    !feature_set_is_empty(faulting(judgement->missing)))
		return CHECK_FAULTS;
	if (!feature_set_is_empty(judgement->missing))
		return CHECK_MISBEHAVES;
	if (scan->unknown || !feature_set_is_empty(judgement->undecided))
		return CHECK_UNKNOWN;
	return CHECK_RUNS;
}

/* Of those that decide the verdict, the feature with the most instructions. */
static enum feature weightiest(const struct scan_result *scan, struct feature_set missing)
{
	struct feature_set deciding =
		feature_set_is_empty(faulting(missing)) ? missing : faulting(missing);
	enum feature most = feature_set_next(deciding, 0);

	for (EACH_FEATURE(feature, deciding))
		if (scan->evidence[feature].instructions > scan->evidence[most].instructions)
			most = feature;
	return most;
}

char *check_rebuild_advice(const char *what, const struct cpu *cpu)
{
	const struct march *best = cpu_march(cpu, MARCH_NOT_RECENT);
	unsigned int level = feature_set_level_met(cpu->processor.has);
	auto_free char *portable = level > 1 ? xasprintf("x86-64-v%u", level) : xstrdup("x86-64");
	auto_free char *named = best ? march_flags(best->name, march_features(best)) : NULL;
	auto_free char *native = march_flags("native", cpu->processor.has);
	char *fix = xasprintf("rebuild %swith -march=%s", what, portable);

	if (best && !streq(best->name, portable))
		xappend(&fix, " or %s", named);
	if (!cpu->named && !streq(cpu->source, "qemu"))
		xappend(&fix, ", or %s on %s machine", native,
			streq(cpu->source, "host") ? "this" : "that");
	return fix;
}

static void explain_missing(const struct scan_result *scan, const struct cpu *cpu,
			    struct check_result *judgement)
{
	enum feature feature = weightiest(scan, judgement->missing);
	struct feature_text names;

	judgement->reason = xasprintf("%s %s, which the CPU lacks",
				      judgement->modules_only ? "its modules need" : "it needs",
				      feature_set_format(judgement->missing, &names));
	if (judgement->verdict == CHECK_MISBEHAVES)
		xappend(&judgement->reason, "; lzcnt then runs as bsr and gives wrong values");
	judgement->evidence = scan_evidence_text(&scan->evidence[feature], feature_name(feature));
	judgement->fix = check_rebuild_advice(judgement->modules_only ? "the modules " : "", cpu);
	if (!judgement->modules_only && scan->declared.symbol && scan->declared.level != 1)
		xappend(&judgement->fix, ", in place of %s", scan->declared.symbol);
}

static void explain_baseline(struct check_result *judgement)
{
	struct feature_text names;

	if (feature_set_has(judgement->baseline, FEATURE_LM))
		judgement->reason = xstrdup("the CPU has no 64-bit mode");
	else
		judgement->reason = xasprintf("the CPU lacks %s, which x86-64 itself includes",
					      feature_set_format(judgement->baseline, &names));
	judgement->fix = xstrdup("no x86-64 kernel runs there; build one for 32 bits (ARCH=i386)");
}

static void explain_leak(const struct scan_result *scan, struct check_result *judgement)
{
	judgement->reason = xstrdup("it has vector instructions in ordinary code, which fault or "
				    "corrupt the registers of programs on any CPU");
	judgement->evidence = scan_evidence_text(&scan->vector_leak, "vector");
	judgement->fix =
		xstrdup("rebuild with no -m flag after the kernel's own -mno-sse -mno-avx; "
			"distcc and icecream turn -march=native into such flags; hand-written code "
			"belongs between kernel_fpu_begin() and kernel_fpu_end()");
}

static void explain_objtool(const struct scan_result *scan, struct check_result *judgement)
{
	judgement->reason = xasprintf("objtool gave up on %s, so that on any CPU the kernel "
				      "patches its code wrongly or can't unwind it",
				      scan->objtool ? "it" : "a module");
	judgement->evidence = xstrdup(scan->objtool ? scan->objtool : scan->module_objtool);
	judgement->fix = xstrdup(OBJTOOL_FIX);
}

static void explain_unknown(const struct scan_result *scan, struct check_result *judgement)
{
	struct feature_text names;

	if (scan->unknown) {
		judgement->reason = xstrdup(scan->unknown);
		return;
	}
	if (feature_set_covers(scan->unproven, judgement->undecided)) {
		enum feature feature = weightiest(scan, judgement->undecided);

		judgement->reason = xasprintf(
			"a module uses %s, which the CPU may lack, and has no check for it",
			feature_set_format(judgement->undecided, &names));
		judgement->evidence =
			scan_evidence_text(&scan->evidence[feature], feature_name(feature));
		judgement->fix = xstrdup("make sure that whatever calls the module tests the CPU");
		return;
	}
	judgement->reason = xasprintf("it needs %s, and the CPU's description leaves that open",
				      feature_set_format(judgement->undecided, &names));
	judgement->fix = xasprintf("give --cpu %s", cpu_better_source());
}

void judge(const struct scan_result *scan, const struct cpu *cpu, struct check_result *judgement)
{
	const struct processor *processor = &cpu->processor;
	struct feature_set needs = needs_without_hints(scan->needs);
	struct feature_set baseline = feature_set_of_level(1);
	bool leak = scan->vector_leak.instructions;

	*judgement = (struct check_result){
		.missing = processor_lacks(processor, needs),
		.baseline = processor_lacks(processor, baseline),
		.undecided = feature_set_and(feature_set_or(needs, baseline), processor->unknown),
	};
	judgement->undecided = feature_set_or(
		judgement->undecided,
		feature_set_minus(needs_without_hints(scan->unproven), processor->has));
	judgement->verdict = decide(scan, judgement);
	judgement->modules_only =
		(judgement->verdict == CHECK_FAULTS || judgement->verdict == CHECK_MISBEHAVES) &&
		!streq(scan->format, "module") && feature_set_is_empty(judgement->baseline) &&
		feature_set_is_empty(feature_set_and(judgement->missing, scan->kernel_needs)) &&
		(!leak || scan->vector_leak.module) && !scan->objtool;

	if (!feature_set_is_empty(judgement->baseline))
		explain_baseline(judgement);
	else if (leak)
		explain_leak(scan, judgement);
	else if (!feature_set_is_empty(judgement->missing))
		explain_missing(scan, cpu, judgement);
	else if (scan_is_broken(scan))
		explain_objtool(scan, judgement);
	else if (judgement->verdict == CHECK_UNKNOWN)
		explain_unknown(scan, judgement);
}

void check_result_free(struct check_result *judgement)
{
	free(judgement->reason);
	free(judgement->evidence);
	free(judgement->fix);
	*judgement = (struct check_result){ 0 };
}
