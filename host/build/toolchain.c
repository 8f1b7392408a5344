#include "host/base/base.h"
#include "host/build/build.h"

#include <glob.h>

static int identify(struct toolchain *toolchain, const char *program, const char *package,
		    const char *suffix)
{
	auto_free char *output = NULL;

	if (tool_ask((const char *[]){ program, "--version", NULL }, &output))
		return fail("can't run %s; install the package %s%s, or name another compiler",
			    program, package, suffix);
	xappend(&toolchain->identity, "%.*s\n", (int)strcspn(output, "\n"), output);
	return 0;
}

/* LLVM= takes a folder or a suffix (Documentation/kbuild/llvm.rst). */
static int identify_llvm(struct toolchain *toolchain)
{
	const char *cc = toolchain->cc, *suffix = basename(cc) + strlen("clang");
	auto_free char *folder = xasprintf("%.*s", (int)(basename(cc) - cc), cc);
	auto_free char *linker = xasprintf("%sld.lld%s", folder, suffix);
	auto_free char *archiver = xasprintf("%sllvm-ar%s", folder, suffix);
	int err = identify(toolchain, cc, "clang", suffix);

	toolchain->ld = xstrdup(linker);
	toolchain->llvm = xstrdup(*suffix ? suffix : *folder ? folder : "1");
	if (!err)
		err = identify(toolchain, linker, "lld", suffix);
	return err ? err : identify(toolchain, archiver, "llvm", suffix);
}

static int identify_gnu(struct toolchain *toolchain)
{
	int err = identify(toolchain, toolchain->cc, basename(toolchain->cc), "");

	toolchain->ld = xstrdup("ld");
	return err ? err : identify(toolchain, toolchain->ld, "binutils", "");
}

void toolchain_list_releases(const char *program, struct strlist *paths)
{
	auto_strlist struct strlist folders = { 0 };

	program_folders(&folders);
	for (size_t i = 0; i < folders.count; i++) {
		auto_free char *pattern = xasprintf("%s/%s-[0-9]*", folders.items[i], program);
		CLEANUP(globfree) glob_t found = { 0 };

		glob(pattern, 0, NULL, &found);
		for (size_t j = 0; j < found.gl_pathc; j++)
			xadd(paths, found.gl_pathv[j]);
	}
}

static bool is_installed(const char *program, const char *suffix)
{
	auto_free char *name = xasprintf("%s%s", program, suffix), *output = NULL;

	return !tool_ask((const char *[]){ name, "--version", NULL }, &output);
}

/* A distribution's plain "clang" may be years older than one beside it, and lack mitigations. */
static char *newest_clang(void)
{
	auto_strlist struct strlist paths = { 0 };
	auto_free char *number = NULL;
	char *best = xstrdup("clang");
	unsigned long newest = 0;

	if (!tool_ask((const char *[]){ best, "-dumpversion", NULL }, &number))
		newest = strtoul(number, NULL, 10);
	toolchain_list_releases("clang", &paths);
	for (size_t i = 0; i < paths.count; i++) {
		const char *name = basename(paths.items[i]), *suffix = name + strlen("clang");
		unsigned long release = strtoul(suffix + 1, NULL, 10);

		if (release <= newest || !is_installed("ld.lld", suffix) ||
		    !is_installed("llvm-ar", suffix))
			continue;
		newest = release;
		free(best);
		best = xstrdup(name);
	}
	return best;
}

int toolchain_open(struct toolchain *toolchain, const char *name)
{
	bool clang = starts_with(basename(name), "clang");
	const char *question = clang ? "-dumpversion" : "-dumpfullversion";
	auto_free char *number = NULL;
	int err;

	*toolchain =
		(struct toolchain){ .cc = streq(name, "clang") ? newest_clang() : xstrdup(name),
				    .clang = clang };
	err = clang ? identify_llvm(toolchain) : identify_gnu(toolchain);
	if (err)
		return err;
	if (tool_ask((const char *[]){ toolchain->cc, question, NULL }, &number))
		return fail("%s doesn't tell its version; name GCC or Clang", name);
	toolchain->version =
		xasprintf("%s %.*s", clang ? "clang" : "gcc", (int)strcspn(number, "\n"), number);
	return 0;
}

bool toolchain_accepts(const struct toolchain *toolchain, const char *flag)
{
	auto_free char *output = NULL;

	return !tool_ask((const char *[]){ toolchain->cc, "-Werror", flag, "-fsyntax-only", "-x",
					   "c", "/dev/null", NULL },
			 &output);
}

bool toolchain_defines(const struct toolchain *toolchain, const char *flag, const char *macro)
{
	auto_free char *output = NULL, *line = xasprintf("#define %s ", macro);

	return !tool_ask((const char *[]){ toolchain->cc, flag, "-dM", "-E", "-x", "c", "/dev/null",
					   NULL },
			 &output) &&
	       strstr(output, line);
}

char *toolchain_native(const struct toolchain *toolchain)
{
	const char *sign = toolchain->clang ? "\"-target-cpu\" \"" : " \"-march=";
	auto_free char *output = NULL, *errors = NULL;
	const char *name;

	/* It prints the command that it would run, with the name filled in. */
	if (tool_ask_with_errors((const char *[]){ toolchain->cc, "-###", "-march=native", "-E",
						   "-x", "c", "/dev/null", NULL },
				 &output, &errors))
		return NULL;
	name = strstr(errors, sign);
	name = name ? name + strlen(sign) : NULL;
	return name ? xasprintf("%.*s", (int)strcspn(name, "\""), name) : NULL;
}

void toolchain_free(struct toolchain *toolchain)
{
	free(toolchain->cc);
	free(toolchain->ld);
	free(toolchain->version);
	free(toolchain->identity);
	free(toolchain->llvm);
}
