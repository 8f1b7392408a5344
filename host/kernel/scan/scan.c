#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/scan/private.h"

static void close_symbols(struct scan_symbols *const *symbols)
{
	scan_symbols_close(*symbols);
}

static char *why_unreadable(const struct scan_symbols *symbols)
{
	const struct kernel_image *image = symbols->image;

	if (!image->elf.data && image->codec)
		return xasprintf("its %s payload can't be unpacked here; %s", image->codec->name,
				 streq(image->codec->name, "lzo") ? "install lzop"
								  : "scan its vmlinux");
	if (!image->elf.data)
		return xstrdup("its payload is in an unknown compression; scan its vmlinux");
	if (!symbols->object.code.count && !symbols->object.is_module)
		return xstrdup("it has no section of code; scan the bzImage, or a whole vmlinux");
	return NULL;
}

static void scan_code(const struct scan_symbols *symbols, struct scan_result *result)
{
	auto_free struct memo *memo = memo_new();
	struct scan_judgement judgement;

	result->unknown = why_unreadable(symbols);
	if (result->unknown)
		return;
	judge_object(&symbols->object, memo, &judgement);
	if (judgement.garbled) {
		result->unknown =
			xstrdup("much of its code is not x86-64 instructions that bootvet knows; "
				"\"bootvet smoke\" can still try a kernel on a CPU model");
		return;
	}
	evidence_merge(result, &judgement, (struct code_origin){ symbols_namer(symbols), NULL });
	result->kernel_needs = judgement.needs;
	result->objtool = judgement.objtool
				  ? judgement.objtool
				  : objtool_cannot_decode(result->release, judgement.needs);
	result->instructions = judgement.instructions;
	result->functions = judgement.functions;
	result->code_hash = object_code_hash(&symbols->object);
}

static int find_config(const struct scan_request *request, const struct kernel_image *image,
		       char **config)
{
	const char *mismatch;

	if (!request->config) {
		*config = image->config ? xstrdup(image->config)
					: config_beside(request->kernel, image, NULL);
		return 0;
	}
	if (config_read(request->config, config))
		return failure();
	mismatch = config_mismatch(*config, image);
	if (mismatch)
		warn("%s may not belong to %s: %s", request->config, request->kernel, mismatch);
	return 0;
}

/* An image by itself is taken as just that. A package or a folder stands for a whole kernel. */
static int scan_own_modules(const char *kernel, const struct kernel_image *image,
			    const char *config, struct scan_result *result)
{
	bool packaged = format_is_package(image->format);

	if (!packaged && !is_folder(kernel))
		return 0;
	if (packaged ? modules_scan_package(kernel, result)
		     : modules_scan_tree(kernel, config, result))
		return failure();
	if (!result->unknown && !result->modules_scanned && config && config_has_modules(config))
		result->unknown =
			xstrdup("its config has modules, but none came with it; name them "
				"with --modules");
	return 0;
}

static int scan_all(const struct scan_request *request, struct scan_result *result)
{
	CLEANUP(close_symbols) struct scan_symbols *symbols = scan_symbols_open(request->kernel);
	const struct kernel_image *image = symbols ? symbols->image : NULL;
	auto_free char *config = NULL;

	if (!image || find_config(request, image, &config))
		return failure();
	result->format = format_name(image->format);
	result->compression = image->codec ? image->codec->name : NULL;
	result->release = image->release ? xstrdup(image->release) : NULL;
	scan_code(symbols, result);
	if (config)
		result->declared =
			declared_read(config, result->unknown ? NULL : &result->kernel_needs);
	if (request->modules)
		return modules_scan_path(request->modules, result);
	return scan_own_modules(request->kernel, image, config, result);
}

int scan_run(const struct scan_request *request, struct scan_result *result)
{
	*result = (struct scan_result){ 0 };
	if (scan_all(request, result)) {
		scan_result_free(result);
		return failure();
	}
	result->level = result->unknown ? 0 : feature_set_level_needed(result->needs);
	return 0;
}

bool scan_is_broken(const struct scan_result *result)
{
	return result->vector_leak.instructions || result->objtool || result->module_objtool;
}

void scan_result_free(struct scan_result *result)
{
	for (size_t i = 0; i < FEATURE_COUNT; i++)
		evidence_free(&result->evidence[i]);
	evidence_free(&result->vector_leak);
	for (size_t i = 0; i < result->module_count; i++) {
		free(result->modules[i].path);
		evidence_free(&result->modules[i].evidence);
	}
	free(result->modules);
	free(result->declared.symbol);
	free(result->declared.disagreement);
	free(result->release);
	free(result->unknown);
	*result = (struct scan_result){ 0 };
}
