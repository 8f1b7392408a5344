/* Whether large values are good, as far as a unit or a name settles it. */
#include "host/report/csv/private.h"

#include <ctype.h>

#define TIME_UNITS \
	" s sec secs second seconds ms msec msecs milliseconds us usec usecs microseconds ns " \
	"nsec " \
	"nsecs nanoseconds min mins minute minutes h hour hours "
#define COSTS \
	" time times elapsed duration runtime walltime latency lat delay wall real cycles " \
	"instructions watts joules "
#define RATES \
	" throughput bandwidth iops tps qps rps fps lps lpm kbps mbps gbps mips mwips flops " \
	"mflops gflops "
/* More of these in a second may be better or worse. */
#define EVENTS " errors faults misses drops retries wakeups interrupts irqs switches j joules "

static bool is_among(const char *word, const char *words)
{
	auto_free char *bounded = xasprintf(" %s ", word);

	return strstr(words, bounded);
}

/* In lower case, with "per" for a slash. */
static void split_words(const char *text, struct strlist *words)
{
	auto_free char *plain = xcalloc(5 * strlen(text) + 1, 1);
	char *out = plain;

	for (const char *at = text; *at; at++) {
		if (starts_with(at, "\xc2\xb5") || starts_with(at, "\xce\xbc")) {
			*out++ = 'u';
			at++;
		} else if (*at == '/' && at[1] != ' ') {
			out = stpcpy(out, " per ");
		} else {
			*out++ = (char)(isalpha((unsigned char)*at) ? tolower((unsigned char)*at)
								    : ' ');
		}
	}
	xsplit(words, plain, " ");
}

const char *direction_of(const char *text)
{
	auto_strlist struct strlist words = { 0 };
	bool cost = false, rate = false, events = false, per_time = false;

	split_words(text, &words);
	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.items[i];
		bool divides = i > 0 && streq(words.items[i - 1], "per");

		/* In "time/s" and "latency/ms", the slash only brings the unit. */
		per_time |= divides && is_among(word, TIME_UNITS) && !cost;
		events |=
			is_among(word, EVENTS) || (divides && cost && is_among(word, TIME_UNITS) &&
						   !is_among(words.items[0], " time latency "));
		rate |= is_among(word, RATES);
		/* Alone, "min" is as often a minimum. */
		cost |= !divides && (is_among(word, COSTS) ||
				     (is_among(word, TIME_UNITS) && !is_among(word, " min h ")));
	}
	if (per_time)
		return events ? NULL : "higher";
	if (cost == rate || (events && strchr(text, '/')))
		return NULL;
	return rate ? "higher" : "lower";
}
