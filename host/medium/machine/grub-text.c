#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "host/medium/machine/private.h"
#include "lib/skip.h"

#include <inttypes.h>
#include <sys/param.h>

#define BEGIN "\n### BEGIN bootvet ###\n"
#define END "### END bootvet ###\n"
#define CURSOR "\"$bootvet_folder/" GRUB_HOOK_CURSOR "\""
#define IF_UNFINISHED \
	"if [ \"$" GRUB_HOOK_STOPPED "\" = 0 -a \"$" GRUB_HOOK_NEXT "\" != %u ]; then\n"
#define SECTOR 512

char *grub_hook_block(const struct volume *boot)
{
	const char *driver = streq(boot->type, "vfat") ? "fat" : boot->type;

	/* The hints keep GRUB to the disk that it came from, should a clone have the same UUID. */
	return xasprintf(BEGIN
			 "# \"bootvet uninstall\" takes this block out again.\n"
			 "insmod part_gpt\ninsmod part_msdos\ninsmod %s\n"
			 "regexp --set=1:bootvet_disk '^[(]([^,)]*)' \"$cmdpath\"\n"
			 "if search --no-floppy --fs-uuid --set=bootvet_volume --hint=\"$root\" "
			 "--hint=\"$bootvet_disk,\" %s; then\n"
			 "\tset bootvet_folder=\"($bootvet_volume)%s/bootvet\"\n"
			 "\tif [ -f \"$bootvet_folder/" GRUB_HOOK_SCRIPT "\" ]; then\n"
			 "\t\tsource \"$bootvet_folder/" GRUB_HOOK_SCRIPT "\"\n"
			 "\tfi\nfi\n" END,
			 starts_with(driver, "ext") ? "ext2" : driver, boot->uuid, boot->inside);
}

bool grub_hook_find_block(const char *text, size_t size, size_t *start, size_t *length)
{
	/* Without its first newline, which an editor may have taken from the top of the file. */
	const char *mark = &BEGIN[1], *begin = memmem(text, size, mark, strlen(mark)), *end, *after;

	if (!begin)
		return false;
	end = memmem(begin, size - (size_t)(begin - text), END, strlen(END) - 1);
	if (!end)
		return false;
	after = MIN(end + strlen(END), text + size);
	/* The newline stays where it has come to part the user's own lines. */
	if (begin > text && begin[-1] == '\n' &&
	    (after == text + size || begin - 1 == text || begin[-2] == '\n'))
		begin--;
	*start = (size_t)(begin - text);
	*length = (size_t)(after - begin);
	return true;
}

EMBED_TEXT(grub_menu_script, "walkers/grub/menu.cfg");

/* From its sectors, which GRUB can name only on the disk that it has found already. */
static void put_skip_table(FILE *out, const struct setup *setup)
{
	const struct store store = { .map = &setup->ledger.place.map };

	fputs("\tregexp --set=1:bootvet_disk '^([^,]*),' \"$bootvet_volume\"\n"
	      "\tload_env -f \"($bootvet_disk)",
	      out);
	for (uint64_t at = SKIP_TABLE_OFFSET, size; at < STORE_BLOCK; at += size) {
		uint64_t offset = 0;

		size = MIN(store_locate(&store, (uint64_t)STORE_SKIP_BLOCK * STORE_BLOCK + at,
					&offset),
			   STORE_BLOCK - at);
		fprintf(out, "%s%" PRIu64 "+%" PRIu64, at == SKIP_TABLE_OFFSET ? "" : ",",
			offset / SECTOR, size / SECTOR);
	}
	fputc('"', out);
}

char *grub_hook_script(const struct setup *setup, const struct loader_job *job)
{
	auto_free char *root = xasprintf("($bootvet_volume)%s", setup->boot.inside);
	uint32_t slots = setup->bundle->plan.slot_count;
	char *script = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&script, &size);

	fputs("# Written by bootvet. It starts the slot at the cursor; home is its return.\n\n",
	      out);
	grub_put_walk(out, &(struct grub_walk){ job, GRUB_HOOK_NEXT, root, .records = false });
	fputs(grub_menu_script, out);
	fputs("set bootvet_cursor=" CURSOR "\nexport bootvet_cursor\nload_env -f " CURSOR
	      " " GRUB_HOOK_NEXT " " GRUB_HOOK_STOPPED "\n",
	      out);
	if (setup->skips) {
		fprintf(out, IF_UNFINISHED, slots + 1);
		put_skip_table(out, setup);
		grub_put_skip_variables(out, job);
		fputs("fi\n", out);
	}
	fprintf(out,
		IF_UNFINISHED "\techo \"bootvet: slot $" GRUB_HOOK_NEXT
			      " of %u is next; press Esc for the menu\"\n"
			      "\tif sleep --interruptible %u; then\n"
			      "\t\tbootvet_walk\n\telse\n\t\tbootvet_menu\n\tfi\nfi\n",
		slots + 1, slots, setup->bundle->sweep->keys.menu_wait);
	fclose(out);
	return script;
}
