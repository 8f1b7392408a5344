/* A fragment, a .config and two Kconfig files, through to why each option did not take effect. */
#include "host/base/base.h"
#include "host/build/private.h"
#include "tests/fuzz/harness.h"

#include <errno.h>

#define TREE "tree"

static const char *fragment_path;
static struct bytes top_kconfig, arch_kconfig;

int __real_read_file(const char *path, size_t limit, char **data, size_t *size);
int __wrap_read_file(const char *path, size_t limit, char **data, size_t *size);

/* A Kconfig file can name any path, and the fuzzer has no business with this machine's files. */
int __wrap_read_file(const char *path, size_t limit, char **data, size_t *size)
{
	if (streq(path, TREE "/Kconfig"))
		path = fuzz_file(FUZZ_SECOND, top_kconfig);
	else if (streq(path, TREE "/arch/x86/Kconfig"))
		path = fuzz_file(FUZZ_SECOND, arch_kconfig);
	else if (!streq(path, fragment_path))
		return -EACCES;
	return __real_read_file(path, limit, data, size);
}

static void check_option(const char *option, const struct kconfig *kconfig, const char *config)
{
	auto_free char *again = option_parse(option), *changed = xstrdup(config);
	auto_free char *reason = kconfig_explain(kconfig, config, option);

	fuzz_require(again && streq(again, option), "an option changes when it is read again");
	option_append(&changed, option);
	fuzz_require(option_holds(option, changed), "a config lacks the option that was added");
	fuzz_require(reason && *reason, "a dropped option has no reason");
}

enum exit_status fuzz_one(struct bytes input)
{
	struct bytes fragment = fuzz_part(&input);
	auto_free char *config = fuzz_text(fuzz_part(&input));
	struct layer layer = { 0 };
	struct kconfig *kconfig;
	int err;

	top_kconfig = fuzz_part(&input);
	arch_kconfig = input;
	fragment_path = fuzz_file(FUZZ_FIRST, fragment);
	err = fragment_read(fragment_path, "/", &layer);
	kconfig = kconfig_read(TREE);
	for (size_t i = 0; i < layer.options.count; i++)
		check_option(layer.options.items[i], kconfig, config);
	kconfig_free(kconfig);
	layer_free(&layer);
	return err ? EXIT_ERROR : EXIT_WELL;
}
