/* What a variant takes from home: its command-line words, drivers and firmware (docs/home.md). */
#include "lib/home.h"
#include "host/bundle/private.h"
#include "lib/record.h"

static bool is_left_out(const struct variant *variant, const char *word)
{
	auto_free char *name = home_word_name(word);

	for (size_t i = 0; i < variant->keys.home_without.count; i++) {
		auto_free char *unwanted = home_word_name(variant->keys.home_without.items[i]);

		if (streq(name, unwanted))
			return true;
	}
	return false;
}

char *home_words_for(const struct bundle *bundle, const struct variant *variant)
{
	auto_strlist struct strlist all = { 0 }, kept = { 0 };

	if (variant->keys.home_cmdline)
		home_list(&bundle->target->home, "word", "text", &all);
	for (size_t i = 0; i < all.count; i++)
		if (!is_left_out(variant, all.items[i]))
			xadd(&kept, all.items[i]);
	return xjoin(&kept, " ");
}

bool home_gives_drivers(const struct bundle *bundle, const struct variant *variant)
{
	return bundle->target->home.firmware && variant->keys.home_drivers;
}

static bool names_left_out(const struct variant *variant, const char *record, const char *key)
{
	char name[RECORD_MAX];

	return record_get(record, key, name, sizeof(name)) && is_left_out(variant, name);
}

void home_records_for(const struct bundle *bundle, const struct variant *variant,
		      struct strlist *records)
{
	const struct strlist *all = &bundle->target->home.records;

	for (size_t i = 0; home_gives_drivers(bundle, variant) && i < all->count; i++) {
		const char *record = all->items[i];

		if (record_is(record, "blacklist") ||
		    (record_is(record, "module") && !names_left_out(variant, record, "name")) ||
		    (record_is(record, "firmware") && !names_left_out(variant, record, "module")) ||
		    (record_is(record, "device") && !names_left_out(variant, record, "module") &&
		     !names_left_out(variant, record, "driver")))
			xadd(records, record);
	}
}

int home_stage(const struct strlist *records, const struct strlist *drivers, const char *root)
{
	auto_free char *path = xasprintf("%s" HOME_PATH, root), *text = xstrdup("home\n");

	for (size_t i = 0; i < drivers->count; i++)
		xappend(&text, "module name=%s\n", drivers->items[i]);
	for (size_t i = 0; i < records->count; i++)
		if (record_is(records->items[i], "device"))
			xappend(&text, "%s\n", records->items[i]);
	return put_text(path, text);
}

static void check_name(const struct home *home, const struct variant *variant, const char *given)
{
	auto_strlist struct strlist known = { 0 };
	auto_free char *wanted = home_word_name(given);

	home_list(home, "word", "text", &known);
	home_list(home, "module", "name", &known);
	home_list(home, "device", "driver", &known);
	for (size_t i = 0; i < known.count; i++) {
		auto_free char *name = home_word_name(known.items[i]);

		if (streq(name, wanted))
			return;
	}
	warn("home has no word and no driver \"%s\" for [variant %s] to do without", given,
	     variant->name);
}

void home_check(const struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;

	for (uint32_t i = 0; bundle->target->home.firmware && i < sweep->variant_count; i++) {
		const struct variant *variant = &sweep->variants[i];

		sweep_place(sweep, &variant->section, "home.without");
		for (size_t j = 0; j < variant->keys.home_without.count; j++)
			check_name(&bundle->target->home, variant,
				   variant->keys.home_without.items[j]);
	}
	message_place(NULL, 0);
}

static void print_item(FILE *out, const char *label, const char *text)
{
	size_t column = FIELD_INDENT - 1;

	fprintf(out, "  %-9s", label);
	for (size_t length; *text; text += length + (text[length] == ' ')) {
		length = strcspn(text, " ");
		if (column + 1 + length > 100) {
			column = FIELD_INDENT - 1;
			fprintf(out, "\n%*s", (int)column, "");
		}
		fprintf(out, " %.*s", (int)length, text);
		column += 1 + length;
	}
	fputc('\n', out);
}

static void print_words(FILE *out, const struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;
	auto_free char *usual = home_words_for(bundle, &sweep->variants[sweep->baseline]);

	print_item(out, "cmdline", *usual ? usual : "none of home's words");
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		auto_free char *own = home_words_for(bundle, &sweep->variants[i]);
		auto_free char *text =
			xasprintf("but for %s: %s", sweep->variants[i].name, *own ? own : "none");

		if (!streq(own, usual))
			print_item(out, "", text);
	}
}

static void list_drivers(const struct bundle *bundle, struct strlist *modules,
			 struct strlist *files)
{
	const struct variant *baseline = &bundle->sweep->variants[bundle->sweep->baseline];
	CLEANUP(home_free) struct home taken = { 0 };

	home_records_for(bundle, baseline, &taken.records);
	home_list(&taken, "module", "name", modules);
	strlist_sort(modules);
	home_list(&taken, "firmware", "file", files);
}

void bundle_print_home(FILE *out, const struct bundle *bundle)
{
	const char *microcode = bundle_microcode(bundle);
	auto_strlist struct strlist modules = { 0 }, files = { 0 };
	auto_free char *drivers = NULL;

	print_item(out, "microcode", microcode ? microcode : "the firmware's");
	if (!bundle->target->home.firmware) {
		print_item(
			out, "notice",
			"The slots lack the target's own microcode, drivers, firmware and "
			"command-line words. Run \"sudo bootvet describe -o DIR\" there, and add "
			"--target DIR here.");
		return;
	}
	print_words(out, bundle);
	list_drivers(bundle, &modules, &files);
	drivers = modules.count ? xjoin(&modules, " ") : xstrdup("none of home's");
	if (files.count)
		xappend(&drivers, ", with %zu firmware file%s", files.count,
			files.count == 1 ? "" : "s");
	print_item(out, "drivers", drivers);
}

json_t *bundle_home_json(const struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;
	auto_free char *words = home_words_for(bundle, &sweep->variants[sweep->baseline]);
	auto_strlist struct strlist modules = { 0 }, files = { 0 };

	list_drivers(bundle, &modules, &files);
	return json_pack("{sb so so so so}", "known", bundle->target->home.firmware != NULL,
			 "microcode", json_text(bundle_microcode(bundle)), "cmdline",
			 json_text(words), "drivers", json_texts(&modules), "firmware",
			 json_texts(&files));
}
