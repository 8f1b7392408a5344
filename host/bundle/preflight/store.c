/* Has the variant the drivers that lie between it and the store? */
#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/bundle/preflight/private.h"
#include "host/kernel/kernel.h"

/* From the best to the worst. */
enum presence {
	PRESENT,
	UNTOLD,
	LEFT_BEHIND, /* built as a module that the variant doesn't bring */
	NOT_BUILT,
};

static enum presence driver_presence(struct inspection *inspection,
				     const struct disk_driver *driver)
{
	const char *config = inspection->candidate->config;
	auto_free char *value = config ? config_value(config, driver->symbol) : NULL;
	const char *file = candidate_module_file(inspection->candidate, driver->module);
	int built_in;

	if (value && streq(value, "y"))
		return PRESENT;
	if (file) {
		xadd(&inspection->loaded_modules, file);
		return PRESENT;
	}
	if (config)
		return value ? LEFT_BEHIND : NOT_BUILT;
	built_in = candidate_has_built_in(inspection->candidate, driver->module);
	if (built_in < 0)
		return UNTOLD;
	return built_in ? PRESENT : NOT_BUILT;
}

static char *explain(const struct candidate *candidate, const struct disk_driver *driver,
		     enum presence presence)
{
	if (presence == LEFT_BEHIND && candidate->modules)
		return xasprintf("%s is a module, and %s holds no %s.ko; install it there",
				 driver->symbol, candidate->modules, driver->module);
	if (presence == LEFT_BEHIND)
		return xasprintf("%s is a module, and the variant has no modules folder; name one "
				 "with \"modules =\", or set %s=y",
				 driver->symbol, driver->symbol);
	if (candidate->config)
		return xasprintf("%s is not set; rebuild with it", driver->symbol);
	return xasprintf("%s is neither built in nor among its modules; rebuild with %s",
			 driver->module, driver->symbol);
}

static void inspect_layer(struct inspection *inspection, const struct disk_layer *layer,
			  bool emulated)
{
	const struct disk_driver *best = layer->drivers;
	enum presence presence = driver_presence(inspection, best);
	auto_free char *why = NULL;

	for (const struct disk_driver *driver = best + 1; driver->symbol && !emulated; driver++) {
		enum presence other = driver_presence(inspection, driver);

		if (other < presence) {
			presence = other;
			best = driver;
		}
	}
	if (presence == UNTOLD)
		xaddf(&inspection->doubts, "it has %s, for the store's %s disk", best->symbol,
		      layer->bus);
	if (presence <= UNTOLD)
		return;
	why = explain(inspection->candidate, best, presence);
	xaddf(&inspection->problems, "it can't reach the store on its %s disk: %s", layer->bus,
	      why);
}

void inspect_store(struct inspection *inspection, const struct target *target)
{
	for (size_t i = 0; target->disk && !target->loader.diskless && disk_layers[i].bus; i++)
		if (streq(disk_layers[i].bus, target->disk))
			inspect_layer(inspection, &disk_layers[i], target->place == TARGET_QEMU);
}
