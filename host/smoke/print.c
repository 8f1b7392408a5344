#include "host/base/base.h"
#include "host/smoke/smoke.h"

#include <inttypes.h>

static json_t *json_row(const struct smoke_row *row)
{
	static const char *const blames[] = { NULL, "kernel", "qemu" };
	const struct diagnosis *diagnosis = &row->diagnosis;
	auto_free char *address =
		diagnosis->address ? xasprintf("0x%" PRIx64, diagnosis->address) : NULL;
	json_t *boot = json_object();

	json_object_set_new(boot, "cpu", json_text(row->name));
	json_object_set_new(boot, "level", json_integer(row->level));
	json_object_set_new(boot, "verdict", json_text(smoke_verdict_name(diagnosis->verdict)));
	json_object_set_new(boot, "blame", json_text(blames[diagnosis->blame]));
	json_object_set_new(boot, "instruction", json_text(diagnosis->instruction));
	json_object_set_new(boot, "feature", json_text(feature_name(diagnosis->feature)));
	json_object_set_new(boot, "symbol", json_text(diagnosis->symbol));
	json_object_set_new(boot, "address", json_text(address));
	json_object_set_new(boot, "reason", json_text(diagnosis->reason));
	json_object_set_new(boot, "missing", json_of_features(diagnosis->missing));
	json_object_set_new(boot, "not_emulated", json_of_features(row->model.dropped));
	json_object_set_new(boot, "seconds", json_number(row->boot.seconds));
	return boot;
}

void smoke_print_json(const struct smoke *smoke)
{
	json_t *root = json_object(), *boots = json_array();

	for (size_t i = 0; i < smoke->count; i++)
		json_array_append_new(boots, json_row(&smoke->rows[i]));
	json_object_set_new(root, "kernel", json_text(smoke->subject.path));
	json_object_set_new(root, "boots", boots);
	json_print(stdout, root);
}

/* "shrx (bmi2) in __startup_64", or as much of that as is known. */
static char *cause_text(const struct diagnosis *diagnosis)
{
	char *text = xstrdup("");

	if (diagnosis->instruction)
		xappend(&text, " %s", diagnosis->instruction);
	if (diagnosis->feature != FEATURE_NONE)
		xappend(&text, " (%s)", feature_name(diagnosis->feature));
	if (diagnosis->symbol)
		xappend(&text, " in %s", diagnosis->symbol);
	else if (diagnosis->address)
		xappend(&text, " at 0x%" PRIx64, diagnosis->address);
	return text;
}

static void print_row(const struct smoke_row *row, int width)
{
	const struct diagnosis *diagnosis = &row->diagnosis;
	auto_free char *cause = cause_text(diagnosis);
	auto_free char *start = xasprintf("  %-*s  %-5u  %5.1f s  ", width, row->name, row->level,
					  row->boot.seconds);
	struct feature_set of_level =
		feature_set_and(row->model.dropped, feature_set_of_level(FEATURE_MAX_LEVEL));
	struct feature_text names;
	int indent = (int)strlen(start);

	print_wrapped(start, indent, "%s%s%s", smoke_verdict_name(diagnosis->verdict),
		      cause[0] ? ":" : "", cause);
	if (diagnosis->reason)
		print_wrapped("", indent, "%s", diagnosis->reason);
	if (!feature_set_is_empty(of_level))
		print_wrapped("", indent, "not emulated: %s", feature_set_format(of_level, &names));
}

void smoke_print_text(const struct smoke *smoke)
{
	size_t open = smoke_count_blamed(smoke, BLAME_QEMU);
	int width = (int)strlen("model");

	printf("%s booted on %zu of %zu CPU model%s", smoke->subject.path,
	       smoke_count_blamed(smoke, BLAME_NOBODY), smoke->count, smoke->count == 1 ? "" : "s");
	if (open)
		printf("; QEMU can't tell for %zu", open);
	for (size_t i = 0; i < smoke->count; i++)
		if ((int)strlen(smoke->rows[i].name) > width)
			width = (int)strlen(smoke->rows[i].name);
	printf("\n\n  %-*s  level  %7s  verdict\n", width, "model", "time");
	for (size_t i = 0; i < smoke->count; i++)
		print_row(&smoke->rows[i], width);
}
