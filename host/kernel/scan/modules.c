#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/private.h"
#include "host/kernel/scan/private.h"

#include <fts.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/stat.h>

/* amdgpu with its debug information takes 700 MB. */
#define MODULE_SIZE_MAX (2 * GIB)

struct job {
	struct strlist files; /* the modules, or the packages that hold them */
	bool packaged;
	size_t next;
	struct package *package; /* the one before next */
	pthread_mutex_t taking;

	struct scan_result *result;
	struct strlist unread;
	pthread_mutex_t merging;
	atomic_bool failed;
};

#define NEW_JOB(result) \
	{ \
		.taking = PTHREAD_MUTEX_INITIALIZER, .result = (result), \
		.merging = PTHREAD_MUTEX_INITIALIZER \
	}

static void job_free(struct job *job)
{
	package_close(&job->package);
	strlist_free(&job->files);
	strlist_free(&job->unread);
}

#define auto_job CLEANUP(job_free)

static void note_unread(struct job *job, const char *name)
{
	pthread_mutex_lock(&job->merging);
	xadd(&job->unread, name);
	pthread_mutex_unlock(&job->merging);
}

static int next_in_packages(struct job *job, const char **entry)
{
	int more = job->package ? package_next(job->package, entry) : 0;

	while (!more && job->next < job->files.count) {
		package_close(&job->package);
		job->package = package_open(job->files.items[job->next++]);
		more = job->package ? package_next(job->package, entry) : failure();
	}
	return more;
}

/* These give the next module and return 1, or 0 at the end. It is empty if it can't be had. */
static int take_from_packages(struct job *job, char **name, struct blob *file)
{
	const char *entry, *release = job->result->release;
	int more;

	do
		more = next_in_packages(job, &entry);
	while (more > 0 && !is_module_name(entry));
	if (more <= 0)
		return more;
	*name = xasprintf("%s:%s", job->files.items[job->next - 1], entry);
	if (release && package_below_modules(entry) && !package_below_release(entry, release)) {
		warn("%s is not of the kernel's release, %s", *name, release);
		return 1;
	}
	return package_read(job->package, MODULE_SIZE_MAX, file) ? failure() : 1;
}

static int take_from_files(struct job *job, char **name, struct blob *file)
{
	if (job->next == job->files.count)
		return 0;
	*name = xstrdup(job->files.items[job->next++]);
	blob_map(*name, file);
	return 1;
}

static int take(struct job *job, char **name, struct blob *file)
{
	int taken = 0;

	pthread_mutex_lock(&job->taking);
	if (!job->failed)
		taken = job->packaged ? take_from_packages(job, name, file)
				      : take_from_files(job, name, file);
	if (taken < 0)
		job->failed = true;
	pthread_mutex_unlock(&job->taking);
	return taken;
}

static void list_if_demanding(struct scan_result *result, const struct scan_judgement *judgement,
			      struct code_origin origin)
{
	struct scan_module module = {
		.needs = feature_set_minus(judgement->needs, result->kernel_needs),
		.unproven = feature_set_minus(judgement->unproven, result->kernel_needs),
		.vector_leak = judgement->vector_leak.instructions > 0,
		.objtool = judgement->objtool
				   ? judgement->objtool
				   : objtool_cannot_decode(result->release, judgement->needs),
	};
	const struct tally *commonest = &judgement->vector_leak;

	for (EACH_FEATURE(feature, feature_set_or(module.needs, module.unproven)))
		if (judgement->tallies[feature].instructions > commonest->instructions)
			commonest = &judgement->tallies[feature];
	if (!commonest->instructions && !module.objtool)
		return;
	module.path = xstrdup(origin.module);
	evidence_add(&module.evidence, commonest, origin);
	*APPEND(result->modules, result->module_count) = module;
}

static int scan_module(struct job *job, struct memo *memo, const char *name, struct blob *file)
{
	auto_object struct object object = { 0 };
	struct code_origin origin = { &object, name };
	struct scan_judgement judgement;
	struct file_identity identity;
	uint64_t hash;

	if (decompress_blob(name, MODULE_SIZE_MAX, file))
		return failure();
	identity = format_identify(blob_bytes(file));
	if (identity.format != FORMAT_MODULE)
		return fail("%s is %s, not an x86-64 module; build it again or remove it", name,
			    identity.what);
	if (object_open(name, file, &object))
		return failure();
	judge_object(&object, memo, &judgement);
	if (judgement.garbled)
		return fail("%s: much of its code is not x86-64 instructions that bootvet knows",
			    name);
	hash = object_code_hash(&object);

	pthread_mutex_lock(&job->merging);
	evidence_merge(job->result, &judgement, origin);
	list_if_demanding(job->result, &judgement, origin);
	job->result->modules_scanned++;
	job->result->modules_hash += hash;
	pthread_mutex_unlock(&job->merging);
	return 0;
}

static void *work(void *argument)
{
	auto_free struct memo *memo = memo_new();
	struct job *job = argument;

	for (;;) {
		auto_blob struct blob file = { 0 };
		auto_free char *name = NULL;

		if (take(job, &name, &file) <= 0)
			return NULL;
		if (!file.size || scan_module(job, memo, name, &file))
			note_unread(job, name);
	}
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct scan_module *)a)->path, ((const struct scan_module *)b)->path);
}

static int run(struct job *job)
{
	size_t wanted = usable_cpus() - 1, started = 0;
	auto_free pthread_t *threads = xcalloc(wanted, sizeof(*threads));
	struct scan_result *result = job->result;

	while (started < wanted && pthread_create(&threads[started], NULL, work, job) == 0)
		started++;
	work(job);
	while (started)
		pthread_join(threads[--started], NULL);
	if (result->modules)
		qsort(result->modules, result->module_count, sizeof(*result->modules),
		      compare_paths);
	for (size_t i = 0; result->modules && i < result->module_count && !result->module_objtool;
	     i++)
		result->module_objtool = result->modules[i].objtool;
	strlist_sort(&job->unread);
	if (job->unread.count > 1 && !result->unknown)
		result->unknown =
			xasprintf("%zu modules can't be read, such as %s; install them again",
				  job->unread.count, job->unread.items[0]);
	else if (job->unread.count && !result->unknown)
		result->unknown = xasprintf("%s can't be read; install it again, or remove it",
					    job->unread.items[0]);
	return job->failed ? failure() : 0;
}

/* Links are followed, as weak-updates/ needs, but not those that lead to the source tree. */
static int list_entry(FTS *tree, FTSENT *entry, struct job *job)
{
	bool named_as_module = is_module_name(entry->fts_name);
	struct stat status;

	if (entry->fts_info == FTS_D && entry->fts_level > 0 &&
	    (streq(entry->fts_name, "build") || streq(entry->fts_name, "source")) &&
	    lstat(entry->fts_path, &status) == 0 && S_ISLNK(status.st_mode))
		fts_set(tree, entry, FTS_SKIP);
	else if (entry->fts_errno && entry->fts_level == 0)
		return fail("%s: %s; check the path of the modules and its permissions",
			    entry->fts_path, strerror(entry->fts_errno));
	else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
		 (entry->fts_info == FTS_NS && entry->fts_errno == EACCES))
		note_unread(job, entry->fts_path);
	else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP &&
		 entry->fts_info != FTS_DC && (named_as_module || entry->fts_level == 0))
		xadd(&job->files, entry->fts_path);
	return 0;
}

static int list_modules(const char *path, struct job *job)
{
	auto_free char *root = xstrdup(path);
	char *roots[] = { root, NULL };
	FTS *tree = fts_open(roots, FTS_LOGICAL, NULL);
	int error = 0;

	if (!tree)
		return fail("\"%s\": %s; name a folder of modules", path, strerror(errno));
	for (FTSENT *entry; !error && (entry = fts_read(tree));)
		error = list_entry(tree, entry, job);
	fts_close(tree);
	strlist_sort(&job->files);
	return error;
}

int modules_scan_path(const char *path, struct scan_result *result)
{
	auto_job struct job job = NEW_JOB(result);

	return list_modules(path, &job) ? failure() : run(&job);
}

int modules_scan_package(const char *path, struct scan_result *result)
{
	auto_job struct job job = NEW_JOB(result);
	auto_split struct split split = { 0 };

	split_find(path, &split);
	if (split.missing && !result->unknown)
		result->unknown = xasprintf("it is one part of a kernel, and %s", split.missing);
	job.packaged = true;
	for (size_t i = 0; i < split.packages.count; i++)
		xadd(&job.files, split.packages.items[i]);
	return run(&job);
}

static int scan_installed(const char *folder, struct scan_result *result)
{
	auto_free char *image = tree_image(folder);
	auto_free char *modules =
		image && result->release ? modules_folder_near(image, result->release) : NULL;

	return modules ? modules_scan_path(modules, result) : 0;
}

int modules_scan_tree(const char *folder, const char *config, struct scan_result *result)
{
	auto_job struct job job = NEW_JOB(result);
	auto_strlist struct strlist modules = { 0 };

	if (!tree_is_build(folder))
		return scan_installed(folder, result);
	if (!tree_list_modules(folder, config, &modules) && !result->unknown)
		result->unknown =
			xstrdup("its modules are not built; run \"make modules\", or name "
				"the bzImage alone");
	for (size_t i = 0; i < modules.count; i++)
		xaddf(&job.files, "%s/%s", folder, modules.items[i]);
	return run(&job);
}
