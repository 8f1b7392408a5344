#include "host/base/base.h"
#include "host/sweep/private.h"
#include "host/sweep/sweep.h"
#include "lib/plan.h"

#define LONGEST_LABEL 40

static char *label_of(const char *key, const char *value)
{
	enum key_type kind = key_find(key, KEY_OF_VARIANT)->type;
	auto_strlist struct strlist words = { 0 };
	char *label = NULL;

	xsplit(&words, value, kind == KEY_TEXT ? " \t" : "\n");
	for (size_t i = 0; i < words.count; i++) {
		auto_free char *name = short_name(words.items[i]);

		xappend(&label, "%s%s", label ? "+" : "", name);
	}
	return label ? label : xstrdup("none");
}

/* Where the values give no short labels that tell them apart, they are numbered. */
static void make_labels(const char *key, const struct strlist *values, struct strlist *labels)
{
	bool usable = true;

	for (size_t i = 0; i < values->count; i++) {
		auto_free char *label = label_of(key, values->items[i]);

		usable = usable && *label && strlen(label) <= LONGEST_LABEL &&
			 !strlist_has(labels, label);
		xadd(labels, label);
	}
	if (usable)
		return;
	strlist_free(labels);
	for (size_t i = 0; i < values->count; i++)
		xaddf(labels, "%zu", i + 1);
}

static struct sweep_section *add_copy(struct sections *sections,
				      const struct sweep_section *section, const char *infix,
				      const char *label)
{
	struct sweep_section *copy;

	copy = APPEND(sections->items, sections->count);
	*copy = (struct sweep_section){ .name = xasprintf("%s%s%s", section->name, infix, label),
					.line = section->line };
	section_copy(copy, section);
	return copy;
}

static int expand_key(const struct sweep_section *section, const char *key, struct sections *out)
{
	auto_free char *list = xstrdup(section_get(section, key, ""));
	auto_strlist struct strlist values = { 0 }, labels = { 0 };

	for (char *rest = list; rest;)
		xadd(&values, strsep(&rest, LIST_SEPARATOR));
	make_labels(key, &values, &labels);
	for (size_t i = 0; i < values.count && out->count <= PLAN_MAX_VARIANTS; i++)
		section_set(add_copy(out, section, "-", labels.items[i]), key, values.items[i]);
	return 0;
}

static bool is_ablation(const struct sweep_section *section)
{
	return !streq(section_get(section, "ablation", "none"), "none");
}

static void add_ablated(struct sections *out, const struct sweep_section *section,
			const char *infix, const char *label, const char *fragments)
{
	struct sweep_section *copy = add_copy(out, section, infix, label);

	section_set(copy, "fragments", fragments);
	section_remove(copy, "ablation");
}

static int ablate(const struct sweep_section *section, const char *key, struct sections *out)
{
	const char *mode = section_get(section, key, "none");
	bool alone = streq(mode, "alone"), without = streq(mode, "without");
	const char *infix = alone ? "-only-" : without ? "-without-" : "-upto-";
	auto_strlist struct strlist fragments = { 0 }, labels = { 0 };
	auto_free char *all = NULL;

	if (!is_ablation(section)) {
		add_ablated(out, section, "", "", section_get(section, "fragments", ""));
		return 0;
	}
	xsplit(&fragments, section_get(section, "fragments", ""), "\n" LIST_SEPARATOR);
	if (!fragments.count)
		return fail(
			"[variant %s] has an ablation and no fragments; add \"fragments = A B\"",
			section->name);
	make_labels("fragments", &fragments, &labels);
	all = xjoin(&fragments, "\n");
	add_ablated(out, section, "-", without ? "all" : "none", without ? all : "");
	for (size_t i = 0; i < fragments.count && out->count <= PLAN_MAX_VARIANTS; i++) {
		auto_free char *chosen = xstrdup("");

		for (size_t j = 0; j < fragments.count; j++)
			if (alone ? j == i : without ? j != i : j <= i)
				xappend(&chosen, "%s\n", fragments.items[j]);
		add_ablated(out, section, infix, labels.items[i], chosen);
	}
	return 0;
}

static int replace_each(struct sections *sections, const char *key,
			int (*expand)(const struct sweep_section *section, const char *key,
				      struct sections *out))
{
	struct sections out = { 0 };
	int err = 0;

	for (size_t i = 0; i < sections->count && !err; i++)
		err = expand(&sections->items[i], key, &out);
	sections_free(sections);
	*sections = out;
	if (!err && out.count > PLAN_MAX_VARIANTS)
		return fail(
			"the lists make more than the %d variants that a sweep may have; shorten "
			"them",
			PLAN_MAX_VARIANTS);
	return err;
}

int lists_expand(const struct sweep *sweep, const struct sweep_section *section,
		 struct sections *variants)
{
	int err = 0;

	add_copy(variants, section, "", "");
	for (size_t i = 0; i < section->count && !err; i++) {
		const struct sweep_value *value = &section->values[i];

		sweep_place(sweep, section, value->key);
		/* An ablation takes all the fragments, whatever stands between them. */
		if (is_build_key(value->key) && strstr(value->value, LIST_SEPARATOR) &&
		    !(streq(value->key, "fragments") && is_ablation(section)))
			err = replace_each(variants, value->key, expand_key);
	}
	sweep_place(sweep, section, "ablation");
	if (!err && is_ablation(section))
		err = replace_each(variants, "ablation", ablate);
	sweep_place(sweep, section, NULL);
	for (size_t i = 0; i < variants->count && !err; i++)
		if (strlen(variants->items[i].name) > LONGEST_NAME)
			err = fail(
				"the lists make the name \"%s\", and a name has at most %d bytes; "
				"shorten the section's name, or split it",
				variants->items[i].name, LONGEST_NAME);
	return err;
}

void sections_free(struct sections *sections)
{
	for (size_t i = 0; i < sections->count; i++)
		section_free(&sections->items[i]);
	free(sections->items);
	*sections = (struct sections){ 0 };
}
