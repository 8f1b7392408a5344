/* Home's devices, drivers and module options, from sysfs and modprobe's own configuration. */
#include "host/target/home/private.h"
#include "lib/cmdline.h"
#include "lib/io.h"
#include "probes/devices/devices.h"

#include <glob.h>

static void home_add(struct home *home, const char *type, const char *key, const char *value)
{
	struct record record;

	record_start(&record, type);
	record_add(&record, key, value);
	if (!record.cut && !strlist_has(&home->records, record.text))
		xadd(&home->records, record.text);
}

void home_list(const struct home *home, const char *type, const char *key, struct strlist *values)
{
	char value[RECORD_MAX];

	for (size_t i = 0; i < home->records.count; i++)
		if (record_is(home->records.items[i], type) &&
		    record_get(home->records.items[i], key, value, sizeof(value)))
			xadd(values, value);
}

/* A driver's other half binds to no device, and only holds it: iwlmvm holds iwlwifi. */
static void add_module(struct home *home, const char *root, const char *module)
{
	auto_free char *pattern = xasprintf("%s/sys/module/%s/holders/*", root, module);
	CLEANUP(globfree) glob_t holders = { 0 };

	home_add(home, "module", "name", module);
	glob(pattern, 0, NULL, &holders);
	for (size_t i = 0; i < holders.gl_pathc; i++)
		home_add(home, "module", "name", basename(holders.gl_pathv[i]));
}

static bool is_out_of_tree(const char *root, const char *module)
{
	auto_free char *path = xasprintf("%s/sys/module/%s/taint", root, module);
	char flags[32];

	return !read_value(path, flags, sizeof(flags)) && strchr(flags, 'O');
}

static void add_device(struct home *home, const char *root, const char *device)
{
	auto_free char *bus = record_dup(device, "bus"), *name = record_dup(device, "name");
	auto_free char *link = xasprintf("%s/sys/bus/%s/devices/%s/driver/module", root, bus, name);
	auto_free char *folder = realpath(link, NULL);
	struct record record;

	record_start(&record, device);
	if (folder) {
		record_add(&record, "module", basename(folder));
		record_add(&record, "out_of_tree",
			   is_out_of_tree(root, basename(folder)) ? "1" : NULL);
		add_module(home, root, basename(folder));
	}
	xadd(&home->records, record.text);
}

static void read_devices(struct home *home, const char *root)
{
	auto_free char *sysfs = xasprintf("%s/sys", root);
	auto_strlist struct strlist devices = { 0 };
	char driver[64];

	devices_survey(sysfs, &devices);
	for (size_t i = 0; i < devices.count; i++)
		if (record_get(devices.items[i], "driver", driver, sizeof(driver)))
			add_device(home, root, devices.items[i]);
}

/* As words of the command line, which reach a driver whether it is a module or built in. */
static void add_options(struct home *home, const char *module, const char *options)
{
	auto_strlist struct strlist words = { 0 };

	cmdline_words(options, &words);
	for (size_t i = 0; i < words.count; i++) {
		const char *quote = strpbrk(words.items[i], " \t") ? "\"" : "";
		char *value = words.items[i];
		const char *name = strsep(&value, "=");
		auto_free char *word = xasprintf("%s.%s", module, name);

		if (value)
			xappend(&word, "=%s%s%s", quote, value, quote);
		home_add(home, "word", "text", word);
	}
}

static void read_configuration(struct home *home, const char *root, struct kmod_ctx *kmod)
{
	struct kmod_config_iter *item = kmod_config_get_options(kmod);

	while (kmod_config_iter_next(item)) {
		const char *module = kmod_config_iter_get_key(item);
		auto_free char *loaded = xasprintf("%s/sys/module/%s", root, module);

		if (is_folder(loaded))
			add_options(home, module, kmod_config_iter_get_value(item));
	}
	kmod_config_iter_free_iter(item);
	for (item = kmod_config_get_blacklists(kmod); kmod_config_iter_next(item);)
		home_add(home, "blacklist", "name", kmod_config_iter_get_key(item));
	kmod_config_iter_free_iter(item);
}

static struct kmod_ctx *open_modules(const char *root)
{
	static const char *const places[] = { "etc", "run", "usr/local/lib", "usr/lib", "lib" };
	auto_free char *path = xasprintf("%s/proc/sys/kernel/osrelease", root), *folder = NULL;
	auto_strlist struct strlist configuration = { 0 };
	char release[128] = "";

	read_value(path, release, sizeof(release));
	folder = xasprintf("%s/lib/modules/%s", root, release);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		xaddf(&configuration, "%s/%s/modprobe.d", root, places[i]);
	return kmod_new(folder, (const char *const *)configuration.items);
}

void home_read(struct home *home, const char *root)
{
	struct kmod_ctx *kmod = open_modules(root);

	*home = (struct home){ .firmware = xasprintf("%s/lib/firmware", root) };
	read_devices(home, root);
	if (kmod) {
		read_configuration(home, root, kmod);
		home_read_firmware(home, root, kmod);
	}
	/* After the options, which the command line overrides at home too. */
	home_read_words(home, root);
	kmod_unref(kmod);
}

void home_free(struct home *home)
{
	strlist_free(&home->records);
	free(home->firmware);
	home->firmware = NULL;
}
