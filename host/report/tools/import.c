/* A file or a folder for each variant becomes a study. */
#include "host/report/csv/private.h"
#include "host/report/tools/tools.h"
#include "lib/machine.h"

#include <fcntl.h>
#include <sys/stat.h>

#define LARGEST_FILE (16 * MIB)
#define RECOGNISE_WITHIN (256 * KIB)
#define FORMATS "hyperfine's JSON, perf stat, stress-ng's YAML, UnixBench or lmbench"

static const struct tool *const tools[] = {
	&tool_hyperfine, &tool_perf_stat, &tool_stress_ng, &tool_unixbench, &tool_lmbench,
};

/* A bit for each of the tools that wrote a part of the file. */
static unsigned int tools_of(const char *path)
{
	auto_close int fd = is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	auto_free char *start = xcalloc(RECOGNISE_WITHIN + 1, 1);
	ssize_t size = fd < 0 ? 0 : read(fd, start, RECOGNISE_WITHIN);
	unsigned int found = 0;
	size_t length = 0;

	/* Without its zeros, UTF-16 shows the same words. */
	for (ssize_t i = 0; i < size; i++)
		if (start[i])
			start[length++] = start[i];
	start[length] = '\0';
	text_replace(start, NO_BREAK_SPACE, " ");
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++)
		found |= (unsigned int)tools[i]->recognise(start) << i;
	return found;
}

static int list_files(const char *source, struct strlist *files)
{
	auto_strlist struct strlist paths = { 0 };

	if (!is_folder(source)) {
		xadd(files, source);
		return 0;
	}
	if (list_tree(source, &paths))
		return failure();
	for (size_t i = 0; i < paths.count; i++)
		if (is_file(paths.items[i]) && !strstr(paths.items[i] + strlen(source), "/."))
			xadd(files, paths.items[i]);
	return 0;
}

bool tools_recognise(const char *source)
{
	auto_strlist struct strlist names = { 0 };
	bool found = false;

	if (!is_folder(source))
		return !results_recognise(source) && tools_of(source);
	machine_list(machine_live(), &names, "%s", source);
	for (size_t i = 0; i < names.count; i++) {
		auto_free char *path = xasprintf("%s/%s", source, names.items[i]);

		if (results_recognise(path))
			return false;
		found = found || tools_of(path);
	}
	return found;
}

/* Where a metric of the variant that is being read has been seen. */
struct sighting {
	size_t first_run, last_file, files;
};

struct gathering {
	struct study *study;
	struct index contents; /* of the files so far: a place in paths */
	struct strlist paths;
	ARRAY_OF(struct sighting) sightings; /* by metric */
	size_t values;
	bool runs_as_samples;
};

/* Until settle_boots(), a run's boot counts the variant's files that have its metric. */
static int add_run(struct gathering *gathering, const char *path, const struct measurement *found)
{
	struct study *study = gathering->study;
	bool is_new;
	struct metric *metric = study_metric(study, found->metric, &is_new);
	struct sighting *sighting;

	if (study->metric_count > MAX_METRICS || ++gathering->values > MAX_VALUES)
		return fail("%s: more than %d metrics or %d values; report on fewer at a time",
			    path, MAX_METRICS, MAX_VALUES);
	if (is_new) {
		metric->unit = found->unit ? xstrdup(found->unit) : NULL;
		metric->higher_is_better = found->higher_is_better;
		metric->role = found->role;
		array_add(&gathering->sightings, (struct sighting){ 0 });
	} else if (!streq(metric->unit ? metric->unit : "", found->unit ? found->unit : "")) {
		return fail(
			"%s has a metric in another unit than an earlier file; give the output of "
			"one version of one tool",
			path);
	}
	sighting = &gathering->sightings.items[metric - study->metrics];
	sighting->files += sighting->last_file != gathering->paths.count;
	sighting->last_file = gathering->paths.count;
	metric_add_run(metric, (struct run){ .value = found->value,
					     .left_out = study_intern(study, found->left_out),
					     .boot = (uint32_t)sighting->files - 1 });
	return 0;
}

static void measurements_free(struct measurements *list)
{
	for (size_t i = 0; i < list->count; i++) {
		free(list->items[i].metric);
		free(list->items[i].unit);
	}
	free(list->items);
}

static int read_one(struct gathering *gathering, const char *path, unsigned int found)
{
	CLEANUP(measurements_free) struct measurements list = { 0 };
	struct study *study = gathering->study;
	auto_free char *text = NULL;
	struct stat status;

	if (!stat(path, &status) && (size_t)status.st_size > LARGEST_FILE)
		return fail("%s: too large: a tool's output may have 16 MiB", path);
	if (read_plain_text(path, "give the output of " FORMATS, &text))
		return failure();
	if (is_copy(&gathering->contents, &gathering->paths, path, text, study))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++) {
		auto_free char *copy = found >> i & 1 ? xstrdup(text) : NULL;
		size_t before = list.count;

		if (copy && tools[i]->read(path, copy, &list))
			return failure();
		if (copy && list.count == before)
			return fail("%s looks like the output of %s, but holds no figure", path,
				    tools[i]->name);
	}
	if (list.note && !strlist_has(&study->notes, list.note))
		xadd(&study->notes, list.note);
	for (size_t i = 0; i < list.count; i++)
		if (add_run(gathering, path, &list.items[i]))
			return failure();
	return 0;
}

/* A file is a boot. Where only one has a metric, each of its values has to stand for one. */
static void settle_boots(struct gathering *gathering, uint32_t variant)
{
	struct study *study = gathering->study;
	uint32_t first = study->boot_count;

	for (size_t m = 0; m < gathering->sightings.count; m++) {
		struct sighting *sighting = &gathering->sightings.items[m];
		struct metric *metric = &study->metrics[m];

		for (size_t r = sighting->first_run; r < metric->run_count; r++) {
			struct run *run = &metric->runs[r];

			if (sighting->files == 1)
				run->boot = (uint32_t)(r - sighting->first_run);
			gathering->runs_as_samples |= sighting->files == 1 && run->boot;
			run->boot += first;
			while (study->boot_count <= run->boot)
				study_add_boot(study, (struct study_boot){
							      .variant = variant,
							      .slot = study->boot_count + 1 });
		}
		*sighting = (struct sighting){ .first_run = metric->run_count };
	}
}

static int read_variant(struct gathering *gathering, const char *source, const char *name)
{
	auto_strlist struct strlist files = { 0 };
	struct study *study = gathering->study;
	size_t known = 0, values = gathering->values;

	if (access(source, R_OK))
		return fail("%s: %s", source, strerror(errno));
	if (list_files(source, &files))
		return failure();
	for (size_t i = 0; i < files.count; i++) {
		unsigned int found = tools_of(files.items[i]);

		known += found != 0;
		if (!found)
			xaddf(&study->warnings, "left out %s, which is not " FORMATS,
			      files.items[i]);
		else if (read_one(gathering, files.items[i], found))
			return failure();
	}
	if (!known)
		return fail("%s is not the output of " FORMATS, source);
	if (gathering->values > values)
		settle_boots(gathering, study_variant(study, name));
	return 0;
}

/* The file's name without its ending, or the name of the folder that holds it. */
static char *name_of(const char *source, bool by_folder)
{
	auto_free char *path = by_folder ? folder_of(source) : xstrdup(source);
	char *name, *ending;

	while (strlen(path) > 1 && path[strlen(path) - 1] == '/')
		path[strlen(path) - 1] = '\0';
	name = xstrdup(basename(path));
	ending = strrchr(name, '.');
	/* The end of "6.12.9" is no file's ending. */
	if (ending && ending > name && !by_folder && !is_folder(source) &&
	    !strpbrk(ending, "0123456789-"))
		*ending = '\0';
	return name;
}

/* The shortest kind of name that tells all the sources apart. */
static void name_variants(const struct strlist *sources, struct strlist *names)
{
	for (int kind = 0; kind < 3 && names->count < sources->count; kind++) {
		strlist_free(names);
		for (size_t i = 0; i < sources->count; i++) {
			auto_free char *name = kind < 2 ? name_of(sources->items[i], kind)
							: xstrdup(sources->items[i]);

			if (kind == 2 || !strlist_has(names, name))
				xadd(names, name);
		}
	}
}

int tools_import(const struct strlist *sources, const char *baseline, struct study *study)
{
	struct gathering gathering = { .study = study };
	auto_strlist struct strlist names = { 0 };
	int err = 0;

	*study = (struct study){ .from_csv = true,
				 .margin = DEFAULT_MARGIN,
				 .drift_limit = DEFAULT_DRIFT_LIMIT };
	if (sources->count > MAX_VARIANTS)
		return fail("more than %d variants; put the files of each in a folder",
			    MAX_VARIANTS);
	name_variants(sources, &names);
	for (size_t i = 0; !err && i < sources->count; i++)
		err = read_variant(&gathering, sources->items[i], names.items[i]);
	index_free(&gathering.contents);
	strlist_free(&gathering.paths);
	free(gathering.sightings.items);
	if (err || choose_baseline(study, baseline))
		return failure();
	study->title = xjoin(&names, ", ");
	xadd(&study->sweeps, study->title);
	if (gathering.runs_as_samples)
		xadd(&study->notes,
		     "Each run in a variant's only file is taken as an independent sample. Runs of "
		     "one boot are not, so verdicts come too easily: give each variant a folder "
		     "with a file for each boot.");
	if (study->variant_count > 1)
		xadd(&study->notes, "The files don't tell when the variants ran, so drift can't be "
				    "measured.");
	return 0;
}
