#include "host/search/private.h"

#include <sys/stat.h>

/* By sizes and times, since a root file system is too large to read for every round. */
static void add_files(struct fingerprint *hash, const char *value)
{
	auto_strlist struct strlist paths = { 0 };

	xsplit(&paths, value, "\n");
	for (size_t i = 0, named = paths.count; i < paths.count; i++) {
		auto_free char *path = xstrdup(paths.items[i]);
		struct stat status;

		if (i < named && is_folder(path)) {
			list_tree(path, &paths);
		} else if (!stat(path, &status) && S_ISREG(status.st_mode)) {
			fingerprint_add(hash, &status.st_size, sizeof(status.st_size));
			fingerprint_add(hash, &status.st_mtim, sizeof(status.st_mtim));
		}
	}
}

static void add_section(struct fingerprint *hash, const struct sweep_section *section,
			enum key_scope scope)
{
	fingerprint_add_text(hash, section->name);
	for (size_t i = 0; i < section->count; i++) {
		const struct sweep_value *value = &section->values[i];
		const struct key *row = key_find(value->key, scope);
		bool path = row && (row->type == KEY_PATH || row->type == KEY_PATHS);

		/* A variant's files are in its id. The other keys only say how to judge the
		 * results. */
		if ((row && row->scope == KEY_OF_VARIANT &&
		     (path || row->builds || scope != row->scope)) ||
		    starts_with(value->key, "search.") || starts_with(value->key, "report."))
			continue;
		fingerprint_add_text(hash, value->key);
		if (path)
			add_files(hash, value->value);
		else
			fingerprint_add_text(hash, value->value);
	}
}

static void add_options(struct fingerprint *hash, const struct qemu_options *options)
{
	const struct guest_options *guest = &options->guest;
	const char *const all[] = { options->loader, options->measure,	guest->cpu,
				    guest->cpus,     guest->memory,	guest->firmware,
				    guest->disk,     guest->accelerator };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		fingerprint_add_text(hash, all[i] ? all[i] : "");
}

int request_of(const struct sweep *part, const struct qemu_options *options, char **request,
	       size_t *builds)
{
	auto_batch struct batch batch = { 0 };
	struct candidate *candidates = NULL;
	struct fingerprint hash = { 0 };
	int err = candidates_open(part, &candidates);

	if (!err)
		err = batch_run(&batch, part, (struct batch_options){ .plan_only = true });
	for (uint32_t i = 0; i < part->variant_count && !err; i++) {
		const struct build *build = batch.of_variant[i];
		const struct variant *variant = &part->variants[i];
		auto_free char *firmware = xjoin(&variant->keys.firmware, "\n");

		fingerprint_add_text(&hash, build ? basename(build->folder) : candidates[i].id);
		add_files(&hash, firmware);
		add_section(&hash, &variant->section, KEY_OF_VARIANT);
	}
	candidates_free(candidates, part->variant_count);
	add_section(&hash, &part->section, KEY_OF_SWEEP);
	for (size_t i = 0; i < part->payload_count; i++)
		add_section(&hash, &part->payloads[i].section, KEY_OF_LOAD);
	add_options(&hash, options);
	for (size_t i = 0; i < batch.count; i++)
		*builds += batch.builds[i].state == BUILD_PLANNED;
	*request = fingerprint_text(&hash);
	return err;
}
