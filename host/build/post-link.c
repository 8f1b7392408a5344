#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"
#include "host/sweep/sweep.h"

#include <sys/stat.h>
#include <sys/time.h>

/* The table by which the kernel moves itself at boot: three lists that each end with a zero. */
#define RELOCATIONS "arch/x86/boot/compressed/vmlinux.relocs"
#define EMPTY_TABLE (3 * sizeof(uint32_t))

/* A script or a profile that the command names is an input too. What it writes to is not. */
static int choose(struct build *build, const char *command)
{
	auto_free char *folder = folder_of(build->sweep->path);
	auto_strlist struct strlist words = { 0 };
	const char *before = "";
	int err = 0;

	xsplit(&words, command, " \t=;&|<()\"'");
	for (size_t i = 0; i < words.count && !err; before = words.items[i++]) {
		auto_free char *path = resolve_path(words.items[i], folder);

		if (is_file(path) && !strchr(before, '>') && !streq(before, "-o"))
			err = fingerprint_add_file(&build->inputs, path);
	}
	return err;
}

static const struct ingredient post_link = { .key = "post_link", .choose = choose };
INGREDIENT_REGISTER(post_link);

static int run_command(struct build *build, const char *vmlinux)
{
	const char *const argv[] = { "sh", "-ec", build->variant->keys.post_link, NULL };
	auto_free char *folder = folder_of(build->sweep->path), *problem = NULL;
	auto_strlist struct strlist environment = { 0 };
	int err;

	xaddf(&environment, "VMLINUX=%s", vmlinux);
	xaddf(&environment, "OBJECTS=%s", build->objects);
	err = job_run(&(struct job){ argv, build->log, folder, .environment = &environment },
		      &problem);
	return problem ? build_fail(build, "post_link failed: %s", problem) : err;
}

static bool is_relocated(const struct build *build)
{
	return config_is_built_in(build->config, "CONFIG_X86_NEED_RELOCS");
}

/* Trees such as 6.12 make the table as they link, and strip what it was made from. */
static bool takes_relocations_early(const struct build *build)
{
	auto_free char *rules = build_read_source(build, "arch/x86/Makefile.postlink");

	return is_relocated(build) && rules && strstr(rules, "cmd_strip_relocs");
}

static int renew_relocations(struct build *build)
{
	const char *const argv[] = { "sh", "-ec", "arch/x86/tools/relocs vmlinux >" RELOCATIONS,
				     NULL };
	auto_free char *problem = NULL;
	int err = job_run(&(struct job){ argv, build->log, .folder = build->objects }, &problem);

	return problem ? build_fail(build, "reading the relocations after post_link failed: %s",
				    problem)
		       : err;
}

static int confirm_relocations(struct build *build)
{
	auto_free char *path = xasprintf("%s/" RELOCATIONS, build->objects);
	struct stat status;

	if (!is_relocated(build) || (!stat(path, &status) && (size_t)status.st_size > EMPTY_TABLE))
		return 0;
	return build_fail(build,
			  "post_link dropped the relocations of vmlinux, and the kernel would "
			  "not start; keep them, or write \"options = RANDOMIZE_BASE=n\"");
}

static int rewrite_and_pack(struct build *build, const char *vmlinux, bool early)
{
	struct fingerprint linked = { 0 }, rewritten = { 0 }, packed = { 0 };
	int err = fingerprint_add_file(&linked, vmlinux);

	if (!err)
		err = run_command(build, vmlinux);
	if (!err)
		err = fingerprint_add_file(&rewritten, vmlinux);
	if (!err && rewritten.hash == linked.hash)
		return build_fail(build,
				  "post_link left vmlinux as it was; have it replace the file "
				  "$VMLINUX");
	/* So that make takes it as new, whatever time the command gave it. */
	if (!err)
		utimes(vmlinux, NULL);
	if (!err && early)
		err = renew_relocations(build);
	if (!err)
		err = make_run(build, "packing the image", (const char *[]){ "bzImage", NULL });
	if (!err)
		err = fingerprint_add_file(&packed, vmlinux);
	if (!err && packed.hash != rewritten.hash)
		return build_fail(build,
				  "make linked vmlinux again, and so undid post_link; have it "
				  "change no other file among the objects");
	return err ? err : confirm_relocations(build);
}

int post_link_make_image(struct build *build, const char *also)
{
	auto_free char *vmlinux = xasprintf("%s/vmlinux", build->objects);
	auto_free char *unstripped = xasprintf("%s/" POST_LINK_UNSTRIPPED, build->objects);
	const char *const words[] = { "cmd_strip_relocs=true", "vmlinux", also, NULL };
	bool early = takes_relocations_early(build);
	int err = make_run(build, "the build", early ? words : words + 1);

	return err ? err
		   : rewrite_and_pack(build, is_file(unstripped) ? unstripped : vmlinux, early);
}
