#include "host/counts/counts.h"

#include <inttypes.h>

static char *id_text(uint64_t sweep)
{
	return xasprintf("%016" PRIx64, sweep);
}

json_t *costs_new(uint64_t sweep, const struct function_names *names)
{
	auto_free char *id = id_text(sweep);

	return json_pack("{ss s{} so}", "sweep", id, "metrics", "sizes", function_sizes(names));
}

void costs_add(json_t *costs, const char *metric, const struct count_window *window,
	       uint64_t operations)
{
	json_t *metrics = json_object_get(costs, "metrics");

	if (json_object_get(metrics, metric))
		return;
	json_object_set_new(metrics, metric,
			    json_pack("{sI sI sI sI sI sI sI sO}", "operations",
				      (json_int_t)operations, "total",
				      (json_int_t)window->instructions, "apart",
				      (json_int_t)window->apart, "lines", (json_int_t)window->lines,
				      "pages", (json_int_t)window->pages, "cache_misses",
				      (json_int_t)window->cache_misses, "tlb_misses",
				      (json_int_t)window->tlb_misses, "stacks", window->stacks));
}

char *costs_path(const char *folder, uint32_t variant)
{
	return xasprintf("%s/" COSTS_FOLDER "/%u.json", folder, variant);
}

json_t *costs_read(const char *folder, uint64_t sweep, uint32_t variant)
{
	auto_free char *path = costs_path(folder, variant), *id = id_text(sweep);
	json_t *costs = is_file(path) ? json_load_file(path, 0, NULL) : NULL;
	const char *own = json_string_value(json_object_get(costs, "sweep"));

	if (own && streq(own, id))
		return costs;
	json_decref(costs);
	return NULL;
}
