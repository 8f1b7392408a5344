#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "lib/record.h"

static const char *const state_names[] = {
	[BUILD_PLANNED] = "planned", [BUILD_CONFIGURED] = "configured",
	[BUILD_BUILT] = "built",     [BUILD_UP_TO_DATE] = "up-to-date",
	[BUILD_FAILED] = "failed",
};

static bool has_kernel(const struct build *build)
{
	return build->state == BUILD_BUILT || build->state == BUILD_UP_TO_DATE;
}

static const char *description_of(const struct build *build)
{
	return build->facts.count && record_is(build->facts.items[0], "build")
		       ? build->facts.items[0]
		       : "build";
}

/* These two are in new memory, or NULL where there is no such file. */
static char *result_file(const struct build *build, const char *name)
{
	return has_kernel(build) ? xasprintf("%s/%s", build->folder, name) : NULL;
}

static char *config_file(const struct build *build)
{
	if (has_kernel(build))
		return result_file(build, "config");
	return build->config ? xasprintf("%s.config", build->folder) : NULL;
}

static void gather_remarks(const struct build *build, const char *type, struct strlist *texts)
{
	for (size_t i = 0; i < build->facts.count; i++) {
		auto_free char *text = record_dup(build->facts.items[i], "text");

		if (text && record_is(build->facts.items[i], type))
			xadd(texts, text);
	}
}

static void print_line(const char *label, const char *text)
{
	auto_free char *start = xasprintf("  %s", label);

	if (text && *text)
		print_wrapped(start, FIELD_INDENT, "%s", text);
}

static void print_remarks(const struct build *build, const char *type)
{
	auto_strlist struct strlist texts = { 0 };

	gather_remarks(build, type, &texts);
	for (size_t i = 0; i < texts.count; i++)
		print_line(type, texts.items[i]);
}

static void print_build(const struct build *build)
{
	auto_free char *sizes = NULL, *kernel = result_file(build, "bzImage");
	auto_free char *config = kernel ? NULL : config_file(build);
	char value[RECORD_MAX];
	uint64_t bytes = 0;

	for (const char *const *key = facts_texts; *key; key++)
		print_line(*key, record_get(description_of(build), *key, value, sizeof(value)));
	for (const char *const *key = facts_sizes; *key; key++)
		if (record_get_u64(description_of(build), *key, &bytes))
			xappend(&sizes, "%s%s %llu KiB", sizes ? ", " : "", *key,
				(bytes + KIB - 1) / KIB);
	print_line("sizes", sizes);
	print_remarks(build, "note");
	print_remarks(build, "caution");
	print_line("reason", build->failure);
	print_line("kernel", kernel);
	print_line(".config", config);
}

void batch_print_text(const struct batch *batch, const struct sweep *sweep)
{
	if (!batch->count)
		printf("No variant of %s has a source, so there is nothing to build.\n",
		       sweep->path);
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		const struct build *build = batch->of_variant[i];
		const struct variant *variant = &sweep->variants[i];

		if (!build)
			continue;
		printf("%s: %s", variant->name, state_names[build->state]);
		if (build->variant != variant)
			printf(", as one build with %s", build->variant->name);
		putchar('\n');
		if (build->variant == variant)
			print_build(build);
	}
}

/* Frees the text. */
static void set_text(json_t *object, const char *key, char *text)
{
	json_object_set_new(object, key, json_text(text));
	free(text);
}

static json_t *json_of_remarks(const struct build *build, const char *type)
{
	auto_strlist struct strlist texts = { 0 };

	gather_remarks(build, type, &texts);
	return json_texts(&texts);
}

static json_t *json_of_fragments(const struct build *build)
{
	json_t *fragments = json_array();

	for (size_t i = 0; i < build->facts.count; i++) {
		const char *record = build->facts.items[i];
		json_t *fragment;

		if (!record_is(record, "fragment"))
			continue;
		fragment = json_object();
		set_text(fragment, "name", record_dup(record, "name"));
		json_object_set_new(fragment, "effect",
				    json_boolean(record_has(record, "effect", "1")));
		set_text(fragment, "lowers_security", record_dup(record, "lowers_security"));
		json_array_append_new(fragments, fragment);
	}
	return fragments;
}

static json_t *json_of_variant(const struct variant *variant, const struct build *build)
{
	json_t *object =
		json_pack("{sosssoso}", "name", json_text(variant->name), "status",
			  state_names[build->state], "reason", json_text(build->failure), "shares",
			  json_text(build->variant == variant ? NULL : build->variant->name));
	uint64_t bytes = 0;

	for (const char *const *key = facts_texts; *key; key++)
		set_text(object, *key, record_dup(description_of(build), *key));
	for (const char *const *key = facts_sizes; *key; key++)
		json_object_set_new(object, *key,
				    record_get_u64(description_of(build), *key, &bytes)
					    ? json_integer((json_int_t)bytes)
					    : json_null());
	json_object_set_new(object, "fragments", json_of_fragments(build));
	json_object_set_new(object, "notes", json_of_remarks(build, "note"));
	json_object_set_new(object, "cautions", json_of_remarks(build, "caution"));
	set_text(object, "kernel", result_file(build, "bzImage"));
	set_text(object, "vmlinux", result_file(build, "vmlinux"));
	set_text(object, "config_file", config_file(build));
	json_object_set_new(object, "log", json_text(is_file(build->log) ? build->log : NULL));
	return object;
}

void batch_print_json(const struct batch *batch, const struct sweep *sweep)
{
	json_t *variants = json_array();

	for (uint32_t i = 0; i < sweep->variant_count; i++)
		if (batch->of_variant[i])
			json_array_append_new(variants, json_of_variant(&sweep->variants[i],
									batch->of_variant[i]));
	json_print(stdout,
		   json_pack("{soso}", "sweep", json_text(sweep->keys.name), "variants", variants));
}
