#include "probes/profile/profile.h"

/* The place of the first sample that is not below the address. */
static size_t first_from(const uint64_t *addresses, size_t count, uint64_t address)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (addresses[middle] < address)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/*
 * A line is "ADDRESS TYPE NAME", and for a module then a tab and "[MODULE]". They are not sorted.
 */
static void take_line(char *line, const uint64_t *addresses, struct function_samples *samples,
		      size_t count)
{
	char *name;
	uint64_t start = strtoull(line, &name, 16);
	size_t place = first_from(addresses, count, start);
	const char *module = strchr(name, '[');

	if (place == count || strlen(name) < 4 || !strchr("tTwW", name[1]) ||
	    start <= samples[place].address)
		return;
	name += 3;
	samples[place].address = start;
	/* A comma and a colon part the record's list. */
	snprintf(samples[place].name, sizeof(samples->name), "%.*s%s%.*s",
		 (int)strcspn(name + 1, ".,:\t\n") + 1, name, module ? " " : "",
		 module ? (int)strcspn(module, ",:\n") : 0, module ? module : "");
}

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct function_samples *)left)->name,
		      ((const struct function_samples *)right)->name);
}

static int most_first(const void *left, const void *right)
{
	const struct function_samples *a = left, *b = right;

	return a->count != b->count ? (a->count < b->count ? 1 : -1) : by_name(left, right);
}

size_t kallsyms_sum(FILE *symbols, struct function_samples *samples, size_t count)
{
	auto_free uint64_t *addresses = calloc(count + 1, sizeof(*addresses));
	size_t kept = 0;
	char line[1024];

	if (!addresses || !count)
		return 0;
	/*
	 * From here on, a sample's address is that of the nearest symbol since the sample before.
	 */
	for (size_t i = 0; i < count; i++) {
		addresses[i] = samples[i].address;
		samples[i] = (struct function_samples){ "[unknown]", 0, samples[i].count };
	}
	while (fgets(line, sizeof(line), symbols))
		take_line(line, addresses, samples, count);
	for (size_t i = 1; i < count; i++)
		if (!samples[i].address)
			memcpy(samples[i].name, samples[i - 1].name, sizeof(samples->name));

	qsort(samples, count, sizeof(*samples), by_name);
	for (size_t i = 1; i < count; i++) {
		if (streq(samples[i].name, samples[kept].name))
			samples[kept].count += samples[i].count;
		else
			samples[++kept] = samples[i];
	}
	qsort(samples, kept + 1, sizeof(*samples), most_first);
	return kept + 1;
}
