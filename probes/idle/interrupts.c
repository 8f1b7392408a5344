#include "lib/machine.h"
#include "lib/number.h"
#include "probes/idle/idle.h"

#include <ctype.h>

/* A reading: a heading that names the online CPUs, then a line an interrupt. */
struct table {
	struct cpu_list cpus;
	struct strlist lines;
};

static void table_free(struct table *table)
{
	cpu_list_free(&table->cpus);
	strlist_free(&table->lines);
}

static bool table_parse(const char *text, struct table *table)
{
	auto_strlist struct strlist heading = { 0 };

	if (!text || strlist_split(&table->lines, text, "\n") || !table->lines.count ||
	    strlist_split(&heading, table->lines.items[0], " \t"))
		return false;
	for (size_t i = 0; i < heading.count; i++) {
		uint32_t cpu = 0;

		if (!starts_with(heading.items[i], "CPU") ||
		    parse_u32(heading.items[i] + strlen("CPU"), &cpu) ||
		    cpu_list_add(&table->cpus, cpu))
			return false;
	}
	return true;
}

static const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t");
}

/* Reads a count for each CPU, and returns what follows them. */
static const char *read_counts(const char *line, const struct cpu_list *cpus, uint32_t *counts)
{
	line = strchr(line, ':') + 1;
	for (size_t i = 0; i < cpus->count; i++) {
		char *end = NULL;

		line = skip_blanks(line);
		counts[cpus->ids[i]] =
			isdigit((unsigned char)*line) ? (uint32_t)strtoul(line, &end, 10) : 0;
		line = end ? end : line;
	}
	return skip_blanks(line);
}

/* Two spaces part a numbered interrupt's chip and trigger from its handlers. */
static void set_name(struct interrupt *interrupt, const char *text)
{
	for (const char *gap; (gap = strstr(text, "  ")) && *skip_blanks(gap);)
		text = skip_blanks(gap);
	snprintf(interrupt->name, sizeof(interrupt->name), "%s", text);
}

/* Both readings have their lines in one order, so the search starts where the last one ended. */
static const char *find_line(const struct table *table, const char *id, size_t length, size_t *next)
{
	for (size_t i = 0; i < table->lines.count; i++) {
		size_t place = (*next + i) % table->lines.count;

		if (!strncmp(skip_blanks(table->lines.items[place]), id, length + 1)) {
			*next = place + 1;
			return table->lines.items[place];
		}
	}
	return NULL;
}

static size_t insert(struct interrupt *top, size_t count, const struct interrupt *interrupt)
{
	size_t place = count;

	for (; place && top[place - 1].count < interrupt->count; place--)
		if (place < TOP_INTERRUPTS)
			top[place] = top[place - 1];
	if (place < TOP_INTERRUPTS)
		top[place] = *interrupt;
	return count < TOP_INTERRUPTS ? count + 1 : count;
}

size_t interrupts_top(const char *before, const char *after, struct interrupt *top)
{
	CLEANUP(table_free) struct table first = { 0 }, second = { 0 };
	uint32_t old[MACHINE_MAX_CPUS], new[MACHINE_MAX_CPUS];
	size_t count = 0, next = 0;

	if (!table_parse(before, &first) || !table_parse(after, &second))
		return 0;
	for (size_t i = 1; i < second.lines.count; i++) {
		const char *line = skip_blanks(second.lines.items[i]), *earlier;
		size_t length = strcspn(line, ":");
		struct interrupt interrupt = { 0 };

		earlier = line[length] ? find_line(&first, line, length, &next) : NULL;
		if (!earlier)
			continue;
		snprintf(interrupt.id, sizeof(interrupt.id), "%.*s", (int)length, line);
		read_counts(earlier, &first.cpus, old);
		set_name(&interrupt, read_counts(line, &second.cpus, new));
		/* The kernel counts in 32 bits for each CPU. */
		for (size_t c = 0; c < second.cpus.count; c++) {
			uint32_t cpu = second.cpus.ids[c];

			if (cpu_list_has(&first.cpus, cpu) && new[cpu] - old[cpu] <= INT32_MAX)
				interrupt.count += new[cpu] - old[cpu];
		}
		if (interrupt.count > 0)
			count = insert(top, count, &interrupt);
	}
	return count;
}
