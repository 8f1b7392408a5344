/*
 * CPUID dumps. Each is rewritten as a capture, so that one reader decodes them all:
 *
 *	0x00000007 0x00: eax=0x00000000 ebx=0x219c07ab ecx=0x0040069c edx=0x88000010	cpuid -r
 *	basic_cpuid[7]=00000000 00000281 00000000 00000000				libcpuid
 *	CPUID 00000007: 00000002-239C27EB-98C027AC-FC1CC410 [SL 00]			AIDA64
 *
 * Headings differ between tools and their versions, so it is leaf 0 that starts another CPU.
 */
#include "host/base/base.h"
#include "host/target/cpu/formats.h"

#include <ctype.h>
#include <strings.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define REGISTER_DIGITS 8
#define EXTENDED_LEAVES 0x80000000U

struct row {
	uint32_t leaf, subleaf;
	bool subleaf_given;
	uint32_t registers[4];
};

static bool take_word(const char **text, const char *word)
{
	bool there = strncasecmp(*text, word, strlen(word)) == 0;

	*text += there ? strlen(word) : 0;
	return there;
}

/* Takes what separates numbers, and then one of at least so many digits. */
static bool take_hex(const char **text, size_t digits, uint32_t *value)
{
	const char *at = *text + strspn(*text, " \t:=-");
	size_t length;

	if (!take_word(&at, "eax=") && !take_word(&at, "ebx=") && !take_word(&at, "ecx="))
		take_word(&at, "edx=");
	take_word(&at, "0x");
	length = strspn(at, HEX_DIGITS);
	if (length < digits || length > REGISTER_DIGITS)
		return false;
	*value = (uint32_t)strtoul(at, NULL, 16);
	*text = at + length;
	return true;
}

static bool take_index(const char **text, uint32_t base, uint32_t *leaf)
{
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	*leaf = base + (uint32_t)strtoul(*text, &end, 10);
	*text = end;
	return take_word(text, "]");
}

/* Takes the start of a line up to its registers. False if the line is no row of a dump. */
static bool take_leaf(const char **text, struct row *row)
{
	const char *subleaf;

	if (take_word(text, "basic_cpuid["))
		return take_index(text, 0, &row->leaf);
	if (take_word(text, "ext_cpuid["))
		return take_index(text, EXTENDED_LEAVES, &row->leaf);
	if (take_word(text, "CPUID")) {
		subleaf = strcasestr(*text, "[SL");
		row->subleaf_given = subleaf && take_word(&subleaf, "[SL") &&
				     take_hex(&subleaf, 1, &row->subleaf);
		return take_hex(text, REGISTER_DIGITS, &row->leaf);
	}
	if (!take_word(text, "0x") || !take_hex(text, REGISTER_DIGITS, &row->leaf))
		return false;
	row->subleaf_given = **text != ':' && take_hex(text, 1, &row->subleaf);
	return **text == ':';
}

static bool take_registers(const char **text, struct row *row)
{
	for (size_t i = 0; i < ARRAY_SIZE(row->registers); i++)
		if (!take_hex(text, REGISTER_DIGITS, &row->registers[i]))
			return false;
	return true;
}

static int write_capture(const char *path, char *text, FILE *capture, uint32_t *cpus)
{
	struct row last = { 0 };
	unsigned int number = 0;

	for (const char *line; (line = strsep(&text, "\n"));) {
		struct row row = { 0 };

		number++;
		if (!take_leaf(&line, &row))
			continue;
		if (!take_registers(&line, &row))
			return fail("%s:%u: leaf 0x%x doesn't have four registers of eight digits; "
				    "the dump is damaged or cut short",
				    path, number, row.leaf);
		if (!row.leaf && ++*cpus > MACHINE_MAX_CPUS)
			return fail("%s:%u: more than %u CPUs", path, number, MACHINE_MAX_CPUS);
		if (!*cpus)
			return fail("%s:%u: the dump starts at leaf 0x%x, not at leaf 0; give all "
				    "of it",
				    path, number, row.leaf);
		/* Old versions of AIDA64 list a leaf's subleaves without their numbers. */
		if (!row.subleaf_given && row.leaf && row.leaf == last.leaf)
			row.subleaf = last.subleaf + 1;
		fprintf(capture, CAPTURE_CPUID ":0x%x 0x%x 0x%x 0x%x\n", *cpus - 1, row.leaf,
			row.subleaf, row.registers[0], row.registers[1], row.registers[2],
			row.registers[3]);
		last = row;
	}
	if (!*cpus)
		return -ENOMSG;
	fprintf(capture, SYSFS_CPU "/online:0-%u\n", *cpus - 1);
	return 0;
}

int cpu_read_dump(const char *path, const char *text, struct cpu *cpu)
{
	struct processor *processor = &cpu->processor;
	auto_machine const struct machine *machine = NULL;
	auto_free char *lines = xstrdup(text);
	auto_free char *capture = NULL;
	size_t size = 0;
	uint32_t cpus = 0;
	FILE *out = open_memstream(&capture, &size);
	int err;

	if (!out)
		return fail("%s: %s", path, strerror(errno));
	err = write_capture(path, lines, out, &cpus);
	fclose(out);
	if (err)
		return err;
	err = machine_parse(capture, size, &machine, NULL);
	if (err)
		return fail("%s: %s", path, strerror(-err));
	if (processor_read(machine, ABSENT_SUBLEAF_IS_UNKNOWN, processor) ||
	    processor->cores < cpus)
		return fail("%s: leaf 1 is missing; the dump is cut short", path);
	return 0;
}
