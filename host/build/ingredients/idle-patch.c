#include "host/build/ingredients/idle-patch.h"
#include "host/base/base.h"
#include "lib/number.h"
#include "probes/idle/idle.h"

#include <ctype.h>
#include <sys/param.h>

#define CONTEXT_LINES 3
#define NAME_BYTES 64
#define NAME "%63[A-Za-z0-9_]"
#define FAMILY_OF(model) ((model) >> 8)
#define NUMBER_OF(model) ((model)&0xff)
/* Every release from 5.7 on has this macro, and it needs no name for the model. */
#define ROW_START "\tX86_MATCH_VENDOR_FAM_MODEL(INTEL, %u, 0x%02X, "

struct line {
	const char *text;
	bool removed;
	char *added; /* a line to follow it */
};

struct driver {
	const struct idle_sources *sources;
	struct line *lines;
	size_t count;
	char *copy;
};

uint32_t idle_model_relative(uint32_t model)
{
	uint32_t number = model_with_same_cores(FAMILY_OF(model), NUMBER_OF(model));

	return number ? INTEL_MODEL(6, number) : 0;
}

static const char *bare_name(const char *name)
{
	if (!strncasecmp(name, "INTEL_", strlen("INTEL_")))
		name += strlen("INTEL_");
	return strncasecmp(name, "FAM6_", strlen("FAM6_")) ? name : name + strlen("FAM6_");
}

/*
 * Moves past the next "INTEL_X IFM(6, 0x97)" or, in older trees, "INTEL_FAM6_X 0x97". 0 at the end.
 */
static uint32_t next_definition(const char **at, char name[NAME_BYTES])
{
	char family[NAME_BYTES], number[NAME_BYTES];

	while ((*at = strstr(*at, "#define INTEL_"))) {
		*at += strlen("#define ");
		if (sscanf(*at, NAME " IFM(" NAME ", " NAME, name, family, number) == 3 &&
		    isdigit((unsigned char)*family))
			return INTEL_MODEL(strtoul(family, NULL, 0), strtoul(number, NULL, 0));
		if (starts_with(name, "INTEL_FAM6_") && sscanf(*at, "%*s 0x" NAME, number) == 1)
			return INTEL_MODEL(6, strtoul(number, NULL, 16));
	}
	return 0;
}

static uint32_t model_named(const struct idle_sources *sources, const char *wanted)
{
	const char *at = sources->model_names;
	char name[NAME_BYTES];
	uint32_t model;

	while ((model = next_definition(&at, name)) &&
	       strcasecmp(bare_name(name), bare_name(wanted)) != 0)
		;
	return model;
}

/* NULL if the tree has no name for it. */
static const char *name_of(const struct idle_sources *sources, uint32_t wanted,
			   char name[NAME_BYTES])
{
	const char *at = sources->model_names;

	for (uint32_t model; (model = next_definition(&at, name));)
		if (model == wanted)
			return bare_name(name);
	return NULL;
}

static char *title_of(const struct idle_sources *sources, uint32_t model)
{
	char buffer[NAME_BYTES];
	const char *name = name_of(sources, model, buffer);
	char *title = xasprintf("0x%02x", NUMBER_OF(model));

	if (FAMILY_OF(model) != 6)
		xappend(&title, " of family %u", FAMILY_OF(model));
	if (name)
		xappend(&title, " (%s)", name);
	return title;
}

/* How a sweep file names the model. A bare number would mean family 6. */
static char *word_of(const struct idle_sources *sources, uint32_t model)
{
	char buffer[NAME_BYTES];
	const char *name = name_of(sources, model, buffer);

	if (FAMILY_OF(model) == 6)
		return xasprintf("0x%02x", NUMBER_OF(model));
	return xstrdup(name ? name : "host");
}

char *idle_model_parse(const struct idle_sources *sources, const char *word, uint32_t *model)
{
	auto_strlist struct strlist names = { 0 };
	struct suggestion suggestion = { .word = word };
	const char *at = sources->model_names;
	char name[NAME_BYTES];
	uint32_t number = 0;

	*model = !parse_u32(word, &number) && number && number <= UINT8_MAX
			 ? INTEL_MODEL(6, number)
			 : model_named(sources, word);
	if (*model)
		return NULL;
	while (!isdigit((unsigned char)*word) && next_definition(&at, name)) {
		xadd(&names, bare_name(name));
		suggest(&suggestion, names.items[names.count - 1]);
	}
	return xasprintf(
		"\"%s\" is no CPU model; %s", word,
		suggestion_or(&suggestion,
			      "write the \"model\" of /proc/cpuinfo, as 183 or 0xb7, or a name "
			      "from the tree's " IDLE_MODEL_NAMES));
}

static void driver_split(struct driver *driver)
{
	driver->copy = xstrdup(driver->sources->driver);
	for (char *rest = driver->copy; rest && *rest;)
		APPEND(driver->lines, driver->count)->text = strsep(&rest, "\n");
}

static void driver_free(struct driver *driver)
{
	for (size_t i = 0; i < driver->count; i++)
		free(driver->lines[i].added);
	free(driver->lines);
	free(driver->copy);
}

/* The model's row of intel_idle_ids[], and the name of the struct idle_cpu that it points to. */
static struct line *find_row(const struct driver *driver, uint32_t model, char data[NAME_BYTES])
{
	auto_free char *ours = xasprintf(ROW_START, FAMILY_OF(model), NUMBER_OF(model));
	char name[NAME_BYTES];

	for (struct line *line = driver->lines; line < driver->lines + driver->count; line++) {
		if (sscanf(line->text, " X86_MATCH_%*[A-Z0-9_](" NAME ", &" NAME, name, data) ==
			    2 &&
		    model_named(driver->sources, name) == model)
			return line;
		if (starts_with(line->text, ours) &&
		    sscanf(line->text + strlen(ours), "&" NAME, data) == 1)
			return line;
	}
	return NULL;
}

/* Some rows only set a quirk, and leave the states to ACPI. */
static bool has_states(const struct driver *driver, const char *data)
{
	auto_free char *heading = xasprintf("struct idle_cpu %s ", data);
	const char *start = strstr(driver->sources->driver, heading);
	const char *end = start ? strstr(start, "};") : NULL;

	return end && memmem(start, (size_t)(end - start), ".state_table", strlen(".state_table"));
}

static bool is_case_of(const struct driver *driver, const struct line *line, uint32_t model)
{
	char name[NAME_BYTES];

	return sscanf(line->text, " case " NAME, name) == 1 && starts_with(name, "INTEL_") &&
	       model_named(driver->sources, name) == model;
}

/* The driver adjusts some tables in a switch on the model. Alder Lake's needs that for its C1E. */
static void share_cases(struct driver *driver, uint32_t model, uint32_t related)
{
	for (struct line *line = driver->lines; line < driver->lines + driver->count; line++) {
		int indent = (int)strspn(line->text, " \t");

		if (!is_case_of(driver, line, related))
			continue;
		if (strstr(line->text, "INTEL_FAM6_"))
			line->added =
				xasprintf("%.*scase 0x%02X:", indent, line->text, NUMBER_OF(model));
		else
			line->added = xasprintf("%.*scase IFM(%u, 0x%02X):", indent, line->text,
						FAMILY_OF(model), NUMBER_OF(model));
	}
}

static bool is_near_change(const struct driver *driver, size_t index)
{
	size_t end = MIN(index + CONTEXT_LINES + 1, driver->count);

	for (size_t i = index - MIN(index, CONTEXT_LINES); i < end; i++)
		if (driver->lines[i].removed ||
		    (driver->lines[i].added && i != index + CONTEXT_LINES))
			return true;
	return false;
}

static void write_hunks(const struct driver *driver, char **patch)
{
	size_t new_start = 1;

	for (size_t i = 0; i < driver->count; i++, new_start++) {
		auto_free char *body = NULL;
		size_t first = i, new_count = 0;

		for (; i < driver->count && is_near_change(driver, i); i++) {
			const struct line *line = &driver->lines[i];

			xappend(&body, "%c%s\n", line->removed ? '-' : ' ', line->text);
			if (line->added)
				xappend(&body, "+%s\n", line->added);
			new_count += (size_t)!line->removed + (line->added != NULL);
		}
		if (body)
			xappend(patch, "@@ -%zu,%zu +%zu,%zu @@\n%s", first + 1, i - first,
				new_start, new_count, body);
		new_start += new_count;
	}
}

char *idle_patch_make(const struct idle_sources *sources, uint32_t model, uint32_t related,
		      char **patch)
{
	CLEANUP(driver_free) struct driver driver = { .sources = sources };
	auto_free char *title = title_of(sources, model);
	auto_free char *related_title = title_of(sources, related);
	auto_free char *word = word_of(sources, model);
	struct line *own, *row;
	char data[NAME_BYTES];

	if (!strstr(sources->driver, "X86_MATCH_"))
		return xstrdup("this tree's " IDLE_DRIVER " is older than Linux 5.7's, and bootvet "
			       "can't patch it; use a newer tree, or write the patch yourself");
	driver_split(&driver);
	own = find_row(&driver, model, data);
	if (own && has_states(&driver, data))
		return xasprintf("this tree's intel_idle already has a table for model %s, so the "
				 "variant would equal the stock kernel; remove it",
				 title);
	if (!related)
		return xasprintf(
			"bootvet knows no model with the same cores as %s; name the one whose "
			"table to reuse, as in \"idle_table = %s like ALDERLAKE_L\"",
			title, word);
	row = find_row(&driver, related, data);
	if (!row || !has_states(&driver, data))
		return xasprintf("this tree's intel_idle has no table for model %s to reuse; after "
				 "\"like\", name one from intel_idle_ids[] in " IDLE_DRIVER,
				 related_title);
	if (own)
		own->removed = true;
	row->added = xasprintf(ROW_START "&%s),", FAMILY_OF(model), NUMBER_OF(model), data);
	share_cases(&driver, model, related);
	*patch = xasprintf("intel_idle: model %s takes the table of %s\n\n"
			   "--- a/" IDLE_DRIVER "\n+++ b/" IDLE_DRIVER "\n",
			   title, related_title);
	write_hunks(&driver, patch);
	return NULL;
}
