#include "host/base/base.h"
#include "host/kernel/kernel.h"

#include <inttypes.h>

static json_t *level_json(unsigned int level)
{
	return level ? json_integer(level) : json_null();
}

static json_t *evidence_json(const struct scan_evidence *evidence)
{
	if (!evidence->instructions)
		return json_null();
	return json_pack("{sI sI so so so so so}", "instructions",
			 (json_int_t)evidence->instructions, "functions",
			 (json_int_t)evidence->functions, "instruction",
			 json_text(evidence->mnemonic), "symbol", json_text(evidence->function),
			 "section", json_text(evidence->section), "address",
			 json_sprintf("0x%" PRIx64, evidence->address), "module",
			 json_text(evidence->module));
}

static json_t *all_evidence_json(const struct scan_result *result)
{
	json_t *all = json_object();

	for (EACH_FEATURE(feature, feature_set_or(result->needs, result->guarded)))
		json_object_set_new(all, feature_name(feature),
				    evidence_json(&result->evidence[feature]));
	return all;
}

json_t *scan_declared_json(const struct scan_declared *declared)
{
	if (!declared->symbol)
		return json_null();
	return json_pack("{ss so}", "symbol", declared->symbol, "level",
			 level_json(declared->level));
}

static json_t *modules_json(const struct scan_result *result)
{
	json_t *modules = json_array();

	for (size_t i = 0; i < result->module_count; i++) {
		const struct scan_module *module = &result->modules[i];

		json_array_append_new(
			modules,
			json_pack("{so so so sb so so}", "path", json_text(module->path), "needs",
				  json_of_features(module->needs), "unproven",
				  json_of_features(module->unproven), "vector_leak",
				  module->vector_leak, "objtool", json_text(module->objtool),
				  "evidence", evidence_json(&module->evidence)));
	}
	return modules;
}

json_t *scan_json(const char *kernel, const struct scan_result *result)
{
	const struct {
		const char *key;
		json_t *value;
	} members[] = {
		{ "file", json_text(kernel) },
		{ "format", json_text(result->format) },
		{ "compression", json_text(result->compression) },
		{ "release", json_text(result->release) },
		{ "unknown", json_text(result->unknown) },
		{ "level", level_json(result->level) },
		{ "needs", json_of_features(result->needs) },
		{ "kernel_needs", json_of_features(result->kernel_needs) },
		{ "guarded", json_of_features(result->guarded) },
		{ "unproven", json_of_features(result->unproven) },
		{ "objtool",
		  json_text(result->objtool ? result->objtool : result->module_objtool) },
		{ "declared", scan_declared_json(&result->declared) },
		{ "disagreement", json_text(result->declared.disagreement) },
		{ "vector_leak", evidence_json(&result->vector_leak) },
		{ "evidence", all_evidence_json(result) },
		{ "modules_scanned", json_integer((json_int_t)result->modules_scanned) },
		{ "modules", modules_json(result) },
		{ "instructions", json_integer((json_int_t)result->instructions) },
		{ "functions", json_integer((json_int_t)result->functions) },
		{ "code_hash", result->unknown && !result->code_hash
				       ? json_null()
				       : json_sprintf("%016" PRIx64, result->code_hash) },
	};
	json_t *object = json_object();

	for (size_t i = 0; i < ARRAY_SIZE(members); i++)
		json_object_set_new(object, members[i].key, members[i].value);
	return object;
}
