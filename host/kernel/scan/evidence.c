#include "host/kernel/scan/private.h"

#include <inttypes.h>

/* A name out of a file may hold anything, and it is going to a terminal. */
static char *printable(const char *name)
{
	return bytes_text((struct bytes){ (const uint8_t *)name, strlen(name) }, "");
}

static void set_example(struct scan_evidence *evidence, const struct tally *tally,
			struct code_origin origin)
{
	const struct symbol *symbol = object_symbol_at(origin.object, tally->address);
	const struct section *section = object_code_at(origin.object, tally->address);

	evidence->mnemonic = tally->mnemonic;
	evidence->function = symbol ? printable(symbol->name) : NULL;
	evidence->section = section ? printable(section->name) : NULL;
	evidence->module = origin.module ? xstrdup(origin.module) : NULL;
	evidence->address = origin.object->is_module ? (uint32_t)tally->address : tally->address;
}

void evidence_add(struct scan_evidence *evidence, const struct tally *tally,
		  struct code_origin origin)
{
	size_t instructions = evidence->instructions + tally->instructions;
	size_t functions = evidence->functions + tally->functions;
	bool better = !evidence->instructions || (evidence->module && origin.module &&
						  strcmp(origin.module, evidence->module) < 0);

	if (tally->instructions && better) {
		evidence_free(evidence);
		set_example(evidence, tally, origin);
	}
	evidence->instructions = instructions;
	evidence->functions = functions;
}

void evidence_free(struct scan_evidence *evidence)
{
	free(evidence->function);
	free(evidence->section);
	free(evidence->module);
	*evidence = (struct scan_evidence){ 0 };
}

void evidence_merge(struct scan_result *result, const struct scan_judgement *judgement,
		    struct code_origin origin)
{
	for (EACH_FEATURE(feature, judgement->used)) {
		bool needed = feature_set_has(judgement->needs, feature);
		bool was_needed = feature_set_has(result->needs, feature);

		/* Guarded uses are no evidence of a need. */
		if (needed && !was_needed)
			evidence_free(&result->evidence[feature]);
		if (needed || !was_needed)
			evidence_add(&result->evidence[feature], &judgement->tallies[feature],
				     origin);
	}
	evidence_add(&result->vector_leak, &judgement->vector_leak, origin);
	result->needs = feature_set_or(result->needs, judgement->needs);
	result->unproven = feature_set_minus(feature_set_or(result->unproven, judgement->unproven),
					     result->needs);
	result->guarded =
		feature_set_minus(feature_set_or(result->guarded, judgement->used), result->needs);
}

static const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

char *scan_evidence_text(const struct scan_evidence *evidence, const char *kind)
{
	char *text = xasprintf("%zu %s instruction%s in %zu function%s", evidence->instructions,
			       kind, plural(evidence->instructions), evidence->functions,
			       plural(evidence->functions));

	if (!evidence->instructions)
		return text;
	xappend(&text, "%s %s", evidence->instructions == 1 ? ":" : ", such as",
		evidence->mnemonic);
	if (evidence->function)
		xappend(&text, " in %s", evidence->function);
	else
		xappend(&text, " at %#" PRIx64, evidence->address);
	if (!evidence->function && evidence->section)
		xappend(&text, " in %s", evidence->section);
	if (evidence->module)
		xappend(&text, " of %s", basename(evidence->module));
	return text;
}
