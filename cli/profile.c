/* bootvet profile */
#include "host/profile/profile.h"
#include "cli/command.h"
#include "host/base/base.h"
#include "host/medium/medium.h"

#include <inttypes.h>
#include <sys/stat.h>

/* A guess at where a profile starts to miss code that matters. */
#define FEW_SAMPLES 10000

struct request {
	const char *output, *format, *variant, *vmlinux;
	bool json;
};

static const struct profile_format {
	const char *name;
	int (*convert)(struct conversion *conversion);
	const char *before, *after; /* the profile's name, in the line for a variant */
} formats[] = {
	{ "autofdo", convert_to_autofdo, "autofdo = ", "" },
	{ "propeller", convert_to_propeller, "propeller = ", "" },
	{ "bolt", convert_to_bolt, "post_link = llvm-bolt $VMLINUX -o $VMLINUX.new --pa -p ",
	  " --reorder-blocks=ext-tsp --eliminate-unreachable=0 --simplify-conditional-tail-calls=0 "
	  "--skip-funcs=__entry_text_start,irq_entries_start,spurious_entries_start && "
	  "mv $VMLINUX.new $VMLINUX" },
};

static const struct profile_format *find_format(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(formats); i++)
		if (!strcasecmp(formats[i].name, name))
			return &formats[i];
	return NULL;
}

static void print_json(const struct profile_format *format, const struct sampled_kernel *kernel,
		       const struct gathered *gathered, const struct conversion *conversion)
{
	json_print(stdout,
		   json_pack("{s:s, s:o, s:o, s:o, s:s, s:o, s:I, s:I, s:I, s:I, s:I}", "format",
			     format->name, "files", json_texts(&conversion->files), "variant",
			     json_text(kernel->variant), "vmlinux",
			     json_text(conversion->vmlinux->path), "build_id",
			     conversion->vmlinux->build_id, "loads", json_texts(&gathered->loads),
			     "slots", (json_int_t)gathered->slots, "samples",
			     (json_int_t)gathered->profile.samples, "lost",
			     (json_int_t)gathered->profile.lost, "edges",
			     (json_int_t)conversion->edge_count, "functions",
			     (json_int_t)conversion->functions));
}

static void print_text(const struct profile_format *format, const struct sampled_kernel *kernel,
		       const struct gathered *gathered, const struct conversion *conversion)
{
	auto_free char *files = xjoin(&conversion->files, " and ");
	auto_free char *loads = xjoin(&gathered->loads, " ");

	printf("Wrote %s\n", files);
	print_field("kernel", "%s, of variant %s", conversion->vmlinux->path, kernel->variant);
	print_field("loads", "%s", loads);
	print_field("samples", "%" PRIu64 " in %zu slot%s, and %" PRIu64 " lost",
		    gathered->profile.samples, gathered->slots, gathered->slots == 1 ? "" : "s",
		    gathered->profile.lost);
	print_field("functions", "%zu", conversion->functions);
	print_field("next", "give a variant this line:");
	/* Whole, so that it can be copied. */
	printf("%s%s%s\n", format->before, conversion->output, format->after);
}

static int convert(const struct request *request, const struct sampled_kernel *kernel,
		   const struct gathered *gathered, const struct vmlinux *vmlinux)
{
	const struct profile_format *asked =
		find_format(request->format ? request->format : kernel->format);
	const struct profile_format *format = asked ? asked : formats;
	auto_free struct edge *edges = edge_tally_edges(&gathered->profile.tally);
	struct conversion conversion = { .vmlinux = vmlinux,
					 .edges = edges,
					 .edge_count = gathered->profile.tally.count,
					 .output = request->output };
	int err = edges ? format->convert(&conversion) : fail("out of memory");

	if (!err && gathered->profile.samples < FEW_SAMPLES)
		warn("%" PRIu64 " samples are few, and code that they missed will count as cold; "
		     "raise \"work\" or \"boots\"",
		     gathered->profile.samples);
	if (!err)
		(request->json ? print_json : print_text)(format, kernel, gathered, &conversion);
	strlist_free(&conversion.files);
	return err;
}

static int make_profile(const struct strlist *sources, const struct request *request)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	CLEANUP(gathered_free) struct gathered gathered = { 0 };
	CLEANUP(vmlinux_close) struct vmlinux vmlinux = { 0 };
	struct sampled_kernel kernel = { 0 };
	int err = machine_read_sources(sources, &list);

	if (!err && request->vmlinux)
		err = vmlinux_open(request->vmlinux, &vmlinux);
	if (!err)
		err = gather_choose(&list, request->variant,
				    request->vmlinux ? vmlinux.build_id : NULL, &kernel);
	if (!err && !request->vmlinux)
		err = vmlinux_find_built(kernel.build_id, &vmlinux);
	if (!err)
		err = gather_samples(&list, request->variant, kernel.build_id, &gathered);
	return err ? err : convert(request, &kernel, &gathered, &vmlinux);
}

static bool is_same_file(const char *a, const char *b)
{
	struct stat first, second;

	return b && !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

static int check_request(const struct strlist *sources, const struct request *request)
{
	bool is_input;

	if (!request->output || !*request->output)
		return fail("say where the profile goes, as in \"-o kernel.afdo\"");
	if (request->format && !find_format(request->format))
		return fail("--format is \"%.40s\"; write autofdo, propeller or bolt",
			    request->format);
	is_input = is_same_file(request->output, request->vmlinux);
	for (size_t i = 0; i < sources->count; i++)
		is_input |= is_same_file(request->output, sources->items[i]);
	if (is_input)
		return fail("%s is one of the inputs; give the profile another name",
			    request->output);
	return 0;
}

static enum exit_status profile_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist sources = { 0 };
	struct request request = { 0 };
	const struct command_option options[] = {
		{ "output", 'o', "PATH", "the profile; for Propeller, the start of its two names",
		  .value = &request.output },
		{ "format", 0, "F",
		  "autofdo, propeller or bolt (default: the variant's \"profile\")",
		  .value = &request.format },
		{ "variant", 0, "NAME", "take only that variant's samples",
		  .value = &request.variant },
		{ "vmlinux", 0, "FILE", "the sampled kernel, unless \"bootvet build\" made it",
		  .value = &request.vmlinux },
		{ "json", 0, NULL, "print JSON", .flag = &request.json },
		{ 0 },
	};
	int err;

	command_parse(command, options, argc, argv, &sources);
	if (check_request(&sources, &request))
		return EXIT_ERROR;
	stop_catch();
	err = make_profile(&sources, &request);
	stop_obey();
	return err ? EXIT_ERROR : EXIT_WELL;
}

static const struct command profile_command = {
	.name = "profile",
	.operands = "SOURCE...",
	.min_operands = 1,
	.max_operands = SIZE_MAX,
	.summary = "Turn a sweep's branch samples into a profile for the next build",
	.example = "bootvet profile /dev/sdb -o kernel.afdo",
	.run = profile_main,
};
COMMAND_REGISTER(profile_command);
