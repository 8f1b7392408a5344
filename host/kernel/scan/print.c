#include "host/base/base.h"
#include "host/kernel/kernel.h"

#define MOST_MODULES_SHOWN 10

static void row(const char *label, const char *text)
{
	auto_free char *start = xasprintf("  %s", label);

	print_wrapped(start, FIELD_INDENT, "%s", text);
}

static void evidence_row(const char *label, const struct scan_evidence *evidence, const char *kind)
{
	auto_free char *text = scan_evidence_text(evidence, kind);

	row(label, text);
}

static void print_evidence(const char *label, const struct scan_result *result,
			   struct feature_set features)
{
	for (EACH_FEATURE(feature, features)) {
		evidence_row(label, &result->evidence[feature], feature_name(feature));
		label = "";
	}
}

static void print_answer(const char *kernel, const struct scan_result *result)
{
	struct feature_set above =
		feature_set_minus(result->needs, feature_set_of_level(result->level));
	auto_free char *answer = NULL;
	struct feature_text text;

	if (result->unknown)
		answer = xasprintf("%s: can't tell what it needs: %s", kernel, result->unknown);
	else if (feature_set_is_empty(result->needs))
		answer = xasprintf("%s needs nothing above x86-64-v1", kernel);
	else
		answer = xasprintf("%s needs %s (x86-64-v%u%s)", kernel,
				   feature_set_format(result->needs, &text), result->level,
				   feature_set_is_empty(above) ? "" : " and more");
	if (result->vector_leak.instructions)
		xappend(&answer, ", and has vector instructions in ordinary code");
	if (result->objtool || result->module_objtool)
		xappend(&answer, ", and objtool gave up on %s",
			result->objtool ? "it" : "a module");
	print_wrapped("", 0, "%s", answer);
}

static void print_modules(const struct scan_result *result, bool verbose)
{
	size_t shown = verbose || result->module_count <= MOST_MODULES_SHOWN ? result->module_count
									     : MOST_MODULES_SHOWN;

	for (size_t i = 0; i < shown; i++) {
		const struct scan_module *module = &result->modules[i];
		auto_strlist struct strlist faults = { 0 };
		auto_free char *joined = NULL, *line = NULL;
		struct feature_text text;

		if (!feature_set_is_empty(module->needs))
			xaddf(&faults, "needs %s", feature_set_format(module->needs, &text));
		if (!feature_set_is_empty(module->unproven))
			xaddf(&faults, "may need %s", feature_set_format(module->unproven, &text));
		if (module->vector_leak)
			xadd(&faults, "has a vector leak");
		if (module->objtool)
			xadd(&faults, "lacks objtool's work");
		joined = xjoin(&faults, ", and ");
		line = xasprintf("%s %s", module->path, joined);
		row(i ? "" : "modules", line);
	}
	if (shown < result->module_count)
		printf("%*sand %zu more; --verbose lists them\n", FIELD_INDENT, "",
		       result->module_count - shown);
}

static void print_declared(const struct scan_declared *declared)
{
	auto_free char *line = NULL;

	if (declared->disagreement)
		row("mismatch", declared->disagreement);
	if (declared->disagreement || !declared->symbol)
		return;
	if (declared->level)
		line = xasprintf("%s (x86-64-v%u)", declared->symbol, declared->level);
	else
		line = xasprintf("%s (the CPU that built it)", declared->symbol);
	row("declared", line);
}

static void print_scope(const struct scan_result *result)
{
	auto_free char *line = xstrdup(result->format);

	if (result->compression)
		xappend(&line, " (%s)", result->compression);
	if (result->release)
		xappend(&line, " of Linux %s", result->release);
	if (!result->unknown || result->instructions)
		xappend(&line, ", %zu instructions", result->instructions);
	if (!streq(result->format, "module") || result->modules_scanned)
		xappend(&line, ", %zu module%s", result->modules_scanned,
			result->modules_scanned == 1 ? "" : "s");
	row("scanned", line);
}

void scan_print(const char *kernel, const struct scan_result *result, bool verbose)
{
	struct feature_text text;

	print_answer(kernel, result);
	print_evidence("evidence", result, result->needs);
	if (result->vector_leak.instructions) {
		evidence_row("leak", &result->vector_leak, "vector");
		row("fix",
		    "they fault or corrupt programs on any CPU; rebuild with no -msse or "
		    "-mavx flag, and with no -march=native through a distributed compiler; "
		    "hand-written code belongs between kernel_fpu_begin() and kernel_fpu_end()");
	}
	if (result->objtool || result->module_objtool) {
		row("objtool", result->objtool ? result->objtool : result->module_objtool);
		row("fix", OBJTOOL_FIX);
	}
	if (!feature_set_is_empty(result->unproven))
		print_field("unproven", "%s: no check for it is to be found where it is used",
			    feature_set_format(result->unproven, &text));
	print_modules(result, verbose);
	print_declared(&result->declared);
	if (verbose)
		print_evidence("guarded", result, result->guarded);
	else if (!feature_set_is_empty(result->guarded))
		row("guarded", feature_set_format(result->guarded, &text));
	print_scope(result);
}
