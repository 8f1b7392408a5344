#include "probes/probe.h"

#include "lib/number.h"

#include <errno.h>
#include <stdarg.h>

size_t probe_count(void)
{
	return REGISTRY_SIZE(bootvet_probes);
}

const struct probe *probe_at(size_t index)
{
	return REGISTRY_AT(bootvet_probes, index);
}

const struct probe *probe_find(const char *name)
{
	for (size_t i = 0; i < probe_count(); i++)
		if (streq(probe_at(i)->name, name))
			return probe_at(i);
	return NULL;
}

bool probe_in_set(const struct probe *probe, const char *set)
{
	auto_strlist struct strlist sets = { 0 };

	if (probe->stage != PROBE_LOAD)
		return false;
	return streq(set, "all") ||
	       (probe->sets && !strlist_split(&sets, probe->sets, " ") && strlist_has(&sets, set));
}

const char *probe_setting(const struct probe_context *context, const char *key,
			  const char *fallback)
{
	const char *value =
		context->plan ? plan_setting(context->plan, context->variant, key) : NULL;

	return value ? value : fallback;
}

double probe_setting_number(const struct probe_context *context, const char *key, double fallback)
{
	double value = fallback;

	parse_double(probe_setting(context, key, ""), &value);
	return value;
}

void probe_metric_start(struct record *record, const char *name, const char *unit,
			enum probe_better better, double value)
{
	record_start(record, "metric");
	record_add(record, "name", name);
	record_add(record, "unit", unit);
	record_add(record, "better", better == BETTER_LOWER ? "lower" : "higher");
	record_add_double(record, "value", value);
}

PRINTF(4, 0)
static void emit_with_text(struct probe_context *context, struct record *record, const char *key,
			   const char *format, va_list arguments)
{
	char text[RECORD_MAX];

	vsnprintf(text, sizeof(text), format, arguments);
	record_add(record, "step", context->step);
	record_add(record, key, text);
	context->emit(context, record);
}

void probe_finding(struct probe_context *context, enum probe_severity severity, const char *id,
		   const char *format, ...)
{
	static const char *const severities[] = { "note", "warn", "fail" };
	struct record record;
	va_list arguments;

	record_start(&record, "finding");
	record_add(&record, "id", id);
	record_add(&record, "severity", severities[severity]);
	va_start(arguments, format);
	emit_with_text(context, &record, "message", format, arguments);
	va_end(arguments);
}

/* A macro, since only the variadic function itself can start its argument list. */
#define EMIT_REASON(context, type, format) \
	do { \
		struct record record; \
		va_list arguments; \
		record_start(&record, type); \
		va_start(arguments, format); \
		emit_with_text(context, &record, "reason", format, arguments); \
		va_end(arguments); \
	} while (0)

int probe_skip(struct probe_context *context, const char *format, ...)
{
	EMIT_REASON(context, "skip", format);
	return -EOPNOTSUPP;
}

int probe_fail(struct probe_context *context, const char *format, ...)
{
	EMIT_REASON(context, "fail", format);
	return -EIO;
}

int probe_incompatible(struct probe_context *context, const char *format, ...)
{
	EMIT_REASON(context, "incompatible", format);
	return -EIO;
}

void probe_exclude(struct probe_context *context, const char *format, ...)
{
	EMIT_REASON(context, "exclude", format);
}
