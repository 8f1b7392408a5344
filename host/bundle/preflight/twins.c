/* Two variants with the same code and settings differ only by noise. */
#include "host/bundle/preflight/private.h"
#include "host/sweep/sweep.h"

/* These say where the code comes from, and the code itself is compared. */
static bool names_code(const char *key)
{
	return streq(key, "kernel") || streq(key, "modules") || streq(key, "from") ||
	       is_build_key(key);
}

static bool has_settings_of(const struct sweep_section *keys, const struct sweep_section *other)
{
	for (size_t i = 0; i < other->count; i++) {
		const struct sweep_value *value = &other->values[i];

		if (!names_code(value->key) &&
		    !streq(value->value, section_get(keys, value->key, "")))
			return false;
	}
	return true;
}

static bool hash_modules(const struct candidate *candidate, uint64_t *hash)
{
	const struct scan_request request = { .kernel = candidate->kernel,
					      .modules = candidate->modules };
	auto_scan_result struct scan_result scan = { 0 };

	if (scan_run(&request, &scan) || scan.unknown)
		return false;
	*hash = scan.modules_hash;
	return true;
}

/* Scanning whole folders is slow, so it comes last: only twin kernels get this far. */
static bool same_modules(const struct inspection *a, const struct inspection *b)
{
	uint64_t hashes[2] = { 0, 0 };

	if (a->candidate->module_files.count != b->candidate->module_files.count)
		return false;
	if (!a->candidate->module_files.count ||
	    streq(a->candidate->modules, b->candidate->modules))
		return true;
	return hash_modules(a->candidate, &hashes[0]) && hash_modules(b->candidate, &hashes[1]) &&
	       hashes[0] == hashes[1];
}

bool are_twins(const struct inspection *a, const struct inspection *b)
{
	return a->scan && b->scan && a->scan->code_hash &&
	       a->scan->code_hash == b->scan->code_hash &&
	       has_settings_of(&a->candidate->variant->section, &b->candidate->variant->section) &&
	       has_settings_of(&b->candidate->variant->section, &a->candidate->variant->section) &&
	       same_modules(a, b);
}
