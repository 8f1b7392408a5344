#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/cmdline.h"
#include "lib/grubenv.h"
#include "lib/image.h"
#include "lib/skip.h"
#include "lib/slot-variables.h"

EMBED_TEXT(grub_walk_script, "walkers/grub/walk.cfg");

/* Inside single quotes, GRUB gives no character a meaning but the quote itself. */
static void put_quoted(FILE *out, const char *text)
{
	fputs(" '", out);
	for (; *text; text++) {
		if (*text == '\'')
			fputs("'\\''", out);
		else
			fputc(*text, out);
	}
	fputc('\'', out);
}

/* Word by word: GRUB itself puts double quotes around one that holds a space. */
static void put_cmdline(FILE *out, const char *cmdline)
{
	auto_strlist struct strlist words = { 0 };

	cmdline_words(cmdline, &words);
	for (size_t i = 0; i < words.count; i++)
		put_quoted(out, words.items[i]);
}

static void put_record(FILE *out, const struct loader_job *job, uint32_t slot, const char *type)
{
	auto_free char *tail = loader_frame_tail(job->bundle->id, slot, type);

	put_quoted(out, tail);
}

/* UEFI firmware mirrors its console to the serial port by itself, where it has been told to. */
static void put_serial(FILE *out, const char *console)
{
	unsigned long unit, speed;
	char *rest;

	if (!starts_with(console, "ttyS"))
		return;
	unit = strtoul(console + strlen("ttyS"), &rest, 10);
	speed = *rest == ',' ? strtoul(rest + 1, NULL, 10) : 9600;
	fprintf(out,
		"if [ \"$grub_platform\" = pc ]; then\n"
		"	if serial --unit=%lu --speed=%lu; then\n"
		"		terminfo serial dumb\n"
		"		terminal_output --append serial\n"
		"	fi\n"
		"fi\n\n",
		unit, speed);
}

static void put_variant(FILE *out, const struct loader_job *job, uint32_t variant, const char *root)
{
	const struct boot_entry *entry = &job->bundle->entries[variant];

	fprintf(out, "\techo \"bootvet: starting slot $1 of %u:\"", job->bundle->plan.slot_count);
	put_quoted(out, job->bundle->plan.variants[variant].name);
	fprintf(out, "\n\tif linux %s%s", root, entry->kernel);
	put_cmdline(out, entry->cmdline);
	fputs(" \"bootvet.slot=$1\"", out);
	put_cmdline(out, entry->init_arguments);
	fputs("; then\n\t\tif initrd", out);
	if (job->shared)
		fprintf(out, " %s%s", root, job->shared);
	fprintf(out, " %s%s", root, entry->archive);
	if (job->kexecs)
		fprintf(out, " %s" KEXEC_ARCHIVE, root);
	fprintf(out, "; then\n\t\t\t%s\n\t\tfi\n\tfi\n",
		entry->armed ? GRUB_ARM_WATCHDOG "\n\t\t\tboot\n\t\t\t" GRUB_DISARM_WATCHDOG
			     : "boot");
}

/* Fills in the names that stand between two "@". */
static void put_functions(FILE *out, const char *next)
{
	const char *const names[][2] = { { "@NEXT@", next },
					 { "@FATAL@", CONSOLE_FATAL },
					 { "@REFUSAL@", REFUSAL_WORDS },
					 { "@REFUSED@", GRUB_REFUSED_VARIABLE },
					 { "@RESUME@", RESUME_VARIABLE } };

	for (const char *at = grub_walk_script; *at;) {
		size_t i = 0;

		while (i < ARRAY_SIZE(names) && !starts_with(at, names[i][0]))
			i++;
		if (i < ARRAY_SIZE(names)) {
			fputs(names[i][1], out);
			at += strlen(names[i][0]);
		} else {
			fputc(*at++, out);
		}
	}
}

void grub_put_walk(FILE *out, const struct grub_walk *walk)
{
	const struct loader_job *job = walk->job;
	const struct plan *plan = &job->bundle->plan;

	put_functions(out, walk->next);
	grub_put_watchdog(out, &job->bundle->watchdog);
	for (uint32_t i = 0; i < plan->variant_count; i++) {
		if (plan->variants[i].rejected)
			continue;
		fprintf(out, "function bootvet_variant_%u {\n", i);
		put_variant(out, job, i, walk->root);
		fputs("}\n\n", out);
	}
	/* GRUB takes no empty function, and a plan may have no slot. */
	fputs("function bootvet_walk {\n\tunset bootvet_register\n", out);
	for (uint32_t slot = 1; slot <= plan->slot_count; slot++) {
		fprintf(out, "\tbootvet_slot %u %u %u \"$" SKIP_VARIABLE "%u\" %04u", slot,
			slot + 1, plan->order[slot - 1], plan->order[slot - 1], slot);
		if (walk->records) {
			put_record(out, job, slot, "try");
			put_record(out, job, slot, "pass");
		}
		fputc('\n', out);
	}
	fputs("}\n\n", out);
}

void grub_put_skip_variables(FILE *out, const struct loader_job *job)
{
	for (uint32_t i = 0; i < job->bundle->plan.variant_count; i++)
		fprintf(out, " " SKIP_VARIABLE "%u", i);
	fputs(job->kexecs ? " " RESUME_VARIABLE "\nbootvet_catch_up\n" : "\n", out);
}

char *grub_script(const struct loader_job *job)
{
	uint32_t home = job->bundle->plan.slot_count + 2;
	char *script = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&script, &size);

	fputs("# Written by bootvet. Each boot starts the slot at the cursor; home is "
	      "power-off.\n\n",
	      out);
	put_serial(out, bundle_console(job->bundle));
	grub_put_walk(out, &(struct grub_walk){ job, GRUB_CURSOR_VARIABLE, "", .records = true });
	fprintf(out,
		"set bootvet_cursor=\"$prefix/" GRUB_CURSOR_FILE "\"\n"
		"load_env -f \"$bootvet_cursor\" " GRUB_CURSOR_VARIABLE "\n\n"
		"# The skip table, from the store on this same disk\n"
		"regexp --set=1:disk '^([^,]*),' \"$root\"\n"
		"load_env -f \"($disk,gpt%d)%d+%d\"",
		PARTITION_STORE, (STORE_SKIP_BLOCK * STORE_BLOCK + SKIP_TABLE_OFFSET) / 512,
		(STORE_BLOCK - SKIP_TABLE_OFFSET) / 512);
	grub_put_skip_variables(out, job);
	fprintf(out,
		"bootvet_walk\n\n"
		"if [ \"$" GRUB_CURSOR_VARIABLE "\" = %u ]; then\n"
		"\tbootvet_save " GRUB_CURSOR_VARIABLE " %u\nfi\n"
		"if [ \"$" GRUB_CURSOR_VARIABLE "\" = %u ]; then\n"
		"\techo 'bootvet: the sweep is over; powering off'\n\tbootvet_record",
		home - 1, home, home);
	put_record(out, job, 0, "home");
	fputs("\nelse\n\tbootvet_record", out);
	put_record(out, job, 0, "stuck");
	fputs("\nfi\nhalt\n", out);
	fclose(out);
	return script;
}
