#include "host/search/keep/private.h"
#include "lib/record.h"

#include <strings.h>

#define SWEEP_NAME "kept.ini"

struct keeping {
	const struct keep_request *request;
	struct strlist *files;
	const struct results *results; /* that measured it */
	uint32_t index;		       /* in their plan */
	const char *name, *id;
	const struct sweep *sweep;
	const struct candidate *candidate;
	const struct package_kind *kind;
};

static bool has_run(const struct results *results, uint32_t variant)
{
	for (size_t i = 0; i < results->slot_count; i++)
		if (results->slots[i].variant == variant && results->slots[i].status == SLOT_OK)
			return true;
	return false;
}

/* Of several rounds, the last counts. */
static int find_measured(struct keeping *keeping, const struct results_list *list)
{
	const struct keep_request *request = keeping->request;
	struct suggestion suggestion = { .word = request->variant };

	for (const struct results *results = list->sweeps; results < list->sweeps + list->count;
	     results++) {
		for (uint32_t i = 0; i < results->plan.variant_count; i++) {
			suggest(&suggestion, results->plan.variants[i].name);
			if (strcasecmp(results->plan.variants[i].name, request->variant) != 0)
				continue;
			keeping->results = results;
			keeping->index = i;
		}
	}
	if (!keeping->results)
		return fail("%s has no variant \"%s\"; %s", request->source, request->variant,
			    suggestion_or(&suggestion, "\"bootvet report\" lists them"));
	keeping->name = keeping->results->plan.variants[keeping->index].name;
	keeping->id = plan_setting(&keeping->results->plan, keeping->index, "id");
	if (!has_run(keeping->results, keeping->index))
		return fail("no boot of %s ended well, so it is not kept", keeping->name);
	return keeping->id ? 0
			   : fail("bootvet 0.1 made these results, and they don't tell which files "
				  "were booted; run the sweep again");
}

/* The baseline comes first, since its compiler bears on how the other is built. */
static int define_variant(const struct keeping *keeping, struct sweep *part)
{
	const struct sweep *sweep = keeping->sweep;
	const char *factors = plan_setting(&keeping->results->plan, keeping->index, FACTORS_KEY);
	const struct variant *written = sweep_find_variant(sweep, keeping->name);
	CLEANUP(section_free) struct sweep_section mixed = { 0 };
	uint64_t mix = 0;

	if (factors ? !sweep_find_mix(sweep, factors, &mix) : !written)
		return fail("%s does not define the variant %s; name the file that was run with "
			    "--sweep",
			    sweep->path, keeping->name);
	if (factors)
		sweep_mix(sweep, mix, &mixed);
	sweep_start_part(sweep, sweep->keys.name, 1, part);
	sweep_add_variant(part, &sweep->variants[sweep->baseline].section);
	sweep_add_variant(part, factors ? &mixed : &written->section);
	return 0;
}

/* A kernel that is built again has another date in it, and so is not the one that was measured. */
static int open_files(const struct keeping *keeping, const struct sweep *part,
		      struct candidate **candidates)
{
	auto_batch struct batch batch = { 0 };
	size_t builds = 0;
	int err = candidates_open(part, candidates);

	if (!err)
		err = batch_run(&batch, part, (struct batch_options){ .plan_only = true });
	for (size_t i = 0; i < batch.count && !err; i++)
		if (batch.builds[i].state != BUILD_UP_TO_DATE)
			return fail(
				"the cache has no build of %s as %s defines it now; the source, "
				"the config or the cache has changed since, so run the sweep again",
				batch.builds[i].variant->name, part->path);
	if (!err)
		err = candidates_build(part, &(struct target){ .cpu = "host" }, *candidates,
				       &builds);
	if (!err && !streq((*candidates)[1].id, keeping->id))
		return fail("%s is not what was measured any more: its kernel, modules, firmware, "
			    "command line or tunes have changed; run the sweep again",
			    keeping->name);
	return err;
}

static char *path_of(const struct keeping *keeping, const char *name)
{
	xaddf(keeping->files, "%s/%s", keeping->request->folder, name);
	return keeping->files->items[keeping->files->count - 1];
}

static int put(const struct keeping *keeping, const char *name, const char *text)
{
	return text ? put_text(path_of(keeping, name), text) : 0;
}

static char *describe_build(const struct candidate *candidate)
{
	static const char *const keys[] = { "revision", "config", "compiler", "march", "flags" };
	const char *record = find_record(&candidate->records, "build");
	char *text = NULL;

	for (size_t i = 0; record && i < ARRAY_SIZE(keys); i++) {
		auto_free char *value = record_dup(record, keys[i]);

		if (value)
			xappend(&text, "%s: %s\n", keys[i], value);
	}
	return text;
}

/* Quotes keep a ';' or a '#' from starting a comment. */
static void add_key(char **text, const char *key, const char *value)
{
	const char *quote = strpbrk(value, ";#\"") && !strchr(value, '\'') ? "'" : "";

	xappend(text, "%s = %s%s%s\n", key, quote, value, quote);
}

static char *describe_sweep(const struct keeping *keeping)
{
	const struct sweep *sweep = keeping->sweep;
	const struct variant *variant = keeping->candidate->variant;
	char *text = xstrdup("; This boots what was kept, with the built-in loads that measured "
			     "it.\n[sweep]\nloads = none");

	for (size_t i = 0; i < sweep->loads.count; i++)
		if (!sweep_find_payload(sweep, sweep->loads.items[i]))
			xappend(&text, " %s", sweep->loads.items[i]);
	xappend(&text, "\n");
	for (const struct sweep_value *value = sweep->section.values;
	     value < sweep->section.values + sweep->section.count; value++)
		if (streq(value->key, "work") || streq(value->key, "runs") ||
		    streq(value->key, "jobs"))
			add_key(&text, value->key, value->value);
	xappend(&text, "\n[variant kept]\nkernel = kernel.%s\n%s", keeping->kind->ending,
		keeping->candidate->module_files.count ? "" : "modules = none\n");
	for (const struct sweep_value *value = variant->section.values;
	     value < variant->section.values + variant->section.count; value++)
		if (!value->host_only && key_find(value->key, KEY_OF_VARIANT))
			add_key(&text, value->key, value->value);
	for (size_t i = 0; i < variant->keys.firmware.count; i++) {
		auto_free char *path = realpath(variant->keys.firmware.items[i], NULL);

		xappend(&text, "firmware += \"%s\"\n",
			path ? path : variant->keys.firmware.items[i]);
	}
	return text;
}

static int write_files(const struct keeping *keeping)
{
	const struct candidate *candidate = keeping->candidate;
	auto_free char *cmdline = xasprintf("%s\n", candidate->variant->keys.cmdline);
	auto_free char *flags = describe_build(candidate), *sweep = describe_sweep(keeping);
	auto_free char *tunes = tunes_as_tmpfiles(candidate->variant);
	auto_free char *package = xasprintf("kernel.%s", keeping->kind->ending);

	if (make_folders(keeping->request->folder) ||
	    package_write(keeping->kind, candidate, path_of(keeping, package)) ||
	    put(keeping, "config", candidate->config) || put(keeping, "flags", flags) ||
	    put(keeping, "cmdline", cmdline) || put(keeping, "tunes.conf", tunes))
		return failure();
	return put(keeping, SWEEP_NAME, sweep);
}

/* Reads back what was written, as any later sweep would. */
static int check_files(const struct keeping *keeping)
{
	auto_sweep struct sweep sweep = { 0 };
	struct candidate *kept = NULL;
	int err = sweep_read(keeping->files->items[keeping->files->count - 1], &sweep);

	if (!err)
		err = candidates_open(&sweep, &kept);
	if (!err && !streq(kept->id, keeping->id))
		err = fail("what was written to %s does not have the hash of what was measured",
			   keeping->request->folder);
	candidates_free(kept, sweep.variant_count);
	return err;
}

static int check_folder(const char *folder)
{
	auto_strlist struct strlist paths = { 0 };

	if (access(folder, F_OK) ||
	    (is_folder(folder) && !list_tree(folder, &paths) && !paths.count))
		return 0;
	return fail("%s exists and is no empty folder, so it stays as it is; choose another -o",
		    folder);
}

static int read_sweep(const struct keep_request *request, struct sweep *sweep)
{
	auto_free char *folder =
		is_folder(request->source) ? xstrdup(request->source) : folder_of(request->source);
	auto_free char *path = request->sweep ? xstrdup(request->sweep) : rounds_sweep_path(folder);

	if (!path || (!request->sweep && !is_file(path)))
		return fail("nothing tells where the sweep file of %s is; name it with --sweep",
			    request->source);
	return sweep_read(path, sweep);
}

int keep_variant(const struct keep_request *request, struct strlist *files, const char **install)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	auto_sweep struct sweep sweep = { 0 }, part = { 0 };
	struct keeping keeping = { request, files, .sweep = &sweep,
				   .kind = package_kind_find(request->package) };
	auto_strlist struct strlist sources = { 0 };
	struct candidate *candidates = NULL;
	int err;

	xadd(&sources, request->source);
	if (!keeping.kind || check_folder(request->folder) ||
	    machine_read_sources(&sources, &list) || find_measured(&keeping, &list) ||
	    read_sweep(request, &sweep) || define_variant(&keeping, &part))
		return failure();
	*install = keeping.kind->install;
	err = open_files(&keeping, &part, &candidates);
	keeping.candidate = &candidates[1];
	if (!err)
		err = write_files(&keeping);
	if (!err)
		err = check_files(&keeping);
	for (size_t i = 0; err && i < files->count; i++)
		unlink(files->items[i]);
	candidates_free(candidates, part.variant_count);
	return err;
}
