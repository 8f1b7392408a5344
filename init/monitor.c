#include "lib/monitor.h"
#include "init/private.h"

#define WORD_SIZE 96

/* A field as one word of a case's line; empty if it is absent. */
static const char *word_of(const char *record, const char *key, char word[WORD_SIZE])
{
	if (!record_get(record, key, word, WORD_SIZE))
		word[0] = '\0';
	for (char *at = word; *at; at++)
		if (*at <= ' ' || *at > '~' || *at == ';')
			*at = '_';
	return word;
}

static const char *result_of(const char *record, const char *key)
{
	if (record_has(record, key, "ok"))
		return "pass";
	return record_has(record, key, "skip") ? "skip" : "fail";
}

void monitor_record(const struct boot *boot, const char *record)
{
	char name[WORD_SIZE], value[WORD_SIZE], unit[WORD_SIZE];

	if (!boot->monitor)
		return;
	if (record_is(record, "end"))
		console_say(MONITOR_CASE "slot %s;", result_of(record, "status"));
	else if (record_is(record, "done"))
		console_say(MONITOR_CASE "step-%s %s;", word_of(record, "name", name),
			    result_of(record, "result"));
	else if (record_is(record, "finding") && record_has(record, "severity", "fail"))
		console_say(MONITOR_CASE "finding-%s fail;", word_of(record, "id", name));
	/* Counters outnumber the results many times, and each case is a row in LAVA's database. */
	else if (record_is(record, "metric") && !record_has(record, "role", "counter") &&
		 *word_of(record, "value", value))
		console_say(MONITOR_CASE "%s pass %s %s;", word_of(record, "name", name), value,
			    word_of(record, "unit", unit));
}

void monitor_leave(const struct boot *boot)
{
	if (!boot->monitor)
		return;
	console_say(MONITOR_OVER);
	/* After a reboot, LAVA would find a stale prompt of the loader when it starts the next
	 * slot. */
	while (!boot->power_off)
		pause();
}
