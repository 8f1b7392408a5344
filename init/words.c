/*
 * Words of the variant's command line that the kernel does not know. It hands those to the init, as
 * arguments or as variables (unknown_bootoption() in init/main.c).
 */
#include "init/private.h"
#include "lib/cmdline.h"

#include <ctype.h>

/*
 * Early code reads these with cmdline_find_option(), so some kernels obey them and still hand them
 * on. The last few are for the programs of an ordinary system.
 */
static const char not_registered[] =
	" acpi_rsdp clearcpuid dis_ucode_ldr edd forcepae fred mem_encrypt no387 no5lvl nofxsr"
	" nokaslr nopti nospec_store_bypass_disable nospectre_v2 nousershstk noxsave noxsaveopt"
	" noxsaves spec_store_bypass_disable spectre_v2 spectre_v2_user split_lock_detect tsx pti "
	"vga"
	" BOOT_IMAGE initrd rhgb splash ";

static bool was_handed_on(const struct boot *boot, const char *name)
{
	for (char **argument = boot->arguments; *argument; argument++)
		if (streq(*argument, name))
			return true;
	return getenv(name);
}

static bool has_word(const char *text, const char *name)
{
	for (const char *at = text; (at = strstr(at, name)); at++)
		if ((at == text || !isalnum((unsigned char)at[-1])) &&
		    !isalnum((unsigned char)at[strlen(name)]))
			return true;
	return false;
}

/* A load's own commands may look for it in /proc/cmdline. */
static bool is_for_a_load(const struct plan *plan, const char *name)
{
	for (size_t i = 0; i < plan->setting_count; i++)
		if (starts_with(plan->settings[i].key, "load.") &&
		    has_word(plan->settings[i].value, name))
			return true;
	return false;
}

void words_check(struct record_queue *queue)
{
	const struct boot *boot = queue->boot;
	auto_strlist struct strlist words = { 0 }, exempt = { 0 };

	cmdline_words(boot_setting(boot, "cmdline", ""), &words);
	strlist_split(&exempt, not_registered, " ");
	for (size_t i = 0; i < words.count && !streq(words.items[i], "--"); i++) {
		char *name = words.items[i];
		struct record record;

		name[strcspn(name, "=")] = '\0';
		if (!*name || !was_handed_on(boot, name) || strlist_has(&exempt, name) ||
		    is_for_a_load(&boot->plan, name))
			continue;
		record_start(&record, "finding id=unknown-word severity=fail");
		record_addf(&record, "message",
			    "the kernel does not know \"%s\" on its command line, so that had no "
			    "effect; check the spelling, and the kernel's version and config",
			    name);
		record_queue_add(queue, record.text);
	}
}
