#include "init/private.h"
#include "lib/cmdline.h"
#include "lib/diskless.h"
#include "lib/io.h"
#include "lib/monitor.h"
#include "lib/number.h"
#include "lib/recovery.h"

const char *boot_read(struct boot *boot)
{
	auto_strlist struct strlist words = { 0 };
	const char *sweep, *slot, *store, *machine;

	if (read_file("/proc/cmdline", 64 * KIB, &boot->cmdline, NULL))
		return "can't read /proc/cmdline";
	boot->cmdline[strcspn(boot->cmdline, "\n")] = '\0';
	cmdline_words(boot->cmdline, &words);
	boot->clock = time(NULL);
	boot->armed = cmdline_value(&words, ARMED_WORD) != NULL;
	boot->kexec = cmdline_value(&words, KEXEC_WORD) != NULL;
	boot->shell = cmdline_value(&words, "bootvet.shell") != NULL;
	boot->smoke = cmdline_value(&words, "bootvet.smoke") != NULL;
	boot->power_off = cmdline_value(&words, POWER_OFF_WORD) != NULL;
	boot->monitor = cmdline_value(&words, MONITOR_WORD) != NULL;

	store = cmdline_value(&words, STORE_WORD);
	if (store && !streq(store, NO_STORE))
		return STORE_WORD " takes only the value \"" NO_STORE "\"";
	boot->diskless = store != NULL;
	machine = cmdline_value(&words, MACHINE_WORD);
	boot->machine = machine && *machine ? strndup(machine, MACHINE_NAME_MAX) : NULL;

	sweep = cmdline_value(&words, "bootvet.sweep");
	slot = cmdline_value(&words, "bootvet.slot");
	if (!sweep || !slot || parse_u64(sweep, &boot->sweep) || parse_u32(slot, &boot->slot))
		return "the command line names no slot; is CONFIG_CMDLINE_OVERRIDE set?";
	if (plan_read_records(PLAN_PATH, &boot->records) || plan_parse(&boot->records, &boot->plan))
		return "the archive holds no whole plan";
	if (boot->slot < 1 || boot->slot > boot->plan.slot_count)
		return "the plan has no such slot";
	boot->variant = boot->plan.order[boot->slot - 1];
	return NULL;
}

const char *boot_setting(const struct boot *boot, const char *key, const char *fallback)
{
	const char *value = plan_setting(&boot->plan, boot->variant, key);

	return value ? value : fallback;
}
