/* "cpupower idle-info", which prints what sysfs has, and so becomes lines of a capture. */
#include "host/target/idle/tools/readout.h"
#include "lib/number.h"

static const struct {
	const char *label, *file;
} fields[] = {
	{ "Flags/Description: ", "desc" }, { "Latency: ", "latency" },
	{ "Residency: ", "residency" },	   { "Usage: ", "usage" },
	{ "Duration: ", "time" },
};

struct listing {
	uint32_t cpu;
	struct strlist names; /* from "Available idle states:" */
	size_t state;	      /* that is being listed; names.count if none is */
};

static const char *after(const char *line, const char *label)
{
	const char *found = *line == '/' ? NULL : strstr(line, label);

	return found ? found + strlen(label) : NULL;
}

/* "C6:" or "C6 (DISABLED) :" */
static bool start_state(const char *line, struct listing *listing, FILE *out)
{
	for (size_t s = 0; s < listing->names.count && s < IDLE_MAX_STATES; s++) {
		const char *rest = after(line, listing->names.items[s]);

		if (!rest || !(streq(rest, ":") || starts_with(rest, " (DISABLED)")))
			continue;
		listing->state = s;
		fprintf(out, SYSFS_STATE "/disable:%d\n", listing->cpu, s, *rest != ':');
		return true;
	}
	return false;
}

static bool read_field(const char *line, struct listing *listing, struct readout *readout)
{
	for (size_t i = 0; listing->state < listing->names.count && i < ARRAY_SIZE(fields); i++) {
		const char *value = after(line, fields[i].label);

		if (!value)
			continue;
		fprintf(readout->out, SYSFS_STATE "/%s:%s\n", listing->cpu, listing->state,
			fields[i].file, value);
		/* That is a state's last line, and the next one's name may have been lost. */
		if (streq(fields[i].file, "time"))
			listing->state = listing->names.count;
		return true;
	}
	return false;
}

static bool read_line(const char *line, struct listing *listing, struct readout *readout)
{
	const char *driver = after(line, "CPUidle driver: "), *cpu = after(line, "analyzing CPU ");
	const char *governor = after(line, "CPUidle governor: ");
	const char *names = after(line, "Available idle states:");

	if (driver)
		fprintf(readout->out, SYSFS_CPU "/cpuidle/current_driver:%s\n", driver);
	else if (governor)
		fprintf(readout->out, SYSFS_CPU "/cpuidle/current_governor:%s\n", governor);
	else if (cpu)
		listing->cpu = (uint32_t)strtoul(cpu, NULL, 10);
	if (!names)
		return driver || governor || start_state(line, listing, readout->out) ||
		       read_field(line, listing, readout);
	strlist_free(&listing->names);
	xsplit(&listing->names, names, " ");
	listing->state = listing->names.count;
	for (size_t s = 0; s < listing->names.count && s < IDLE_MAX_STATES; s++)
		fprintf(readout->out, SYSFS_STATE "/name:%s\n", listing->cpu, s,
			listing->names.items[s]);
	readout->states_whole = true;
	return true;
}

static bool may_be_cut(const char *line)
{
	if (after(line, "CPUidle driver: "))
		return !strstr(line, "_idle");
	return after(line, "Available idle states:") || after(line, "Flags/Description: ") ||
	       after(line, "Latency: ") ||
	       (after(line, "Duration: ") && !after(line, "Duration: 0"));
}

int read_idle_info(const char *name, struct lines *lines, struct readout *readout)
{
	struct listing listing = { 0 };
	bool found = false;

	for (size_t i = 0; i < lines->count; i++) {
		char *line = lines->items[i];

		if (lines->ends_open && i + 1 == lines->count && may_be_cut(line)) {
			warn(LAST_LINE_OPEN, name, i + 1);
			*line = '\0';
		} else if (read_line(line, &listing, readout)) {
			found = true;
			*line = '\0';
		}
	}
	strlist_free(&listing.names);
	return found ? 0 : -ENOMSG;
}
