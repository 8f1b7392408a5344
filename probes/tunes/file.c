/* Tunes that write a value to files, and read it back from each. */
#include "lib/io.h"
#include "lib/machine.h"
#include "probes/tunes/tunes.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <sys/mount.h>
#include <sys/stat.h>

#define auto_glob CLEANUP(globfree)

/* Returns the value to write there, or NULL if none of the places exists. */
static const char *find_files(const struct tune *tune, const char *wanted, glob_t *files)
{
	for (size_t i = 0; i < ARRAY_SIZE(tune->places) && tune->places[i].pattern; i++) {
		const struct tune_place *place = &tune->places[i];

		if (glob(place->pattern, 0, NULL, files) != 0)
			continue;
		if (!place->on)
			return wanted;
		return streq(wanted, "on") ? place->on : place->off;
	}
	return NULL;
}

/* The cpufreq files of an offline CPU stay, and answer EBUSY. */
static bool belongs_to_offline_cpu(const char *path)
{
	char text[8];

	return strstr(path, "/cpufreq/") &&
	       machine_value(machine_live(), text, sizeof(text), "%s", path) == -EBUSY;
}

static void apply_file(const struct tune *tune, const char *key, const char *wanted,
		       struct tune_result *result)
{
	auto_glob glob_t files = { 0 };
	const char *value = find_files(tune, wanted, &files);

	(void)key;
	for (size_t i = 0; value && i < files.gl_pathc; i++) {
		const char *path = files.gl_pathv[i];
		int err = belongs_to_offline_cpu(path) ? 0 : write_value(path, value);

		if (err && !result->why[0])
			snprintf(result->why, sizeof(result->why), "writing %s: %s", path,
				 strerror(-err));
	}
}

/* Such as vm.drop_caches: an order, of which only the write can tell. */
static bool write_only(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && !(status.st_mode & S_IRUSR);
}

static bool read_back(const struct tune *tune, const char *path, const char *value,
		      struct tune_result *result)
{
	auto_free char *text = NULL;
	const char *shown = NULL;
	int err;

	if (write_only(path))
		return !result->why[0];
	err = machine_text(machine_live(), &text, "%s", path);
	if (!err)
		shown = strstr(path, "/sched/features") ? tune_text_feature(text, value)
							: tune_text_chosen(path, text);
	if (!shown)
		shown = "";
	snprintf(result->actual, sizeof(result->actual), "%s", shown);
	if (!err && tune_text_shows(shown, value))
		return true;
	if (result->why[0])
		return false;
	if (tune->names_numbers && isdigit((unsigned char)value[0]) &&
	    isalpha((unsigned char)shown[0]))
		return true;
	if (err)
		snprintf(result->why, sizeof(result->why), "reading %s: %s", path, strerror(-err));
	else
		snprintf(result->why, sizeof(result->why), "%s reads \"%s\"", path, result->actual);
	return false;
}

static void verify_file(const struct tune *tune, const char *key, const char *wanted,
			struct tune_result *result)
{
	auto_glob glob_t files = { 0 };
	const char *value = find_files(tune, wanted, &files);

	(void)key;
	for (size_t i = 0; value && i < files.gl_pathc; i++) {
		if (belongs_to_offline_cpu(files.gl_pathv[i]))
			continue;
		result->took = read_back(tune, files.gl_pathv[i], value, result);
		if (!result->took)
			break;
	}
	/* A switch is recorded in its own words: "on" for turbo, not no_turbo's 0. */
	if (value && value != wanted && result->actual[0])
		snprintf(result->actual, sizeof(result->actual), "%s",
			 result->took == streq(wanted, "on") ? "on" : "off");
	if (!result->took && !result->why[0])
		snprintf(result->why, sizeof(result->why), "there is no %s%s%s",
			 tune->places[0].pattern, tune->needs ? "; it needs " : "",
			 tune->needs ? tune->needs : "");
}

const struct tune_kind tune_by_file = { apply_file, verify_file };

/* As for sysctl(8): in a name that starts with dots, a slash stands for a dot within a part. */
static void path_of_sysctl(const char *key, char path[PATH_MAX])
{
	bool dotted = key[strcspn(key, "./")] == '.';

	snprintf(path, PATH_MAX, "/proc/sys/%s", key);
	for (char *at = path + strlen("/proc/sys/"); dotted && *at; at++)
		if (*at == '.' || *at == '/')
			*at = *at == '.' ? '/' : '.';
}

static void path_of_sysfs(const char *key, char path[PATH_MAX])
{
	key += strspn(key, "/");
	snprintf(path, PATH_MAX, "/sys/%s", starts_with(key, "sys/") ? key + strlen("sys/") : key);
}

static void need_debugfs(void)
{
	mount("debugfs", "/sys/kernel/debug", "debugfs", 0, NULL);
}

/* The tune that stands for one key under tune.sysctl. or tune.sysfs. */
static struct tune tune_of_key(const struct tune *tune, const char *key, char path[PATH_MAX])
{
	if (tune->kind == &tune_by_sysctl)
		path_of_sysctl(key, path);
	else
		path_of_sysfs(key, path);
	return (struct tune){ .places = { { .pattern = path } } };
}

/* The same, with the file system that holds the file mounted. */
static struct tune reach_key(const struct tune *tune, const char *key, char path[PATH_MAX])
{
	struct tune named = tune_of_key(tune, key, path);

	if (starts_with(path, "/sys/kernel/debug/"))
		need_debugfs();
	return named;
}

static void apply_named(const struct tune *tune, const char *key, const char *wanted,
			struct tune_result *result)
{
	char path[PATH_MAX];
	struct tune named = reach_key(tune, key, path);

	apply_file(&named, key, wanted, result);
}

static void verify_named(const struct tune *tune, const char *key, const char *wanted,
			 struct tune_result *result)
{
	char path[PATH_MAX];
	struct tune named = reach_key(tune, key, path);

	verify_file(&named, key, wanted, result);
}

const struct tune_kind tune_by_sysctl = { apply_named, verify_named };
const struct tune_kind tune_by_sysfs = { apply_named, verify_named };

bool tune_list_writes(const struct tune *tune, const char *key, const char *wanted,
		      void (*tell)(void *data, const char *pattern, const char *value), void *data)
{
	char path[PATH_MAX];
	struct tune named = *tune;

	if (tune->kind == &tune_by_sysctl || tune->kind == &tune_by_sysfs)
		named = tune_of_key(tune, key + strlen(tune->key), path);
	for (size_t i = 0; i < ARRAY_SIZE(named.places) && named.places[i].pattern; i++) {
		const struct tune_place *place = &named.places[i];

		tell(data, place->pattern,
		     !place->on		   ? wanted
		     : streq(wanted, "on") ? place->on
					   : place->off);
	}
	return named.places[0].pattern;
}

static void apply_itmt(const struct tune *tune, const char *key, const char *wanted,
		       struct tune_result *result)
{
	need_debugfs();
	apply_file(tune, key, wanted, result);
}

const struct tune_kind tune_of_itmt = { apply_itmt, verify_file };

/* "control" can say on with no sibling online, or notsupported with none to turn off. */
static void verify_smt(const struct tune *tune, const char *key, const char *wanted,
		       struct tune_result *result)
{
	struct tune active = { .places = { { SYSFS_CPU "/smt/active", "1", "0" } },
			       .needs = tune->needs };

	verify_file(&active, key, wanted, result);
}

const struct tune_kind tune_of_smt = { apply_file, verify_smt };
