#include "host/base/base.h"
#include "host/bundle/private.h"
#include "host/kernel/kernel.h"
#include "lib/record.h"

/* Escaping makes at most three bytes of one. */
#define BYTES_A_RECORD ((RECORD_MAX - 64) / 3)
#define LONGEST_LINE 200

/* The sorted CONFIG_X=value lines. A space in a value becomes "_", since spaces part the list. */
static void read_symbols(const char *config, struct strlist *symbols)
{
	struct config_line line;

	while (config_next(&config, &line)) {
		int length = line.symbol_length + 1 + line.value_length;

		if (*line.value == 'n')
			continue;
		xaddf(symbols, "%.*s", length < LONGEST_LINE ? length : LONGEST_LINE, line.symbol);
		text_replace(symbols->items[symbols->count - 1], " ", "_");
	}
	strlist_sort(symbols);
}

static int compare_to_item(const void *text, const void *item)
{
	return strcmp(text, *(char *const *)item);
}

static bool sorted_has(const struct strlist *list, const char *text)
{
	return list->count &&
	       bsearch(text, list->items, list->count, sizeof(*list->items), compare_to_item);
}

/* Adds "CONFIG_X" for each line of a that b lacks. */
static void add_missing(const struct strlist *a, const struct strlist *b, struct strlist *names)
{
	for (size_t i = 0; i < a->count; i++)
		if (!sorted_has(b, a->items[i]))
			xaddf(names, "%.*s", (int)strcspn(a->items[i], "="), a->items[i]);
}

static void find_differing(const struct bundle *bundle, struct strlist *names)
{
	auto_strlist struct strlist first = { 0 };

	for (uint32_t i = 0; i < bundle->sweep->variant_count; i++) {
		auto_strlist struct strlist symbols = { 0 };

		if (!bundle->candidates[i].config)
			continue;
		if (!first.count) {
			read_symbols(bundle->candidates[i].config, &first);
			continue;
		}
		read_symbols(bundle->candidates[i].config, &symbols);
		add_missing(&first, &symbols, names);
		add_missing(&symbols, &first, names);
	}
	strlist_sort(names);
}

static void write_set(uint32_t variant, char **set, struct strlist *records)
{
	struct record record;

	record_start(&record, "config");
	record_add_u64(&record, "variant", variant);
	record_add(&record, "set", *set ? *set : "");
	xadd(records, record.text);
	free(*set);
	*set = NULL;
}

static void write_variant(uint32_t variant, const char *config, const struct strlist *differing,
			  struct strlist *records)
{
	auto_strlist struct strlist symbols = { 0 };
	char *set = NULL;

	read_symbols(config, &symbols);
	for (size_t i = 0; i < symbols.count; i++) {
		const char *line = symbols.items[i];
		auto_free char *name = xasprintf("%.*s", (int)strcspn(line, "="), line);

		if (!sorted_has(differing, name))
			continue;
		if (set && strlen(set) + strlen(line) >= BYTES_A_RECORD)
			write_set(variant, &set, records);
		xappend(&set, "%s%s", set ? " " : "", line);
	}
	write_set(variant, &set, records);
}

void configs_write_differences(const struct bundle *bundle, struct strlist *records)
{
	auto_strlist struct strlist differing = { 0 };

	find_differing(bundle, &differing);
	for (uint32_t i = 0; differing.count && i < bundle->sweep->variant_count; i++)
		if (bundle->candidates[i].config)
			write_variant(i, bundle->candidates[i].config, &differing, records);
}
