/* bootvet cpu */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/target/target.h"

#define MOST_UNKNOWN_SHOWN 32

static struct feature_set on_some_only(const struct processor *processor)
{
	return processor_lacks(processor, processor->on_some);
}

static json_t *json_known(const char *text)
{
	return json_text(text[0] ? text : NULL);
}

static void print_json(const struct cpu *cpu)
{
	const struct march *march = cpu_march(cpu, MARCH_ANY);
	const struct march *symbol = cpu_march(cpu, MARCH_WITH_KCONFIG);
	const struct processor *processor = &cpu->processor;
	auto_free char *flags = march ? march_flags(march->name, march_features(march)) : NULL;
	json_t *root = json_object();
	unsigned int level;

	json_object_set_new(root, "model", json_known(processor->model));
	json_object_set_new(root, "vendor", json_known(processor->vendor));
	json_object_set_new(root, "source", json_text(cpu->source));
	json_object_set_new(root, "level",
			    cpu_level(cpu, &level) ? json_integer(level) : json_null());
	json_object_set_new(root, "march", json_text(march ? march->name : NULL));
	json_object_set_new(root, "flags", json_text(flags));
	json_object_set_new(root, "partial", json_boolean(cpu->partial));
	json_object_set_new(root, "kconfig", json_text(symbol ? symbol->kconfig : NULL));
	json_object_set_new(root, "hybrid", json_boolean(processor->hybrid));
	json_object_set_new(root, "features", json_of_features(processor->has));
	json_object_set_new(root, "some_cores_only", json_of_features(on_some_only(processor)));
	json_object_set_new(root, "unknown", json_of_features(processor->unknown));
	json_print(stdout, root);
}

static void print_advice(const struct cpu *cpu)
{
	const struct march *march = cpu_march(cpu, MARCH_ANY);
	const struct march *older = cpu_march(cpu, MARCH_NOT_RECENT);
	const struct march *symbol = cpu_march(cpu, MARCH_WITH_KCONFIG);
	auto_free char *flags = march ? march_flags(march->name, march_features(march)) : NULL;

	if (!march)
		return;
	if (older == march)
		print_field("march", "%s", march->name);
	else
		print_field("march", "%s, or %s for a compiler as old as GCC 12", march->name,
			    older->name);
	print_field("build", strchr(flags, ' ') ? "make KCFLAGS='%s'" : "make KCFLAGS=%s", flags);
	print_field("kconfig", "%s (%s)", symbol->kconfig,
		    march_kconfig_is_upstream(symbol)
			    ? "up to Linux 6.14, or with the more-uarches patch"
			    : "with the more-uarches patch");
}

static void print_text(const struct cpu *cpu)
{
	const struct processor *processor = &cpu->processor;
	auto_free char *title = cpu_title(cpu);
	struct feature_text names;
	unsigned int level;
	bool level_known = cpu_level(cpu, &level);
	struct feature_set lacks = processor_lacks(processor, feature_set_of_level(level + 1));

	puts(title);
	if (cpu->partial)
		print_field("partial", "%s, so the CPU may have more than the features below%s",
			    level_known ? "the list may be cut short" : "the list is partial",
			    !level_known && level ? "; it has a 64-bit mode" : "");
	print_advice(cpu);
	if (level_known && !feature_set_is_empty(lacks))
		print_field("lacks", "%s, for x86-64-v%u", feature_set_format(lacks, &names),
			    level + 1);
	if (!feature_set_is_empty(on_some_only(processor)))
		print_field("hybrid", "yes; left out, since only some cores have them: %s",
			    feature_set_format(on_some_only(processor), &names));
	else if (processor->hybrid)
		print_field("hybrid", "yes");
	if (!feature_set_is_empty(processor->has))
		print_field("features", "%s", feature_set_format(processor->has, &names));
	if (feature_set_count(processor->unknown) > MOST_UNKNOWN_SHOWN)
		print_field("unknown", "%u other features, which --json lists; to know, give %s",
			    feature_set_count(processor->unknown), cpu_better_source());
	else if (!feature_set_is_empty(processor->unknown))
		print_field("unknown", "%s; to know, give %s",
			    feature_set_format(processor->unknown, &names), cpu_better_source());
}

static void list_names(bool json)
{
	json_t *rows = json_array();

	for (const struct march *march = march_table; march->name; march++) {
		unsigned int level = feature_set_level_met(march_features(march));

		json_array_append_new(
			rows, json_pack("{s:s, s:i}", "name", march->name, "level", (int)level));
		if (!json)
			printf("%-18s x86-64-v%u\n", march->name, level);
	}
	if (json)
		json_print(stdout, json_pack("{s:O}", "names", rows));
	json_decref(rows);
}

static enum exit_status run_cpu(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	const char *what = NULL;
	bool json = false, list = false;
	const struct command_option options[] = {
		{ "cpu", 0, "CPU", CPU_OPTION_HELP, .value = &what },
		{ "list", 0, NULL, "list the -march names", .flag = &list },
		{ "json", 0, NULL, "print JSON", .flag = &json },
		{ 0 },
	};
	unsigned int level;
	struct cpu cpu;

	command_parse(command, options, argc, argv, &operands);
	if (list) {
		list_names(json);
		return EXIT_WELL;
	}
	if (cpu_open(what, &cpu))
		return EXIT_ERROR;
	if (json)
		print_json(&cpu);
	else
		print_text(&cpu);
	return cpu_level(&cpu, &level) ? EXIT_WELL : EXIT_UNKNOWN;
}

static const struct command cpu_command = {
	.name = "cpu",
	.summary = "Show a CPU's level, its features, and the best -march for it",
	.example = "bootvet cpu --cpu their-cpuinfo.txt",
	.run = run_cpu,
};
COMMAND_REGISTER(cpu_command);
