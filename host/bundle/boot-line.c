#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/bundle/private.h"
#include "host/kernel/kernel.h"
#include "lib/cmdline.h"
#include "lib/diskless.h"
#include "lib/netconsole.h"
#include "lib/recovery.h"

#include <inttypes.h>

#define FIRST_SLOT_WORD "bootvet.sweep"
/* What may be added to a diskless slot's command line, beyond a loader's own words. */
#define DISKLESS_RESERVE (sizeof(" " MACHINE_WORD "= " POWER_OFF_WORD) + MACHINE_NAME_MAX)

/* docs/count.md has the reason for each. */
#define COUNTING_WORDS \
	"nokaslr norandmaps tsc_early_khz=1000000 nolapic_timer cryptomgr.notests " \
	"initcall_blacklist=ftrace_check_for_weak_functions"

static void add_watchdog_words(const struct bundle *bundle, const struct candidate *candidate,
			       struct boot_entry *entry)
{
	/* Without a limit, a built-in driver feeds the watchdog of a boot that never ends. */
	xappend(&entry->cmdline, "watchdog.open_timeout=%u ",
		watchdog_waits_for_person(candidate->variant) ? 0
							      : watchdog_timeout(bundle->sweep));
	/* A loader that arms also disarms, so the watchdog can cover the shutdown too. */
	entry->armed = watchdog_loader_arms(bundle, candidate);
	if (entry->armed)
		xappend(&entry->cmdline,
			"watchdog.handle_boot_enabled=1 watchdog.stop_on_reboot=0 " ARMED_WORD " ");
}

/* Of two equal parameters the later wins, so what gets the machine home stands after the user's. */
void boot_line_compose(const struct bundle *bundle, const struct candidate *candidate,
		       struct boot_entry *entry)
{
	const char *own = candidate->variant->keys.cmdline;
	const char *console = bundle_console(bundle);
	const char *receiver = netconsole_receiver(bundle);
	auto_free char *home = home_words_for(bundle, candidate->variant);
	size_t kernel_part = cmdline_kernel_part(own);

	entry->cmdline = xstrdup("quiet ");
	/* The kernel's early console knows these two ports by name. */
	if (starts_with(console, "ttyS0,") || starts_with(console, "ttyS1,"))
		xappend(&entry->cmdline, "earlyprintk=%s ", console);
	/*
	 * "bootvet run" ends a hang itself. On a busy host a guest only seems locked up, and its
	 * timer only seems dead.
	 */
	if (bundle->target->place == TARGET_QEMU)
		xappend(&entry->cmdline, "no_timer_check ");
	else
		xappend(&entry->cmdline, "nmi_watchdog=panic softlockup_panic=1 ");
	if (bundle->target->counts)
		xappend(&entry->cmdline, COUNTING_WORDS " ");
	if (bundle->target->loader.diskless && *receiver)
		xappend(&entry->cmdline, NETCONSOLE_WORD "=%s ", receiver);
	/* Without it a panic leaves no text. Home's or the variant's own word may turn it off. */
	if (candidate->config &&
	    config_is_built_in(candidate->config, "CONFIG_EFI_VARS_PSTORE_DEFAULT_DISABLE"))
		xappend(&entry->cmdline, PSTORE_MODULE ".pstore_disable=0 ");
	/* So that the slot can try its alarm before it relies on it. */
	if (bundle->sweep->keys.suspend)
		xappend(&entry->cmdline, "rtc_cmos.use_acpi_alarm=1 ");
	if (*home)
		xappend(&entry->cmdline, "%s ", home);
	if (kernel_part)
		xappend(&entry->cmdline, "%.*s%s", (int)kernel_part, own,
			own[kernel_part] ? "" : " ");
	add_watchdog_words(bundle, candidate, entry);
	if (bundle->target->loader.diskless)
		xappend(&entry->cmdline, STORE_WORD "=" NO_STORE " ");
	xappend(&entry->cmdline,
		"console=tty0 console=%s panic=-1 oops=panic " FIRST_SLOT_WORD "=0x%016" PRIx64,
		console, bundle->id);
	entry->init_arguments =
		own[kernel_part] ? xasprintf(" %s", own + kernel_part) : xstrdup("");
}

int boot_line_check(const struct bundle *bundle, const struct candidate *candidate)
{
	const struct loader_traits *loader = &bundle->target->loader;
	const struct variant *variant = candidate->variant;
	const uint32_t longest = candidate->cmdline_max;
	const char *own = candidate->variant->keys.cmdline;
	auto_free char *home = home_words_for(bundle, variant);
	auto_strlist struct strlist words = { 0 };
	struct boot_entry entry = { 0 };
	size_t length, altered = 0;

	boot_line_compose(bundle, candidate, &entry);
	for (const char *at = own; loader->alters && (at = strpbrk(at, loader->alters)); at++)
		altered++;
	for (const char *at = home; loader->alters && (at = strpbrk(at, loader->alters)); at++)
		altered++;
	length = strlen(entry.cmdline) + strlen(entry.init_arguments) + altered +
		 LOADER_CMDLINE_RESERVE + (bundle->target->loader.diskless ? DISKLESS_RESERVE : 0) +
		 (wants_netconsole(bundle, variant) ? NET_WORD_MAX : 0);
	free(entry.cmdline);
	free(entry.init_arguments);

	sweep_place(bundle->sweep, &variant->section, "cmdline");
	if (length > longest)
		return fail(
			"with bootvet's own words, the command line of [variant %s] is longer "
			"than the %u characters that its kernel takes; shorten cmdline by %zu%s",
			variant->name, longest, length - longest,
			*home ? ", or name words of home's in home.without" : "");
	if (altered)
		warn("%s puts a backslash before each of %s in cmdline, and the kernel will see it",
		     loader->name, loader->alters);
	cmdline_words(own, &words);
	if (cmdline_value(&words, "panic"))
		warn("panic= has no effect: a slot that panics must reboot, so bootvet sets "
		     "panic=-1");
	if (cmdline_value(&words, "bootvet.shell"))
		warn("with bootvet.shell, each slot of [variant %s] waits for a person at the "
		     "console",
		     variant->name);
	return netconsole_check(bundle, candidate);
}
