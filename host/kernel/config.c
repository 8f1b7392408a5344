#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/private.h"
#include "lib/io.h"

#include <ctype.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>

#define PREFIX "CONFIG_"
#define NOT_SET " is not set"
#define ADVICE "name the kernel's .config"

bool config_next(const char **rest, struct config_line *line)
{
	while (*(*rest += strspn(*rest, "\r\n \t"))) {
		const char *start = *rest, *after;
		bool comment = starts_with(start, "# ");

		*rest += strcspn(start, "\r\n");
		line->symbol = comment ? start + 2 : start;
		if (!starts_with(line->symbol, PREFIX))
			continue;
		after = line->symbol + strcspn(line->symbol, "= \r\n");
		if (comment ? !starts_with(after, NOT_SET) : *after != '=')
			continue;
		line->symbol_length = (int)(after - line->symbol);
		line->value = comment ? "n" : after + 1;
		line->value_length = comment ? 1 : (int)(*rest - line->value);
		return true;
	}
	return false;
}

/* As in Kconfig, the last line about a symbol wins. NULL if there is none. */
static const char *last_value(const char *config, const char *symbol)
{
	const size_t length = strlen(symbol);
	const char *value = NULL;
	struct config_line line;

	while (config_next(&config, &line))
		if ((size_t)line.symbol_length == length && !memcmp(line.symbol, symbol, length))
			value = line.value;
	return value;
}

static bool means_off(const char *value)
{
	return *value == 'n' && !isgraph((unsigned char)value[1]);
}

char *config_value(const char *config, const char *symbol)
{
	const char *value = last_value(config, symbol);

	if (!value || means_off(value))
		return NULL;
	if (*value == '"')
		return xasprintf("%.*s", (int)strcspn(value + 1, "\"\r\n"), value + 1);
	return xasprintf("%.*s", (int)strcspn(value, " \t\r\n"), value);
}

bool config_turns_off(const char *config, const char *symbol)
{
	const char *value = last_value(config, symbol);

	return value && means_off(value);
}

bool config_is_built_in(const char *config, const char *symbol)
{
	auto_free char *value = config_value(config, symbol);

	return value && streq(value, "y");
}

bool config_has_modules(const char *config)
{
	struct config_line line;

	while (config_next(&config, &line))
		if (*line.value == 'm')
			return true;
	return false;
}

static bool looks_like_config(const char *text)
{
	struct config_line line;

	return config_next(&text, &line);
}

int config_read(const char *path, char **config)
{
	auto_blob struct blob blob = { 0 };
	auto_free char *text = NULL;
	char *data;
	/* Not mapped: /proc/config.gz and pipes can only be read. */
	int error = read_file(path, CONFIG_SIZE_MAX, &data, &blob.size);

	if (error == -EFBIG)
		return refuse_too_large(path, CONFIG_SIZE_MAX);
	if (error)
		return fail("%s: %s; " ADVICE, path, strerror(-error));
	blob.data = (uint8_t *)data;
	if (decompress_blob(path, CONFIG_SIZE_MAX, &blob))
		return failure();
	text = memcpy(xcalloc(blob.size + 1, 1), blob.data, blob.size);
	if (text_decode(path, "it is no kernel config, so " ADVICE, &text, blob.size))
		return failure();
	if (!looks_like_config(text))
		return fail("%s is no kernel config, which is text with CONFIG_ lines; " ADVICE,
			    path);
	*config = xstrdup(text);
	return 0;
}

char *config_inside(struct bytes elf)
{
	struct bytes mark = bytes_find(elf, "IKCFG_ST\x1f\x8b\x08");
	auto_blob struct blob text = { 0 };

	if (decompress_quietly(bytes_from(mark, strlen("IKCFG_ST")), CONFIG_SIZE_MAX, &text))
		return NULL;
	return xasprintf("%.*s", (int)text.size, (const char *)text.data);
}

/* From the heading, "# Linux/x86 6.12.122 Kernel Configuration". */
static char *config_version(const char *config)
{
	const char *heading = strstr(config, "# Linux/");
	const char *version = heading ? strchr(heading + 2, ' ') : NULL;

	return version ? xasprintf("%.*s", (int)strcspn(version + 1, " \r\n"), version + 1) : NULL;
}

/* Distributions rename the release (6.1.0-9 for 6.1.27), but keep the version in the banner. */
static bool mentions_version(const char *text, const char *version)
{
	for (const char *at = text; text && (at = strstr(at, version)); at++)
		if ((at == text || at[-1] == ' ') && !isdigit((unsigned char)at[strlen(version)]))
			return true;
	return false;
}

static bool lacks(const char *text, const char *config, const char *symbol)
{
	auto_free char *value = config_value(config, symbol);

	return text && value && !strchr(value, '\\') && !strstr(text, value);
}

const char *config_mismatch(const char *config, const struct kernel_image *image)
{
	auto_free char *version = config_version(config);

	/* Only what Kconfig itself wrote is complete enough to compare. */
	if (!version || !image->release)
		return NULL;
	if (!config_is_built_in(config, "CONFIG_X86_64"))
		return "it is not for x86-64";
	if (!mentions_version(image->release, version) && image->banner &&
	    !mentions_version(image->banner, version))
		return "it is for another version";
	if (lacks(image->release, config, "CONFIG_LOCALVERSION"))
		return "it has another CONFIG_LOCALVERSION";
	if (lacks(image->banner, config, "CONFIG_CC_VERSION_TEXT"))
		return "it is for another compiler";
	if (image->banner &&
	    config_is_built_in(config, "CONFIG_SMP") != !!strstr(image->banner, " SMP "))
		return "it differs in CONFIG_SMP";
	if (image->banner && !image->config && config_is_built_in(config, "CONFIG_IKCONFIG"))
		return "it differs in CONFIG_IKCONFIG";
	if (image->has_bzimage && config_is_built_in(config, "CONFIG_EFI_STUB") != image->efi_stub)
		return "it differs in CONFIG_EFI_STUB";
	if (image->codec && !config_is_built_in(config, image->codec->symbol))
		return "it is for another compression";
	return NULL;
}

/* In a build tree, "make menuconfig" rewrites .config and leaves the old image lying. */
static bool reconfigured(const char *file, const char *image_path)
{
	auto_free char *copy = xstrdup(file);
	auto_free char *sign = xasprintf("%s/include/config", dirname(copy));
	struct stat config, image;

	return access(sign, F_OK) == 0 && stat(file, &config) == 0 &&
	       stat(image_path, &image) == 0 && config.st_mtime > image.st_mtime;
}

static char *read_if_it_belongs(const char *file, bool named_for_it, const char *image_path,
				const struct kernel_image *image)
{
	auto_free char *config = NULL, *version = NULL;
	struct stat status;
	size_t size;

	if (stat(file, &status) || !S_ISREG(status.st_mode) ||
	    read_file(file, CONFIG_SIZE_MAX, &config, &size) || strlen(config) != size ||
	    !looks_like_config(config))
		return NULL;
	version = config_version(config);
	if (!named_for_it && (!version || !(mentions_version(image->release, version) ||
					    mentions_version(image->banner, version))))
		return NULL;
	if (config_mismatch(config, image) || reconfigured(file, image_path))
		return NULL;
	return xstrdup(config);
}

static void add_places(struct strlist *files, const char *path, const char *release)
{
	auto_free char *copy = xstrdup(path);
	const char *folder = dirname(copy);

	xaddf(files, "%s/config-%s", folder, release);
	xaddf(files, "%s/config", folder);
	xaddf(files, "%s/.config", folder);
}

char *config_beside(const char *path, const struct kernel_image *image, char **found_at)
{
	auto_strlist struct strlist files = { 0 };
	auto_free char *named = tree_image(path), *real = named ? realpath(named, NULL) : NULL;
	const char *tree;

	if (!image->release || !real)
		return NULL;
	add_places(&files, named, image->release);
	add_places(&files, real, image->release);
	tree = strstr(real, "/arch/x86/boot/");
	if (tree)
		xaddf(&files, "%.*s/.config", (int)(tree - real), real);
	for (size_t i = 0; i < files.count; i++) {
		const char *file = files.items[i];
		bool named_for_it = starts_with(strrchr(file, '/'), "/config-");
		char *config = read_if_it_belongs(file, named_for_it, real, image);

		if (config && found_at)
			*found_at = xstrdup(file);
		if (config)
			return config;
	}
	return NULL;
}
