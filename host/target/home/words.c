/* The words of home's command line that a slot keeps. */
#include "host/target/home/private.h"
#include "lib/cmdline.h"
#include "lib/io.h"

#include <fnmatch.h>

/* Patterns for the names of those that it does not. */
static const char dropped[] =
	/* They find, assemble or resume the user's disks, which a slot must leave alone. */
	"BOOT_IMAGE initrd noinitrd root root[fdw]* ro rw boot resume* md raid dm_mod.create "
	"dm_mod.waitfor cryptdevice cryptkey cryptopts crypto luks* zfs* ostree* subvol* fsck.* "
	"mount.* usrhash roothash "
	/* They are for the programs of an ordinary system. */
	"init rdinit rd.* systemd.* udev.* plymouth.* splash rhgb single emergency rescue [1-5sS] "
	"vt.handoff locale.* vconsole.* LANG ip BOOTIF nfsroot* crashkernel "
	/* A slot has its own consoles and its own ways home. */
	"quiet debug loglevel ignore_loglevel console earlycon earlyprintk netconsole* panic oops "
	"nowatchdog nosoftlockup nmi_watchdog softlockup_panic watchdog.* *wdt.nowayout "
	"softdog.* bootvet.*";

char *home_word_name(const char *word)
{
	char *name;

	word += *word == '"';
	name = xasprintf("%.*s", (int)strcspn(word, "=\""), word);
	text_replace(name, "-", "_");
	return name;
}

static bool is_kept(const char *word)
{
	auto_strlist struct strlist patterns = { 0 };
	auto_free char *name = home_word_name(word);

	xsplit(&patterns, dropped, " ");
	for (size_t i = 0; i < patterns.count; i++)
		if (!fnmatch(patterns.items[i], name, 0))
			return false;
	return true;
}

static void add_word(struct strlist *records, const char *word)
{
	const char *equals = strchr(word, '=');
	struct record record;

	record_start(&record, "word");
	if (equals && strpbrk(equals, " \t"))
		record_addf(&record, "text", "%.*s=\"%s\"", (int)(equals - word), word, equals + 1);
	else
		record_add(&record, "text", word);
	xadd(records, record.text);
}

/*
 * Each stays where and as often as it came: "hugepagesz=1G hugepages=2 hugepagesz=2M hugepages=2".
 */
void home_read_words(struct home *home, const char *root)
{
	auto_free char *path = xasprintf("%s/proc/cmdline", root), *cmdline = NULL;
	auto_strlist struct strlist words = { 0 }, own = { 0 }, earlier = home->records;
	char word[RECORD_MAX];

	if (!read_file(path, 64 * KIB, &cmdline, NULL))
		cmdline_words(cmdline, &words);
	for (size_t i = 0; i < words.count && !streq(words.items[i], "--"); i++)
		if (is_kept(words.items[i]))
			add_word(&own, words.items[i]);
	home->records = (struct strlist){ 0 };
	/* libkmod has given the command line's words for modules among their options. */
	for (size_t i = 0; i < earlier.count; i++)
		if (!record_is(earlier.items[i], "word") ||
		    (!strlist_has(&own, earlier.items[i]) &&
		     record_get(earlier.items[i], "text", word, sizeof(word)) && is_kept(word)))
			xadd(&home->records, earlier.items[i]);
	for (size_t i = 0; i < own.count; i++)
		xadd(&home->records, own.items[i]);
}
