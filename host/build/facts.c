#include "host/base/base.h"
#include "host/build/private.h"
#include "lib/plan.h"
#include "lib/record.h"

#include <sys/stat.h>

/* So that a long list of fragments or patches leaves room for the sizes. */
#define LONGEST_TEXT 400

const char *const facts_texts[] = { "revision", "config", "compiler", "flags", "march", NULL };
const char *const facts_sizes[] = { "text", "image", "modules", NULL };

static char *describe_config(const struct build *build)
{
	char *text = xstrdup(build->base);

	for (size_t i = 0; i < build->layer_count; i++) {
		const struct layer *layer = &build->layers[i];
		auto_free char *options = xjoin(&layer->options, " ");

		if (layer->kind == LAYER_BASE || layer->kind == LAYER_FRAGMENT)
			xappend(&text, " %s%s", layer->kind == LAYER_BASE ? "" : "+ ", layer->name);
		else if (streq(layer->name, "options"))
			xappend(&text, " + %s", options);
	}
	return text;
}

static void add_shortened(struct record *record, const char *key, const char *text)
{
	record_addf(record, key, "%.*s%s", LONGEST_TEXT, text,
		    strlen(text) > LONGEST_TEXT ? "..." : "");
}

void facts_describe(struct build *build, const struct build_sizes *sizes)
{
	auto_free char *revision = source_revision(build->source, build->tree);
	auto_free char *config = describe_config(build);
	struct strlist facts = { 0 };
	struct record record;

	if (build->patched)
		xappend(&revision, ", patched with %s", build->patched);
	record_start(&record, "build");
	record_add(&record, "compiler", build->toolchain.version);
	if (build->march)
		record_addf(&record, "march", isa_is_native(build) ? "native (%s)" : "%s",
			    build->march);
	if (sizes) {
		record_add_u64(&record, "text", sizes->text);
		record_add_u64(&record, "image", sizes->image);
		record_add_u64(&record, "modules", sizes->modules);
		add_shortened(&record, "flags", sizes->flags);
	}
	add_shortened(&record, "revision", revision);
	add_shortened(&record, "config", config);
	xadd(&facts, record.text);
	for (size_t i = 0; i < build->facts.count; i++)
		if (!record_is(build->facts.items[i], "build"))
			xadd(&facts, build->facts.items[i]);
	strlist_free(&build->facts);
	build->facts = facts;
}

int facts_save(const struct build *build, const char *folder)
{
	auto_free char *path = xasprintf("%s/facts", folder), *text = xjoin(&build->facts, "\n");

	xappend(&text, "\n");
	return put_text(path, text);
}

bool facts_load(struct build *build, const char *folder)
{
	auto_free char *path = xasprintf("%s/facts", folder);
	auto_free char *kernel = xasprintf("%s/bzImage", folder);
	struct strlist facts = { 0 };
	struct stat status;
	uint64_t image = 0;

	if (plan_read_records(path, &facts) || !facts.count ||
	    !record_get_u64(facts.items[0], "image", &image) || stat(kernel, &status) ||
	    (uint64_t)status.st_size != image) {
		strlist_free(&facts);
		return false;
	}
	strlist_free(&build->facts);
	build->facts = facts;
	if (folder == build->folder)
		return true;
	free(build->folder);
	free(build->log);
	build->folder = xstrdup(folder);
	build->log = xasprintf("%s.log", folder);
	return true;
}
