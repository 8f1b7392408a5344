#include "host/report/report.h"

char *view_names(void)
{
	const size_t count = REGISTRY_SIZE(bootvet_views);
	char *names = NULL;

	for (size_t i = 0; i < count; i++)
		xappend(&names, "%s%s",
			!i		? ""
			: i + 1 < count ? ", "
					: " or ",
			REGISTRY_AT(bootvet_views, i)->name);
	return names;
}

const struct view *view_find(const char *name)
{
	auto_free char *names = NULL, *advice = NULL;
	struct suggestion suggestion = { .word = name };

	for (size_t i = 0; i < REGISTRY_SIZE(bootvet_views); i++) {
		const struct view *view = REGISTRY_AT(bootvet_views, i);

		if (strcasecmp(name, view->name) == 0)
			return view;
		suggest(&suggestion, view->name);
	}
	names = view_names();
	advice = xasprintf("choose %s", names);
	say_error("unknown format \"%s\"; %s", name, suggestion_or(&suggestion, advice));
	return NULL;
}
