#include "host/base/base.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"

#define OWN_KEY "certs/signing_key.pem" /* the build makes it */

static const struct named_file {
	const char *symbol;
	const char *reset;  /* NULL if the kernel would behave otherwise without the file */
	const char *folder; /* the symbol that names its folder, if one does */
} named_files[] = {
	{ "CONFIG_MODULE_SIG_KEY", .reset = OWN_KEY },
	{ "CONFIG_SYSTEM_TRUSTED_KEYS", .reset = "" },
	{ "CONFIG_SYSTEM_REVOCATION_KEYS", .reset = "" },
	{ "CONFIG_SYSTEM_BLACKLIST_HASH_LIST", .reset = "" },
	{ "CONFIG_EFI_SBAT_FILE", .reset = "" },
	{ .symbol = "CONFIG_BOOT_CONFIG_EMBED_FILE" },
	{ .symbol = "CONFIG_INITRAMFS_SOURCE" },
	{ .symbol = "CONFIG_IPE_BOOT_POLICY" },
	{ .symbol = "CONFIG_UNUSED_KSYMS_WHITELIST" },
	{ "CONFIG_EXTRA_FIRMWARE", .folder = "CONFIG_EXTRA_FIRMWARE_DIR" },
};

/* The first of the symbol's files that is absent, in new memory; or NULL. */
static char *find_absent(const struct build *build, const struct named_file *named,
			 const char *config)
{
	auto_free char *value = config_value(config, named->symbol);
	auto_free char *folder = named->folder ? config_value(config, named->folder) : NULL;
	auto_strlist struct strlist words = { 0 };

	if (!value || streq(value, OWN_KEY) || starts_with(value, "pkcs11:"))
		return NULL;
	xsplit(&words, value, " ");
	for (size_t i = 0; i < words.count; i++) {
		auto_free char *file = xasprintf("%s%s%s", folder ? folder : "", folder ? "/" : "",
						 words.items[i]);
		auto_free char *path = xasprintf("%s/%s", *file == '/' ? "" : build->tree, file);

		if (access(path, F_OK))
			return xstrdup(file);
	}
	return NULL;
}

void named_files_reset(struct build *build, char **base)
{
	for (size_t i = 0; i < ARRAY_SIZE(named_files); i++) {
		const struct named_file *named = &named_files[i];
		auto_free char *file = named->reset ? find_absent(build, named, *base) : NULL;

		if (!file)
			continue;
		xappend(base, "%s=\"%s\"\n", named->symbol, named->reset);
		build_note(build, "reset %s, since there is no %s", named->symbol, file);
	}
}

int named_files_check(struct build *build)
{
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(named_files); i++) {
		const char *symbol = named_files[i].symbol;
		auto_free char *file = find_absent(build, &named_files[i], build->config);

		if (file)
			err = build_fail(
				build,
				"%s names %s, which does not exist; give its absolute path "
				"in \"options\", or write %s=\"\" there",
				symbol, file, symbol);
	}
	return err;
}
