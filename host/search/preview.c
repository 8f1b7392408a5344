#include "host/search/private.h"

#define SHOWN_SLOTS 20

/* For lists with the same items. Where one is repeated, the last of them counts. */
static bool same_items(const struct strlist *a, const struct strlist *b)
{
	for (size_t i = 1; i <= a->count && i <= b->count; i++)
		if (!streq(a->items[a->count - i], b->items[b->count - i]))
			return false;
	return true;
}

/* How one key's value differs, where it does. */
static void compare_values(const char *key, const char *from, const char *to, struct strlist *lines)
{
	auto_strlist struct strlist before = { 0 }, after = { 0 };
	const size_t known = lines->count;

	if (streq(from, to))
		return;
	if (!value_items(key, from, &before) || !value_items(key, to, &after)) {
		xaddf(lines, "%s: %s%s%s", key, *to ? to : "not set", *from ? ", in place of " : "",
		      from);
		return;
	}
	for (size_t i = 0; i < after.count; i++)
		if (!strlist_has(&before, after.items[i]))
			xaddf(lines, "%s: %s", key, after.items[i]);
	for (size_t i = 0; i < before.count; i++)
		if (!strlist_has(&after, before.items[i]))
			xaddf(lines, "%s: without %s", key, before.items[i]);
	if (lines->count == known && !same_items(&before, &after))
		xaddf(lines, "%s: the same items in another order", key);
}

static bool same_file(const char *a, const char *b)
{
	auto_free char *first = realpath(a, NULL), *second = realpath(b, NULL);
	struct fingerprint hashes[2] = { { 0, 0 }, { 0, 0 } };

	if (first && second && streq(first, second))
		return true;
	return is_file(a) && is_file(b) && !fingerprint_add_file(&hashes[0], a) &&
	       !fingerprint_add_file(&hashes[1], b) &&
	       !memcmp(&hashes[0], &hashes[1], sizeof(*hashes));
}

static void compare_key(const struct sweep_section *from, const struct sweep_section *to,
			const char *key, bool same_build, struct strlist *lines)
{
	const struct key *row = key_find(key, KEY_OF_VARIANT);
	const char *preset = row && row->preset ? row->preset : "";
	const char *before = section_get(from, key, preset), *after = section_get(to, key, preset);

	if (!row || streq(key, "from") || (same_build && row->builds))
		return;
	if (row->type == KEY_PATH && section_has(from, key) != section_has(to, key) && !*before &&
	    !*after)
		xaddf(lines, "%s: %s", key,
		      section_has(to, key) ? "none" : "not set, in place of none");
	else if (row->type != KEY_PATH || !same_file(before, after))
		compare_values(key, before, after, lines);
}

static void compare_variant(const struct sweep *sweep, const struct batch *batch, uint32_t index,
			    struct strlist *lines)
{
	const struct sweep_section *from = &sweep->variants[sweep->baseline].section;
	const struct sweep_section *to = &sweep->variants[index].section;
	const struct build *build = batch->of_variant[index];
	bool same_build = build && build == batch->of_variant[sweep->baseline];

	for (size_t i = 0; i < to->count; i++)
		compare_key(from, to, to->values[i].key, same_build, lines);
	for (size_t i = 0; i < from->count; i++)
		if (!section_has(to, from->values[i].key))
			compare_key(from, to, from->values[i].key, same_build, lines);
}

static int check_kernels(const struct sweep *sweep)
{
	int err = 0;

	for (const struct variant *one = sweep->variants;
	     one < sweep->variants + sweep->variant_count && !err; one++) {
		sweep_place(sweep, &one->section, "kernel");
		if (*one->keys.kernel && access(one->keys.kernel, F_OK))
			err = fail("the kernel %s does not exist; correct the path, which is "
				   "relative to the sweep file",
				   one->keys.kernel);
	}
	message_place(NULL, 0);
	return err;
}

/* A design may have no mix with that factor alone. */
static void compare_factor(const struct sweep *sweep, uint32_t factor, struct strlist *lines)
{
	CLEANUP(section_free) struct sweep_section alone = { 0 };

	sweep_mix(sweep, FACTOR_BIT(factor), &alone);
	for (size_t i = 0; i < sweep->factors[factor].count; i++)
		compare_key(&sweep->variants[sweep->baseline].section, &alone,
			    sweep->factors[factor].values[i].key, false, lines);
}

static void warn_of_idle_factors(const struct sweep *sweep)
{
	for (uint32_t i = 0; i < sweep->factor_count; i++) {
		auto_strlist struct strlist lines = { 0 };

		compare_factor(sweep, i, &lines);
		if (!lines.count)
			warn("the baseline has all that factor %s sets", sweep->factors[i].name);
	}
}

int preview_make(struct preview *preview, const struct sweep *sweep)
{
	auto_batch struct batch batch = { 0 };
	uint32_t others[PLAN_MAX_VARIANTS], count = 0;

	*preview = (struct preview){ sweep, xcalloc(sweep->variant_count, sizeof(struct strlist)),
				     .built = xcalloc(sweep->variant_count, sizeof(bool)) };
	if (planner_check_size(sweep) || check_kernels(sweep) ||
	    batch_run(&batch, sweep, (struct batch_options){ .plan_only = true }))
		return failure();
	for (const struct build *build = batch.builds; build < batch.builds + batch.count;
	     build++) {
		if (build->state != BUILD_PLANNED)
			continue;
		preview->built[build->variant - sweep->variants] = true;
		preview->builds++;
		preview->build_seconds += build_likely_seconds(build);
	}
	warn_of_idle_factors(sweep);
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		if (i == sweep->baseline)
			continue;
		others[count++] = i;
		compare_variant(sweep, &batch, i, &preview->differences[i]);
		if (!preview->differences[i].count && i < sweep->written_count)
			warn("variant %s equals the baseline, so comparing them measures only "
			     "noise",
			     sweep->variants[i].name);
	}
	preview->slots = order_length(count, sweep->keys.boots);
	preview->order = xcalloc(preview->slots, sizeof(*preview->order));
	order_fill(sweep->baseline, others, count, sweep->keys.boots, preview->order);
	for (size_t i = 0; i < preview->slots; i++)
		preview->boot_seconds +=
			slot_likely_seconds(sweep, &sweep->variants[preview->order[i]]);
	return 0;
}

static void print_variant(const struct preview *preview, uint32_t index)
{
	const struct strlist *lines = &preview->differences[index];

	print_wrapped("", 2, "%s%s%s", preview->sweep->variants[index].name,
		      index == preview->sweep->baseline ? " (the baseline)" : "",
		      preview->built[index] ? ", to be built" : "");
	for (size_t i = 0; i < lines->count; i++)
		print_wrapped("", 6, "%s", lines->items[i]);
	if (!lines->count && index != preview->sweep->baseline)
		print_wrapped("", 6, "the same as the baseline");
}

static void print_design(const struct sweep *sweep)
{
	if (sweep->factor_count)
		print_wrapped("", 2, "and %u mixes of these factors:", sweep->mix_count);
	for (uint32_t i = 0; i < sweep->factor_count; i++) {
		auto_strlist struct strlist lines = { 0 };

		compare_factor(sweep, i, &lines);
		print_wrapped("", 4, "%s", sweep->factors[i].name);
		for (size_t j = 0; j < lines.count; j++)
			print_wrapped("", 6, "%s", lines.items[j]);
	}
}

void preview_print_text(const struct preview *preview)
{
	const struct sweep *sweep = preview->sweep;
	auto_free char *builds = duration_text(preview->build_seconds);
	auto_free char *boots = duration_text(preview->boot_seconds);
	auto_free char *loads = xjoin(&sweep->loads, " "), *order = xstrdup("");

	print_wrapped("", 0, "The sweep \"%s\" has %u variant%s.", sweep->keys.name,
		      sweep->variant_count, sweep->variant_count == 1 ? "" : "s");
	for (uint32_t i = 0; i < sweep->written_count; i++)
		print_variant(preview, i);
	print_design(sweep);
	if (sweep->variant_count > sweep->written_count + sweep->mix_count)
		print_wrapped("", 2, "and %u further layouts of the variants that are built",
			      sweep->variant_count - sweep->written_count - sweep->mix_count);
	for (size_t i = 0; i < preview->slots && i < SHOWN_SLOTS; i++)
		xappend(&order, "%s%s", i ? ", " : "", sweep->variants[preview->order[i]].name);
	putchar('\n');
	print_field("builds", preview->builds ? "%zu, in roughly %s" : "%zu", preview->builds,
		    builds);
	print_field("slots", "%zu, in roughly %s on a real machine%s", preview->slots, boots,
		    sweep->payload_count ? ", and more for your own loads" : "");
	print_field("order", "%s%s", order, preview->slots > SHOWN_SLOTS ? ", ..." : "");
	print_field("loads", "%s", *loads ? loads : "none");
	if (sweep->automatic)
		print_field("rounds",
			    "This is the first. More follow for the comparisons that are still "
			    "open%s%s.",
			    *sweep->keys.budget ? ", within " : "", sweep->keys.budget);
}

void preview_print_json(const struct preview *preview)
{
	const struct sweep *sweep = preview->sweep;
	json_t *variants = json_array(), *slots = json_array();

	for (uint32_t i = 0; i < sweep->variant_count; i++)
		json_array_append_new(
			variants, json_pack("{sososb}", "name", json_text(sweep->variants[i].name),
					    "differences", json_texts(&preview->differences[i]),
					    "build", preview->built[i]));
	for (size_t i = 0; i < preview->slots; i++)
		json_array_append_new(
			slots, json_pack("{sIso}", "slot", (json_int_t)i + 1, "variant",
					 json_text(sweep->variants[preview->order[i]].name)));
	json_print(stdout,
		   json_pack("{sosososIsfsf}", "baseline",
			     json_text(sweep->variants[sweep->baseline].name), "variants", variants,
			     "slots", slots, "builds", (json_int_t)preview->builds, "seconds",
			     round(preview->build_seconds + preview->boot_seconds), "build_seconds",
			     round(preview->build_seconds)));
}

void preview_free(struct preview *preview)
{
	for (uint32_t i = 0; preview->sweep && i < preview->sweep->variant_count; i++)
		strlist_free(&preview->differences[i]);
	free(preview->differences);
	free(preview->built);
	free(preview->order);
}
