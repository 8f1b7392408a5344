#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/kernel/kernel.h"
#include "host/target/target.h"
#include "lib/cmdline.h"
#include "lib/recovery.h"

struct driver {
	const char *symbol, *module;
};

static const struct kind {
	const char *key, *name;
	struct driver drivers[2];
} kinds[CHIP_KINDS] = {
	[CHIP_NONE] = { .key = "none", .name = "none was found" },
	[CHIP_WDAT] = { "wdat", "ACPI WDAT", { { "CONFIG_WDAT_WDT", "wdat_wdt" } } },
	[CHIP_TCO_LPC] = { "tco-lpc",
			   "Intel TCO",
			   { { "CONFIG_ITCO_WDT", "iTCO_wdt" }, { "CONFIG_LPC_ICH", "lpc_ich" } } },
	[CHIP_TCO_SMBUS] = { "tco-smbus",
			     "Intel TCO",
			     { { "CONFIG_ITCO_WDT", "iTCO_wdt" },
			       { "CONFIG_I2C_I801", "i2c_i801" } } },
	[CHIP_I6300ESB] = { "i6300esb",
			    "Intel 6300ESB",
			    { { "CONFIG_I6300ESB_WDT", "i6300esb" } } },
	[CHIP_SP5100] = { "sp5100", "AMD TCO", { { "CONFIG_SP5100_TCO", "sp5100_tco" } } },
};

uint32_t watchdog_timeout(const struct sweep *sweep)
{
	return streq(sweep->keys.watchdog, "off") ? 0 : sweep->keys.watchdog_timeout;
}

void watchdog_choose(struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;
	const struct target *target = bundle->target;
	const char *choice = sweep->keys.watchdog;
	bool named = streq(choice, "host") || streq(choice, "q35");
	struct chip *chip = &bundle->watchdog;

	/* "bootvet run" ends a hang itself. */
	if (streq(choice, "off") || target->place == TARGET_QEMU ||
	    (!named && target->place != TARGET_THIS_MACHINE))
		return;
	if (target->place == TARGET_THIS_MACHINE)
		bundle->proof = watchdog_proof_saved(SAVED_RESULTS);
	if (bundle->proof == PROOF_NO_RESET)
		section_set(&bundle->settings, WATCHDOG_NO_RESET_KEY, "1");
	if (streq(choice, "q35"))
		chip_of_q35(watchdog_timeout(sweep), chip);
	else
		chip_identify("/sys", watchdog_timeout(sweep), chip);

	if (named && !(chip->arm && target->loader_arms)) {
		sweep_place(sweep, &sweep->section, WATCHDOG_KEY);
		warn("%s, so a hang before the init will need the power button%s",
		     chip->arm ? "this loader can't arm a watchdog"
			       : "this machine shows no watchdog that a loader can arm",
		     !chip->arm && geteuid() ? "; as root, more of it can be read" : "");
		message_place(NULL, 0);
	}
	if (chip->arm && target->loader_arms && !streq(choice, "init")) {
		section_set(&bundle->settings, WATCHDOG_ARM_KEY, chip->arm);
		section_set(&bundle->settings, WATCHDOG_DISARM_KEY, chip->disarm);
	} else {
		enum chip_kind kind = chip->kind;

		chip_free(chip);
		*chip = (struct chip){ .kind = kind };
	}
	section_set(&bundle->settings, WATCHDOG_CHIP_KEY, kinds[chip->kind].key);
}

static const struct kind *kind_of(const struct bundle *bundle)
{
	return &kinds[bundle->watchdog.kind];
}

static bool has(const struct candidate *candidate, const struct driver *driver)
{
	if (candidate->config ? config_is_built_in(candidate->config, driver->symbol)
			      : candidate_has_built_in(candidate, driver->module) > 0)
		return true;
	return candidate_module_file(candidate, driver->module);
}

static const struct driver *missing_driver(const struct kind *kind,
					   const struct candidate *candidate)
{
	for (size_t i = 0; i < ARRAY_SIZE(kind->drivers) && kind->drivers[i].symbol; i++)
		if (!has(candidate, &kind->drivers[i]))
			return &kind->drivers[i];
	return NULL;
}

bool watchdog_has_driver(const struct bundle *bundle, const struct candidate *candidate)
{
	return kind_of(bundle) != &kinds[CHIP_NONE] && !missing_driver(kind_of(bundle), candidate);
}

bool watchdog_waits_for_person(const struct variant *variant)
{
	auto_strlist struct strlist words = { 0 };

	cmdline_words(variant->keys.cmdline, &words);
	return cmdline_value(&words, "bootvet.shell");
}

bool watchdog_loader_arms(const struct bundle *bundle, const struct candidate *candidate)
{
	return bundle->watchdog.arm && !watchdog_waits_for_person(candidate->variant) &&
	       watchdog_has_driver(bundle, candidate);
}

static void explain_variant(const struct bundle *bundle, const struct candidate *candidate,
			    char **text)
{
	static const struct driver softdog = { "CONFIG_SOFT_WATCHDOG", SOFT_WATCHDOG_MODULE };
	const struct driver *missing = missing_driver(kind_of(bundle), candidate);
	static const struct driver spare = { "CONFIG_INTEL_OC_WATCHDOG", SPARE_WATCHDOG_MODULE };
	const bool hopeless =
		bundle->proof == PROOF_NO_RESET || bundle->proof == PROOF_STANDS_STILL;
	const char *doubt = bundle->proof == PROOF_RESETS ? "" : "if it works, ";

	xappend(text, "  %-16s ", candidate->variant->name);
	if (!hopeless && watchdog_loader_arms(bundle, candidate))
		xappend(text, "%severy hang ends in a reset", doubt);
	else if (!hopeless && watchdog_has_driver(bundle, candidate))
		xappend(text, "%sonly a hang before the init needs the power button", doubt);
	else if (watchdog_timeout(bundle->sweep) && bundle->proof != PROOF_NO_RESET &&
		 has(candidate, &spare))
		xappend(text,
			"a hang needs the power button, unless intel_oc_wdt finds its device");
	else if (watchdog_timeout(bundle->sweep) && has(candidate, &softdog))
		xappend(text,
			"only softdog: a hang before the init, or a hard one, needs the power "
			"button");
	else
		xappend(text, "a hang of the kernel needs the power button");
	if (missing)
		xappend(text, "\n  %-16s (no sign of %s)", "", missing->symbol);
	xappend(text, "\n");
}

char *watchdog_explain(const struct bundle *bundle)
{
	char *text =
		xasprintf("Hardware watchdog: %s",
			  watchdog_timeout(bundle->sweep) ? kind_of(bundle)->name : "turned off");

	if (kind_of(bundle) != &kinds[CHIP_NONE])
		xappend(&text, ", %u s.\n%s", watchdog_timeout(bundle->sweep),
			watchdog_proof_text(bundle->proof));
	if (kind_of(bundle) != &kinds[CHIP_NONE] && bundle->proof != PROOF_RESETS &&
	    !bundle->sweep->keys.rehearsal)
		xappend(&text, ";\n" REHEARSAL_ADVICE);
	xappend(&text, ".\n");
	for (uint32_t i = 0; i < bundle->sweep->variant_count; i++)
		if (!bundle->candidates[i].rejected)
			explain_variant(bundle, &bundle->candidates[i], &text);
	xappend(&text, "A panic, a triple fault or a load that never ends needs no watchdog.\n"
		       "After the power button, the sweep goes on with the next slot.\n");
	return text;
}
