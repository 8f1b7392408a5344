#include "host/base/base.h"
#include "host/sweep/private.h"
#include "lib/plan.h"

const char *layout_parse(const char *setting, uint32_t *number)
{
	char *end = NULL;
	unsigned long value = setting ? strtoul(setting, &end, 10) : 0;

	if (value < 2 || value > MOST_LAYOUTS || *end != ' ')
		return NULL;
	if (number)
		*number = (uint32_t)value;
	return end + 1;
}

const char *variant_stands_for(const struct variant *variant)
{
	return layout_parse(section_get(&variant->section, LAYOUT_KEY, NULL), NULL);
}

static int add_layout(struct sweep *sweep, const struct variant *variant, uint32_t number)
{
	auto_free char *setting = xasprintf("%u %s", number, variant->name);
	auto_free char *text = xasprintf("%u", number);
	CLEANUP(section_free)
	struct sweep_section section = { .name = xasprintf("%s~%u", variant->name, number),
					 .line = variant->section.line };

	if (strlen(section.name) > LONGEST_NAME || sweep_find_variant(sweep, section.name))
		return fail(
			"a layout of %s would be named \"%s\", which is taken or too long; rename "
			"the variant",
			variant->name, section.name);
	if (sweep->variant_count == PLAN_MAX_VARIANTS)
		return fail("with its layouts, the sweep has more than %d variants; lower layouts",
			    PLAN_MAX_VARIANTS);
	section_copy(&section, &variant->section);
	section_remove(&section, "from");
	section_set(&section, "layout", text)->host_only = true;
	section_set(&section, LAYOUT_KEY, setting);
	sweep_add_variant(sweep, &section);
	return 0;
}

int sweep_add_layouts(struct sweep *sweep, uint32_t count)
{
	bool any = false;
	int err = 0;

	if (sweep->keys.layouts < 2)
		return 0;
	sweep_place(sweep, &sweep->section, "layouts");
	for (const struct variant *one = sweep->variants; one < sweep->variants + count; one++) {
		any |= *one->keys.source != '\0';
		/* These choose an order, and that order is what they are to be judged by. */
		if (!*one->keys.source || one->keys.layout || *one->keys.propeller ||
		    *one->keys.post_link)
			continue;
		for (uint32_t number = 2; number <= sweep->keys.layouts && !err; number++)
			err = add_layout(sweep, one, number);
	}
	if (!any)
		err = fail(
			"layouts are linked from source, and no variant has one; remove this line");
	message_place(NULL, 0);
	return err;
}
