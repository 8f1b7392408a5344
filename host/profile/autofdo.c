/* llvm-profgen turns addresses into source lines. It is given its own "unsymbolized" format. */
#include "host/base/base.h"
#include "host/profile/private.h"
#include "host/profile/profile.h"
#include "lib/io.h"

#include <inttypes.h>

static void print_edges(FILE *out, const struct conversion *conversion, enum edge_kind kind)
{
	const struct edge *end = conversion->edges + conversion->edge_count;
	uint64_t text = conversion->vmlinux->text;
	size_t count = 0;

	for (const struct edge *edge = conversion->edges; edge < end; edge++)
		count += edge->kind == kind;
	fprintf(out, "%zu\n", count);
	for (const struct edge *edge = conversion->edges; edge < end; edge++)
		if (edge->kind == kind)
			fprintf(out, "%" PRIx64 "%s%" PRIx64 ":%" PRIu64 "\n", text + edge->from,
				kind == EDGE_RANGE ? "-" : "->", text + edge->to, edge->count);
}

static int write_counts(const struct conversion *conversion, const char *path)
{
	auto_free char *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);

	print_edges(out, conversion, EDGE_RANGE);
	print_edges(out, conversion, EDGE_BRANCH);
	fclose(out);
	return put_file(path, text, size);
}

/* In the text format each function has one line that is not indented. */
static size_t count_functions(const char *text)
{
	size_t count = 0;

	for (const char *at = text; *at; at++)
		count += (at == text || at[-1] == '\n') && *at != ' ';
	return count;
}

static int run_profgen(const char *profgen, const struct conversion *conversion, const char *counts,
		       const char *format, const char *output)
{
	return tool_run((const char *[]){ profgen, "--binary", conversion->vmlinux->path,
					  "--unsymbolized-profile", counts, "--use-offset=0",
					  "--format", format, "--output", output, NULL });
}

static int convert_in(const char *scratch, const char *profgen, struct conversion *conversion)
{
	auto_free char *counts = xasprintf("%s/counts", scratch);
	auto_free char *readable = xasprintf("%s/text", scratch);
	auto_free char *binary = xasprintf("%s/binary", scratch);
	auto_free char *text = NULL;

	if (write_counts(conversion, counts) ||
	    run_profgen(profgen, conversion, counts, "text", readable))
		return -EINVAL;
	if (read_file(readable, GIB, &text, NULL) || !*text)
		return fail("%s finds no source line for any sample in %s; build the kernel with "
			    "\"profile = autofdo\"",
			    profgen, conversion->vmlinux->path);
	conversion->functions = count_functions(text);
	/* Only this format says that the profile has the discriminators of FS-AutoFDO. */
	if (run_profgen(profgen, conversion, counts, "extbinary", binary))
		return -EINVAL;
	xadd(&conversion->files, conversion->output);
	return copy_file(binary, conversion->output);
}

int convert_to_autofdo(struct conversion *conversion)
{
	auto_temporary char *scratch = NULL;
	auto_free char *profgen = NULL;

	if (!access(conversion->output, F_OK) && !is_file(conversion->output))
		return fail("%s is a folder or a device; name a file", conversion->output);
	if (!object_data(&conversion->vmlinux->object, ".debug_line"))
		return fail("%s has no line tables; build the kernel with \"profile = autofdo\", "
			    "or with CONFIG_AUTOFDO_CLANG, and don't strip it",
			    conversion->vmlinux->path);
	profgen = llvm_tool("llvm-profgen");
	scratch = profgen ? temporary_create() : NULL;
	return scratch ? convert_in(scratch, profgen, conversion) : -EINVAL;
}
