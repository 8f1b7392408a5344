/* A config can show that a kernel was meant for another CPU, but never that it suits this one. */
#include "host/kernel/clue/readers.h"
#include "host/kernel/scan/private.h"

#define NO_PROOF "a config is no proof, since KCFLAGS and many patches leave no trace in it"

static void explain_lack(const char *name, const struct cpu *cpu, struct clue *clue)
{
	struct check_result *judgement = &clue->judgement;
	auto_free char *title = cpu_title(cpu);

	judgement->verdict = CHECK_FAULTS;
	clue->answer = xasprintf("%s declares x86-64-v%u, which is too new for %s", name,
				 clue->declared.level, title);
	judgement->reason = xasprintf("%s lets the compiler use instructions that the CPU lacks; "
				      "only the kernel itself shows whether it did",
				      clue->declared.symbol);
	judgement->fix = check_rebuild_advice("", cpu);
	xappend(&judgement->fix, ", in place of %s", clue->declared.symbol);
}

static void explain_doubt(const char *name, const struct cpu *cpu, struct clue *clue)
{
	const struct scan_declared *declared = &clue->declared;
	auto_free char *title = cpu_title(cpu);

	clue->judgement.verdict = CHECK_UNKNOWN;
	clue->answer = xasprintf("a kernel built from %s may or may not run on %s", name, title);
	if (!declared->symbol)
		clue->judgement.reason = xstrdup("it declares nothing above x86-64, but " NO_PROOF);
	else if (!declared->level)
		clue->judgement.reason =
			xasprintf("%s stands for whichever CPU built the kernel", declared->symbol);
	else
		clue->judgement.reason = xasprintf("%s declares x86-64-v%u, but " NO_PROOF,
						   declared->symbol, declared->level);
	clue->judgement.fix = xstrdup("check the kernel itself");
}

int clue_read_config(const char *name, const char *text, const struct cpu *cpu, struct clue *clue)
{
	const char *rest = text;
	struct config_line line;

	if (!config_next(&rest, &line))
		return -ENOMSG;
	if (strlen(text) > CONFIG_SIZE_MAX)
		return refuse_too_large(name, CONFIG_SIZE_MAX);
	if (config_is_built_in(text, "CONFIG_X86_32") ||
	    (strstr(text, "# Linux/") && !strstr(text, "# Linux/x86")))
		return fail("%s is not for x86-64, and bootvet handles x86-64 kernels only", name);
	clue->format = "config";
	clue->declared = declared_read(text, NULL);
	/* The kernel's own flags keep the compiler from the vector features of a level. */
	for (EACH_FEATURE(feature, clue->declared.allows))
		if (compilers_emit(feature))
			feature_set_add(&clue->needs, feature);
	clue->judgement.missing = processor_lacks(&cpu->processor, clue->needs);
	clue->judgement.undecided = feature_set_and(clue->needs, cpu->processor.unknown);
	if (feature_set_is_empty(clue->judgement.missing))
		explain_doubt(name, cpu, clue);
	else
		explain_lack(name, cpu, clue);
	return 0;
}
