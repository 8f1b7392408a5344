#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "lib/io.h"

static uint32_t chosen_jobs;

void make_set_jobs(uint32_t jobs)
{
	chosen_jobs = jobs;
}

static bool has_ccache(void)
{
	auto_free char *output = NULL;

	return !tool_ask((const char *[]){ "ccache", "--version", NULL }, &output);
}

static void add_arguments(const struct build *build, struct strlist *argv)
{
	auto_free char *cflags = xjoin(&build->cflags, " ");
	auto_free char *rustflags = xjoin(&build->rustflags, " ");

	xsplit(argv, "make --no-print-directory ARCH=x86_64 -C", " ");
	xadd(argv, build->tree);
	xaddf(argv, "O=%s", build->objects);
	xaddf(argv, "-j%u", (chosen_jobs ? chosen_jobs : usable_cpus()));
	/* Else the release would end in "+" in a git tree, and not in a copy of it. */
	xadd(argv, "LOCALVERSION=");
	if (build->toolchain.llvm)
		xaddf(argv, "LLVM=%s", build->toolchain.llvm);
	xaddf(argv, "CC=%s%s", has_ccache() ? "ccache " : "", build->toolchain.cc);
	if (*cflags)
		xaddf(argv, "KCFLAGS=%s", cflags);
	if (*rustflags)
		xaddf(argv, "KRUSTFLAGS=%s", rustflags);
	for (size_t i = 0; i < build->arguments.count; i++)
		xadd(argv, build->arguments.items[i]);
}

int make_run(struct build *build, const char *what, const char *const *words)
{
	auto_strlist struct strlist argv = { 0 }, environment = { 0 };
	auto_free char *files = xjoin(&build->files, ":"), *problem = NULL;
	int err;

	add_arguments(build, &argv);
	for (; *words; words++)
		xadd(&argv, *words);
	/*
	 * Each build has a folder of its own, and ccache doesn't know every flag that names a file.
	 */
	xadd(&environment, "CCACHE_NOHASHDIR=1");
	if (build->source->stepwise) {
		xadd(&environment, "KBUILD_BUILD_TIMESTAMP=1970-01-01 00:00:00 UTC");
		xadd(&environment, "KBUILD_BUILD_VERSION=1");
	}
	if (*files)
		xaddf(&environment, "CCACHE_EXTRAFILES=%s", files);
	err = job_run(&(struct job){ (const char *const *)argv.items, build->log,
				     .environment = &environment, .title = build->variant->name },
		      &problem);
	return problem ? build_fail(build, "%s failed: %s", what, problem) : err;
}

char *make_read(const struct build *build, const char *name)
{
	auto_free char *path = xasprintf("%s/%s", build->objects, name);
	char *text = NULL;

	return read_file(path, 64 * MIB, &text, NULL) ? NULL : text;
}

char *make_settle(struct build *build, const char *config)
{
	auto_free char *path = xasprintf("%s/.config", build->objects);

	if (put_text(path, config) ||
	    make_run(build, "the config step", (const char *[]){ "olddefconfig", NULL }))
		return NULL;
	return make_read(build, ".config");
}
