/* /proc/cpuinfo and lscpu's output: lines of "KEY: VALUE", with a list of flags for each CPU. */
#include "host/base/base.h"
#include "host/target/cpu/formats.h"
#include "lib/number.h"

#include <ctype.h>
#include <strings.h>

#define BLANKS " \t"
/* Linux has about 3 KiB of flags in all. What follows them may be any text with no colon. */
#define LONGEST_FLAGS (16 * KIB)
#define LONGEST_JSON MIB

static char *trim(char *text)
{
	size_t length = strlen(text += strspn(text, BLANKS));

	while (length && strchr(BLANKS, text[length - 1]))
		text[--length] = '\0';
	return text;
}

/* Writes the tree of "lscpu --json" as lines. Only the order within one list matters. */
static char *lines_of_json(const char *text)
{
	json_t *root = json_loads(text, JSON_DISABLE_EOF_CHECK, NULL), *queue = json_array();
	char *lines = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&lines, &size);

	json_array_extend(queue, json_object_get(root, "lscpu"));
	for (size_t i = 0; i < json_array_size(queue); i++) {
		const json_t *entry = json_array_get(queue, i);
		const char *key = json_string_value(json_object_get(entry, "field"));
		const char *value = json_string_value(json_object_get(entry, "data"));

		if (key && value)
			fprintf(out, "%s %s\n", key, value);
		json_array_extend(queue, json_object_get(entry, "children"));
	}
	fclose(out);
	json_decref(queue);
	json_decref(root);
	return lines;
}

/* Linux has no flag for some features. One is still known to be absent if what it extends is. */
static bool could_have(struct feature_set shown, enum feature feature)
{
	switch (feature_info(feature)->state) {
	case FEATURE_STATE_AVX:
		return feature_set_has(shown, FEATURE_AVX);
	case FEATURE_STATE_AVX512:
	case FEATURE_STATE_APX: /* it arrives together with AVX10 */
		return feature_set_has(shown, FEATURE_AVX512F);
	case FEATURE_STATE_AMX:
		return feature_set_has(shown, FEATURE_AMX_TILE);
	default:
		return true;
	}
}

/* lscpu and terminals break a long line anywhere, in the middle of a word too. */
static void append_wrapped(char **flags, const char *more)
{
	const char *space = strrchr(*flags, ' ');
	auto_free char *joined =
		xasprintf("%s%.*s", space ? space + 1 : *flags, (int)strcspn(more, BLANKS), more);
	bool one_word = feature_find(joined) != FEATURE_NONE || more[0] == '_';

	xappend(flags, "%s%s", one_word ? "" : " ", more);
}

/* Takes the lines that continue a list of flags off the front of the rest. */
static char *take_flags(const char *first, char **rest)
{
	char *flags = xasprintf("%.*s", (int)LONGEST_FLAGS, first);

	while (*rest && !memchr(*rest, ':', strcspn(*rest, "\n"))) {
		const char *more = trim(strsep(rest, "\n"));

		if (!*more || strchr("`$#", *more) || strlen(flags) + strlen(more) > LONGEST_FLAGS)
			break;
		append_wrapped(&flags, more);
	}
	return flags;
}

/* Whether what the list leaves open could change the level, or else the best -march. */
static bool matters(struct processor core, struct feature_set open, bool level_only)
{
	const struct march *best = level_only ? NULL : march_best(&core, MARCH_ANY);
	struct processor most = core;

	most.has = feature_set_or(core.has, open);
	if (feature_set_level_met(most.has) != feature_set_level_met(core.has))
		return true;
	for (const struct march *march = march_table; !level_only && march->name; march++) {
		most.has = feature_set_or(core.has, feature_set_and(open, march_features(march)));
		if (!feature_set_covers(core.has, most.has) &&
		    march_is_not_ruled_out(march, &most) && march_best(&most, MARCH_ANY) != best)
			return true;
	}
	return false;
}

/* A list is closed if another line of its tool follows, so that the paste doesn't end within it. */
static void add_core(struct cpu *cpu, struct processor core, struct flag_list list, bool closed)
{
	struct feature_set possible = feature_set_or(list.shown, list.open), open = { 0 };
	bool first = !cpu->processor.cores;

	core.cores = 1;
	core.has = core.on_some = list.shown;
	for (EACH_FEATURE(feature, list.open))
		if (could_have(possible, feature))
			feature_set_add(&open, feature);
	if (!list.cut && closed && !matters(core, open, true))
		open = (struct feature_set){ 0 };
	/* Linux gives every CPU the same flags, so an earlier list stands in for a lost part. */
	if (first)
		cpu->partial = list.cut || matters(core, open, false);
	else
		core.has = feature_set_or(core.has, feature_set_and(open, cpu->processor.has));
	possible = feature_set_or(list.shown, open);
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
		if (!feature_info(feature)->cpuinfo && could_have(possible, feature))
			feature_set_add(&open, feature);
	core.unknown = feature_set_minus(open, core.has);
	processor_add_core(&cpu->processor, &core);
}

static bool is_flags(const char *key, const char *value)
{
	/* Under a translated key, or none, the flags are known by the first of them. */
	if (starts_with(value, "fpu "))
		return true;
	/* inxi may have other fields before it, and "Flags-basic" for its short list. */
	key = key && strrchr(key, ' ') ? strrchr(key, ' ') + 1 : key;
	return key && (strcasecmp(key, "flags") == 0 || streq(key, "Flags-basic")) &&
	       (strstr(value, "sse") || strstr(value, "avx") || starts_with(value, "3dnow"));
}

/* Names are printed, and a control character would reach the terminal. */
static void copy_name(char *name, size_t size, const char *value)
{
	snprintf(name, size, "%s", value);
	for (; *name; name++)
		if (iscntrl((unsigned char)*name))
			*name = ' ';
}

static void read_identity(const char *key, const char *value, struct processor *core)
{
	/* lscpu translates its keys, so the vendor is known by its value. */
	if (strcasecmp(key, "vendor_id") == 0 || strcasecmp(key, "Vendor ID") == 0 ||
	    streq(value, "GenuineIntel") || streq(value, "AuthenticAMD"))
		copy_name(core->vendor, sizeof(core->vendor), value);
	else if (strcasecmp(key, "model name") == 0)
		copy_name(core->model, sizeof(core->model), value);
	else if (strcasecmp(key, "cpu family") == 0)
		parse_u32(value, &core->family);
	else if (strcasecmp(key, "model") == 0)
		parse_u32(value, &core->model_id);
	else if (strcasecmp(key, "stepping") == 0)
		parse_u32(value, &core->stepping);
}

int cpu_read_cpuinfo(const char *path, const char *text, struct cpu *cpu)
{
	const struct processor *processor = &cpu->processor;
	auto_free char *last = NULL;
	struct flag_list list = { 0 };
	const char *json = strstr(text, "\"lscpu\"") ? strchr(text, '{') : NULL;
	auto_free char *lines = NULL;
	struct processor core = { 0 };

	if (json && strlen(json) > LONGEST_JSON)
		return fail("%s has more than the 1 MiB that lscpu's JSON may have; give only what "
			    "\"lscpu --json\" prints",
			    path);
	lines = json ? lines_of_json(json) : xstrdup(text);
	for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
		char *colon = strrchr(line, ':');
		const char *value = trim(colon ? colon + 1 : line);

		if (colon)
			*colon = '\0';
		if (is_flags(colon ? trim(line) : NULL, value)) {
			char *flags = take_flags(value, &rest);

			if (!last || !streq(flags, last))
				list = flags_read(flags);
			free(last);
			last = flags;
			add_core(cpu, core, list, rest && memchr(rest, ':', strcspn(rest, "\n")));
		} else if (colon) {
			read_identity(trim(line), value, &core);
		}
		if (processor->cores > MACHINE_MAX_CPUS)
			return fail("%s has more than %u CPUs; give one machine's", path,
				    MACHINE_MAX_CPUS);
	}
	return processor->cores ? 0 : -ENOMSG;
}
