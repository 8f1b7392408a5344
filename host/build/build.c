/* What a build holds, and the ways to add to it. */
#include "host/base/base.h"
#include "host/build/private.h"
#include "lib/io.h"
#include "lib/record.h"

#include <stdarg.h>

/* Declares text, made from the function's format and what follows it. */
#define FORMATTED(text) \
	auto_free char *text = NULL; \
	va_list arguments; \
	va_start(arguments, format); \
	(text) = format_list(format, arguments); \
	va_end(arguments)

PRINTF(1, 0) static char *format_list(const char *format, va_list arguments)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);

	vfprintf(out, format, arguments);
	fclose(out);
	return text;
}

const char *build_value(const struct build *build, const char *key)
{
	return section_get(&build->variant->section, key, "");
}

void build_add_input(struct build *build, const char *text)
{
	fingerprint_add_text(&build->inputs, text);
}

char *build_add_file(struct build *build, const char *path)
{
	char *whole = is_file(path) ? realpath(path, NULL) : NULL;

	if (!whole)
		build_fail(build,
			   "%s is no file; correct the path, which is relative to the sweep file",
			   path);
	if (!whole || fingerprint_add_file(&build->inputs, whole)) {
		free(whole);
		return NULL;
	}
	xadd(&build->files, whole);
	return whole;
}

struct layer *build_layer(struct build *build, enum layer_kind kind, const char *name)
{
	struct layer *layer = build->layer_count ? &build->layers[build->layer_count - 1] : NULL;

	if (layer && kind == LAYER_KEY && layer->kind == kind && streq(layer->name, name))
		return layer;
	layer = APPEND(build->layers, build->layer_count);
	*layer = (struct layer){ .kind = kind, .name = xstrdup(name) };
	return layer;
}

void build_add_option(struct build *build, const char *format, ...)
{
	FORMATTED(option);
	xadd(&build_layer(build, LAYER_KEY, build->key)->options, option);
}

void build_add_argument(struct build *build, const char *format, ...)
{
	FORMATTED(argument);
	xadd(&build->arguments, argument);
}

void build_add_cflag(struct build *build, const char *format, ...)
{
	FORMATTED(flag);
	xadd(&build->cflags, flag);
}

void build_add_rustflag(struct build *build, const char *format, ...)
{
	FORMATTED(flag);
	xadd(&build->rustflags, flag);
}

void build_add_patch(struct build *build, const char *name, const char *text)
{
	build_add_input(build, text);
	xadd(&build->patch_names, name);
	xadd(&build->patches, text);
}

char *build_read_source(const struct build *build, const char *name)
{
	auto_free char *path = xasprintf("%s/%s", build->tree, name);
	char *text = NULL;

	return read_file(path, 64 * MIB, &text, NULL) ? NULL : text;
}

const struct kconfig *build_kconfig(struct build *build)
{
	if (!build->kconfig)
		build->kconfig = kconfig_read(build->tree);
	return build->kconfig;
}

bool build_has_symbol(struct build *build, const char *symbol)
{
	return kconfig_find(build_kconfig(build), symbol);
}

static void add_remark(struct build *build, const char *type, const char *text)
{
	struct record record;

	record_start(&record, type);
	record_add(&record, "text", text);
	if (!strlist_has(&build->facts, record.text))
		xadd(&build->facts, record.text);
}

void build_note(struct build *build, const char *format, ...)
{
	FORMATTED(text);
	add_remark(build, "note", text);
}

void build_caution(struct build *build, const char *format, ...)
{
	FORMATTED(text);
	add_remark(build, "caution", text);
}

int build_fail(struct build *build, const char *format, ...)
{
	FORMATTED(text);
	xappend(&build->failure, "%s%s", build->failure ? "; and " : "", text);
	return fail("variant %s: %s", build->variant->name, text);
}

void layer_free(struct layer *layer)
{
	free(layer->name);
	free(layer->lowers_security);
	strlist_free(&layer->options);
	strlist_free(&layer->fallbacks);
}

void build_free(struct build *build)
{
	struct strlist *lists[] = { &build->arguments,	 &build->cflags,  &build->files,
				    &build->patch_names, &build->patches, &build->facts,
				    &build->rustflags,	 &build->to_undo };
	char *texts[] = { build->base,	  build->base_target, build->base_text, build->march,
			  build->folder,  build->log,	      build->work,	build->tree,
			  build->objects, build->patched,     build->failure,	build->config };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		strlist_free(lists[i]);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		free(texts[i]);
	for (size_t i = 0; i < build->layer_count; i++)
		layer_free(&build->layers[i]);
	free(build->layers);
	kconfig_free(build->kconfig);
	toolchain_free(&build->toolchain);
	toolchain_free(&build->baseline_toolchain);
	*build = (struct build){ 0 };
}
