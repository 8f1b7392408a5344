#include "host/base/base.h"
#include "host/target/cpu/formats.h"
#include "host/target/target.h"

static int open_host(struct cpu *cpu)
{
	cpu->source = "host";
	if (processor_read(machine_live(), ABSENT_SUBLEAF_IS_ZERO, &cpu->processor))
		return fail("can't list this machine's CPUs; mount /sys, or name a CPU with --cpu");
	return 0;
}

static void open_march(const struct march *march, struct cpu *cpu)
{
	cpu->source = "march";
	cpu->named = march;
	cpu->processor.has = cpu->processor.on_some = march_features(march);
	/* The vendor is known where the name, or the one that it stands for, is advised for one. */
	while (march->advised == FOR_NONE && (!march->adds[0] || march->adds[0] == '-'))
		march = march_find(march->base);
	snprintf(cpu->processor.vendor, sizeof(cpu->processor.vendor), "%s", march_vendor(march));
}

static int read_capture(const char *path, const char *text, struct cpu *cpu)
{
	struct processor *processor = &cpu->processor;
	auto_machine const struct machine *machine = NULL;
	auto_free char *cpuinfo = NULL;
	char cpus[8];
	int err = machine_parse(text, strlen(text), &machine, NULL);

	if (err)
		return err == -EFBIG ? fail(CAPTURE_TOO_LARGE, path) : -ENOMSG;
	if (!processor_read(machine, ABSENT_SUBLEAF_IS_ZERO, processor))
		return 0;
	if (machine_text(machine, &cpuinfo, "/proc/cpuinfo"))
		return -ENOMSG;
	err = cpu_read_cpuinfo(path, cpuinfo, cpu);
	if (err)
		return err;
	/* Linux has this counter unit only on a hybrid CPU. */
	processor->hybrid |=
		!machine_value(machine, cpus, sizeof(cpus), "/sys/devices/cpu_atom/cpus");
	return 0;
}

static const struct {
	const char *source;
	int (*read)(const char *path, const char *text, struct cpu *cpu);
} readers[] = {
	{ "capture", read_capture }, { "cpuid", cpu_read_dump },   { "cpuinfo", cpu_read_cpuinfo },
	{ "gcc", cpu_read_gcc },     { "ld.so", cpu_read_loader },
};

static int open_file(const char *path, struct cpu *cpu)
{
	auto_free char *text = NULL;
	int err = read_plain_text(
		path, "give a CPUID dump, /proc/cpuinfo, lscpu's output or a capture", &text);

	if (err)
		return err;
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		*cpu = (struct cpu){ .source = readers[i].source };
		err = readers[i].read(path, text, cpu);
		if (err != -ENOMSG)
			return err;
	}
	return fail("%s holds neither CPUID leaves nor the flags of an x86 CPU; give "
		    "/proc/cpuinfo, lscpu's output, or %s",
		    path, cpu_better_source());
}

static int refuse_name(const char *what)
{
	struct suggestion suggestion = { .word = what };

	suggest(&suggestion, "host");
	for (const struct march *march = march_table; march->name; march++)
		suggest(&suggestion, march->name);
	return fail("the CPU \"%s\" is no -march name, no model of QEMU's and no file; %s", what,
		    suggestion_or(&suggestion, "\"bootvet cpu --list\" shows the names"));
}

int cpu_open(const char *what, struct cpu *cpu)
{
	const struct march *march;

	*cpu = (struct cpu){ 0 };
	if (!what || streq(what, "host") || streq(what, "native"))
		return open_host(cpu);
	march = march_find(what);
	if (march) {
		open_march(march, cpu);
		return 0;
	}
	if (!streq(what, "-") && !strchr(what, '/') && access(what, F_OK))
		return cpu_read_qemu_model(what, cpu) ? 0 : refuse_name(what);
	return open_file(what, cpu);
}

bool cpu_level(const struct cpu *cpu, unsigned int *level)
{
	const struct processor *processor = &cpu->processor;

	*level = feature_set_level_met(processor->has);
	if (cpu->highest_level)
		return *level == cpu->highest_level;
	return *level == feature_set_level_met(feature_set_or(processor->has, processor->unknown));
}

const struct march *cpu_march(const struct cpu *cpu, enum march_limit limit)
{
	const struct march *named = cpu->named;
	unsigned int level;

	if (cpu->partial && !cpu_level(cpu, &level))
		return NULL;
	/* No compiler takes this spelling. */
	if (named && streq(named->name, "x86-64-v1"))
		named = march_find(named->base);
	if (named && (limit == MARCH_ANY || (limit == MARCH_NOT_RECENT && !named->recent) ||
		      (limit == MARCH_WITH_KCONFIG && named->kconfig)))
		return named;
	return march_best(&cpu->processor, limit);
}

/* Without the marks and the padding that makers put in it. */
static char *plain_model(const char *model)
{
	static const char *const marks[] = { "(R)", "(TM)", "(tm)", " CPU", " Processor" };
	auto_strlist struct strlist words = { 0 };
	auto_free char *text = xstrdup(model);

	text[strcspn(text, "@")] = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		for (char *mark; (mark = strstr(text, marks[i]));)
			memset(mark, ' ', strlen(marks[i]));
	xsplit(&words, text, " ");
	return words.count ? xjoin(&words, " ") : xstrdup("an unnamed CPU");
}

char *cpu_title(const struct cpu *cpu)
{
	char *title = cpu->named ? xstrdup(cpu->named->name) : plain_model(cpu->processor.model);
	unsigned int level;

	if (starts_with(title, "x86-64"))
		return title;
	if (!cpu_level(cpu, &level))
		xappend(&title, " (level unknown)");
	else if (level)
		xappend(&title, " (x86-64-v%u)", level);
	else
		xappend(&title, " (no 64-bit mode)");
	return title;
}

const char *cpu_better_source(void)
{
	return "all that \"cpuid -r\" or \"bootvet capture\" prints on that machine";
}
