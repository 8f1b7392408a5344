#include "host/base/base.h"
#include "host/sweep/private.h"
#include "lib/plan.h"

static struct sweep_section clone_section(const struct sweep_section *section)
{
	struct sweep_section copy = { .name = xstrdup(section->name ? section->name : ""),
				      .line = section->line };

	section_copy(&copy, section);
	return copy;
}

void sweep_start_part(const struct sweep *whole, const char *name, uint32_t boots,
		      struct sweep *part)
{
	auto_free char *count = xasprintf("%u", boots);

	*part = (struct sweep){
		.path = xstrdup(whole->path),
		.section = clone_section(&whole->section),
		.variants = xcalloc(PLAN_MAX_VARIANTS, sizeof(*part->variants)),
	};
	section_set(&part->section, "name", name);
	section_set(&part->section, "boots", count)->host_only = true;
	section_remove(&part->section, "budget");
	if (whole->automatic)
		section_set_number(&part->section, LOOKS_KEY, MOST_LOOKS);
	members_fill(&part->section, KEY_OF_SWEEP, &part->keys);
	part->keys.timeout = whole->keys.timeout;
	for (size_t i = 0; i < whole->loads.count; i++)
		xadd(&part->loads, whole->loads.items[i]);
	for (size_t i = 0; i < whole->payload_count; i++) {
		struct payload *payload = APPEND(part->payloads, part->payload_count);

		payload->section = clone_section(&whole->payloads[i].section);
		payload->name = payload->section.name;
		members_fill(&payload->section, KEY_OF_LOAD, &payload->keys);
	}
}

void sweep_add_variant(struct sweep *sweep, const struct sweep_section *section)
{
	struct variant *variant = &sweep->variants[sweep->variant_count++];

	variant->section = clone_section(section);
	variant->name = variant->section.name;
	members_fill(&variant->section, KEY_OF_VARIANT, &variant->keys);
}
