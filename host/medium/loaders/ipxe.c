/*
 * iPXE keeps nothing across a reset, so the cursor is on the web server. The entry script asks the
 * CGI program there, which answers with the script of a variant, or with one that just ends.
 */
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/image.h"
#include "lib/netboot.h"
#include "lib/netconsole.h"

#include <sys/stat.h>

#define FETCH "imgfetch --timeout 30000 "
#define FETCH_TRIES 3
#define SECONDS_BETWEEN_TRIES 3

/* On BIOS, iPXE runs any unknown file up to this size as a boot program (pxe_probe()). */
#define LARGEST_PXE_IMAGE (0xa0000 - 0x7c00)

#define MACHINE "${" NETBOOT_MACHINE_SETTING "}"
#define SLOT "${" NETBOOT_SLOT_SETTING "}"
#define QUERY "?machine=${" NETBOOT_MACHINE_SETTING ":uristring}"
/* iPXE splits a line, and finds its operators and comments, before it expands settings. */
#define NOTHING "${bootvet-nothing}"

/* Goes on below with the image under that name, or else to the label "unfetched". */
static void put_fetch(FILE *out, const char *name, const char *url)
{
	for (int attempt = 1; attempt <= FETCH_TRIES; attempt++) {
		fprintf(out, FETCH "--name %s %s && goto got-%s || ", name, url, name);
		if (attempt < FETCH_TRIES)
			fprintf(out, "sleep %d ||\n", SECONDS_BETWEEN_TRIES);
	}
	fprintf(out, "goto unfetched\n:got-%s\n", name);
}

/* So that the kernel gets it as it stands, but for the settings that it names. */
static void put_cmdline(FILE *out, const char *cmdline)
{
	auto_free char *copy = xstrdup(cmdline + (*cmdline == ' '));
	bool quoted = false;

	for (char *rest = copy; rest;) {
		const char *word = strsep(&rest, " \t");
		bool special = *word == '#' || streq(word, "||") || streq(word, "&&") ||
			       streq(word, ";") || (!*word && quoted);

		if (special || *word)
			fprintf(out, " %s%s", special ? NOTHING : "", word);
		for (; *word; word++)
			quoted ^= *word == '"';
	}
}

static void put_failure(FILE *out, const char *what, const char *text)
{
	fprintf(out,
		"echo bootvet: " CONSOLE_FATAL "%s\n" FETCH NETBOOT_CGI_NAME QUERY "&slot=" SLOT
		"&failed=%s ||\nreboot\n",
		text, what);
}

/* Its URLs are from the CGI program's. */
static void put_variant(FILE *out, const struct loader_job *job, uint32_t variant)
{
	const struct boot_entry *entry = &job->bundle->entries[variant];
	auto_free char *kernel = xasprintf("..%s", entry->kernel);
	auto_free char *archive = xasprintf("..%s", entry->archive);

	fprintf(out, "echo bootvet: starting slot " SLOT " of %u\n", job->bundle->plan.slot_count);
	/* Every image that is left would go to the kernel as an archive. */
	fputs("imgfree\n", out);
	put_fetch(out, "kernel", kernel);
	put_fetch(out, "archive", archive);
	/* On UEFI the kernel's stub loads the archive, and from an older iPXE only by name. */
	fputs("imgexec kernel initrd=archive", out);
	put_cmdline(out, entry->cmdline);
	fputs(" bootvet.slot=" SLOT " " MACHINE_WORD "=" MACHINE, out);
	if (strstr(entry->cmdline, "netconsole="))
		fputs(" " NET_WORD "=${netX/mac},${netX/ip},${netX/netmask},${netX/gateway}", out);
	put_cmdline(out, entry->init_arguments);
	fputs(" ||\n", out);
	put_failure(out, NETBOOT_FAILED_START, NETBOOT_FAILED_START_TEXT);
	fputs(":unfetched\n", out);
	put_failure(out, NETBOOT_FAILED_FETCH, NETBOOT_FAILED_FETCH_TEXT);
}

static void put_entry(FILE *out, const struct loader_job *job)
{
	const char *home = plan_setting(&job->bundle->plan, PLAN_WHOLE_SWEEP, IPXE_HOME_KEY);

	fputs(IPXE_ENTRY_HEADING " Each boot starts this machine's next slot, or goes home.\n"
				 "isset " MACHINE " || set " NETBOOT_MACHINE_SETTING
				 " ${netX/mac:hexhyp}\n",
	      out);
	put_fetch(out, "next", NETBOOT_CGI QUERY);
	fputs("imgexec next && goto home ||\n"
	      ":unfetched\n"
	      "echo bootvet: " NETBOOT_CGI " gave no script; going home\n"
	      ":home\n"
	      "imgfree\n",
	      out);
	if (home)
		fprintf(out, "%s ||\n", home);
	/* UEFI 2.10, 3.1.1: after a success the firmware may show its menu, and wait there. */
	fputs("iseq ${platform} efi && exit 1 ||\nexit\n", out);
}

/* The entry script for PLAN_WHOLE_SWEEP. */
static int stage_script(const struct loader_job *job, uint32_t variant)
{
	auto_free char *path = NULL, *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);

	if (variant == PLAN_WHOLE_SWEEP) {
		path = xasprintf("%s/" NETBOOT_ENTRY, job->esp);
		put_entry(out, job);
	} else {
		path = xasprintf("%s/" NETBOOT_VARIANT_SCRIPT, job->esp, variant);
		put_variant(out, job, variant);
	}
	fclose(out);
	return put_file(path, text, size);
}

static int stage_cgi(const struct loader_job *job)
{
	auto_free char *part = find_part(NETBOOT_CGI_NAME);
	auto_free char *path = xasprintf("%s/" NETBOOT_CGI, job->esp);
	int err = part ? copy_file(part, path) : -ENOENT;
	struct stat status;

	if (err)
		return err;
	/*
	 * Whoever may read it may run it. The zeros at its end are for a server that sends it
	 * instead: the machine then goes home, where it would hang.
	 */
	if (stat(path, &status) || chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) ||
	    truncate(path, status.st_size + LARGEST_PXE_IMAGE))
		return fail("can't make %s a program: %s", path, strerror(errno));
	return 0;
}

static int ipxe_stage(const struct loader_job *job)
{
	int err = stage_script(job, PLAN_WHOLE_SWEEP);

	for (uint32_t i = 0; i < job->bundle->plan.variant_count && !err; i++)
		if (!job->bundle->plan.variants[i].rejected)
			err = stage_script(job, i);
	return err ? err : stage_cgi(job);
}

const struct loader ipxe_loader = {
	.traits = { "ipxe", .diskless = true },
	.stage = ipxe_stage,
};
