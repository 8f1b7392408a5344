#include "host/target/idle/tools/readout.h"
#include "lib/number.h"

#include <ctype.h>
#include <math.h>

void mean_add(struct mean *mean, double value)
{
	if (isnan(value))
		return;
	mean->sum += value;
	mean->count++;
}

double mean_of(const struct mean *mean)
{
	return mean->count ? mean->sum / (double)mean->count : NAN;
}

void readout_init(struct readout *readout)
{
	*readout = (struct readout){ 0 };
	readout->out = xmemstream(&readout->text, &readout->size);
	for (size_t i = 0; i < COUNTER_COUNT; i++)
		readout->package_us[i] = NAN;
}

void readout_free(struct readout *readout)
{
	if (readout->out)
		fclose(readout->out);
	free(readout->text);
	*readout = (struct readout){ 0 };
}

const char *readout_capture(struct readout *readout)
{
	fflush(readout->out);
	return readout->text;
}

double figure_of(const char *text)
{
	double value = NAN;
	char plain[24];

	text += strspn(text, " ");
	if (snprintf(plain, sizeof(plain), "%.*s", (int)strcspn(text, "% "), text) >=
		    (int)sizeof(plain) ||
	    plain[strspn(plain, "0123456789.,")])
		return NAN;
	text_replace(plain, ",", ".");
	parse_double(plain, &value);
	return value;
}

/* Counters are read one after another, so a share can be a little over the whole. */
static double share_of(const char *percent)
{
	double share = figure_of(percent) / 100;

	return share <= 1.1 ? fmin(share, 1) : NAN;
}

void readout_add_state(struct readout *readout, const char *name, const char *percent)
{
	size_t s = 0;

	if (isnan(share_of(percent)) || strlen(name) >= sizeof(readout->states[0].name) ||
	    !(streq(name, "POLL") || (name[0] == 'C' && isdigit((unsigned char)name[1]))))
		return;
	for (const char *at = name; *at; at++)
		if (!isgraph((unsigned char)*at))
			return;
	while (s < readout->state_count && !streq(readout->states[s].name, name))
		s++;
	if (s == IDLE_MAX_STATES)
		return;
	if (s == readout->state_count)
		memcpy(readout->states[readout->state_count++].name, name, strlen(name) + 1);
	mean_add(&readout->states[s].share, share_of(percent));
	readout->measured = true;
}

void readout_add_counter(struct readout *readout, enum idle_counter counter, const char *percent)
{
	if (counter == COUNTER_COUNT || isnan(share_of(percent)))
		return;
	mean_add(&readout->residency[counter], share_of(percent));
	readout->measured = true;
}

enum idle_counter counter_of_level(bool package, const char *number)
{
	enum idle_counter end = package ? COUNTER_COUNT : COUNTER_PC2;

	for (enum idle_counter counter = package ? COUNTER_PC2 : COUNTER_CC1; counter < end;
	     counter++)
		if (idle_counter_kinds[counter].level == strtol(number, NULL, 10))
			return counter;
	return COUNTER_COUNT;
}

int refuse_second_reading(const char *name, size_t line, const char *what)
{
	auto_free char *place = line ? xasprintf("%s:%zu", name, line) : xstrdup(name);

	return fail(
		"%s: a second reading repeats %s, as of another machine or time; put each in its "
		"own file, and give one of them, or both if they are before and after",
		place, what);
}
