/*
 * GRUB. Every grub.cfg that grub-mkconfig writes ends by sourcing custom.cfg, before the menu
 * shows. So the saved default, next_entry and recordfail play no part, and update-grub may run.
 */
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"
#include "lib/grubenv.h"
#include "lib/io.h"
#include "lib/number.h"

#include <glob.h>
#include <regex.h>
#include <sys/stat.h>

#define CURSOR_SIZE 1024
#define LARGEST_CONFIG (16 * MIB)
#define STALL \
	"the loader can't write the cursor (is the disk read-only?), or another loader boots " \
	"this machine"
#define CONFIG_PATTERNS "{/boot,/efi,/boot/efi}/{grub,grub2,EFI/*}/grub.cfg"

static bool sources_custom(const char *config)
{
	auto_free char *text = NULL;
	regex_t pattern;
	bool found;

	if (read_file(config, LARGEST_CONFIG, &text, NULL) ||
	    regcomp(&pattern,
		    "^[ \t]*source[ \t]+\"?[$][{]?(config_directory|prefix)[}]?\"?/custom[.]cfg",
		    REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
		return false;
	found = regexec(&pattern, text, 0, NULL, 0) == 0;
	regfree(&pattern);
	return found;
}

/* The folder of the one grub.cfg that will do. Those on an ESP are mostly stubs that lead to it. */
static char *find_folder(const char *named)
{
	auto_strlist struct strlist folders = { 0 };
	auto_free char *list = NULL;
	glob_t found = { 0 };

	glob(named ? named : CONFIG_PATTERNS, named ? GLOB_NOCHECK : GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		auto_free char *real = realpath(found.gl_pathv[i], NULL);
		auto_free char *folder = real ? folder_of(real) : NULL;

		if (real && sources_custom(real) && !strlist_has(&folders, folder))
			xadd(&folders, folder);
	}
	globfree(&found);
	list = xjoin(&folders, " and ");
	if (folders.count == 1)
		return xstrdup(list);
	if (folders.count)
		fail("%s each hold a grub.cfg; name the one in use with --grub-config", list);
	else if (named)
		fail("%s can't be read, or does not source custom.cfg; enable "
		     "/etc/grub.d/41_custom and run grub-mkconfig",
		     named);
	else
		fail("found no grub.cfg that sources custom.cfg; mount /boot, enable "
		     "/etc/grub.d/41_custom and run grub-mkconfig, or name it with --grub-config");
	return NULL;
}

/* grub.cfg uses these up at each boot, before it comes to us. */
static int check_environment(const char *folder)
{
	auto_free char *path = xasprintf("%s/grubenv", folder), *block = NULL;
	char value[1024];
	size_t size = 0;

	if (read_file(path, MIB, &block, &size))
		return 0;
	if (grubenv_get(block, size, "next_entry", value, sizeof(value)) && *value)
		return fail("GRUB is set to boot \"%s\" once; reboot first, or run \"grub-editenv "
			    "%s unset next_entry\"",
			    value, path);
	if (grubenv_get(block, size, "boot_counter", value, sizeof(value)) && *value)
		return fail("GRUB is counting boots (boot_counter in %s), and would take the slots "
			    "for failures and roll back; finish that update first",
			    path);
	return 0;
}

/* Reads custom.cfg. One that isn't there is empty. */
static int read_custom(const char *path, char **text, size_t *size)
{
	int err = read_file(path, LARGEST_CONFIG, text, size);

	if (err != -ENOENT)
		return err;
	*text = xstrdup("");
	*size = 0;
	return 0;
}

static int choose_custom(const char *folder, struct ledger *ledger)
{
	auto_free char *path = xasprintf("%s/custom.cfg", folder), *text = NULL;
	size_t size = 0, start = 0, length = 0;
	struct stat status;

	ledger->made_hook = lstat(path, &status) != 0;
	ledger->hook = ledger->made_hook ? xstrdup(path) : realpath(path, NULL);
	if (!ledger->hook || read_custom(ledger->hook, &text, &size))
		return fail("can't read %s; repair or remove it", path);
	if (grub_hook_find_block(text, size, &start, &length))
		return fail("%s has a bootvet block that this system did not install; run "
			    "\"bootvet uninstall\" on the system that did, or delete the block",
			    path);
	if (access(folder, W_OK))
		return fail("can't write to %s: %s; mount it for writing", folder, strerror(errno));
	return 0;
}

/* Secure Boot locks GRUB out of registers, and Fedora's for UEFI comes with no modules to load. */
static bool can_arm_watchdog(const char *folder)
{
	auto_strlist struct strlist modules = { 0 };

	xsplit(&modules, WATCHDOG_GRUB_MODULES, " ");
	for (size_t i = 0; i < modules.count; i++)
		if (!grub_can_load(folder, modules.items[i]))
			return false;
	return true;
}

/* Of the file system that GRUB lives on, where custom.cfg is written. */
static int check_volume(const struct setup *setup, const char *folder)
{
	auto_volume struct volume own = { 0 };
	auto_free char *objection = NULL;

	if (volume_open(folder, &own))
		return 0;
	if (own.encrypted)
		return fail("%s is encrypted, so GRUB would wait for its passphrase before every "
			    "slot; %s",
			    folder,
			    firmware_is_uefi() ? "use --loader uefi"
					       : "boot a USB stick from \"bootvet pack\"");
	objection = hibernation_objection(&own, setup->options.windows_is_off);
	return objection ? fail("%s", objection) : 0;
}

static int grub_survey(struct setup *setup)
{
	auto_free char *folder = find_folder(setup->options.grub_config), *above = NULL;
	auto_volume struct volume own = { 0 };
	int err = folder ? check_environment(folder) : -ENOENT;

	if (!err)
		err = choose_custom(folder, &setup->ledger);
	if (!err)
		err = check_volume(setup, folder);
	if (!err)
		err = install_check_boot_order();
	/* Whoever names a grub.cfg may know better, as for another disk. */
	if (!err && !setup->options.grub_config)
		err = grub_check_in_use(folder);
	if (!err)
		err = grub_check_commands(folder);
	if (err)
		return err;
	setup->medium.target.loader_arms = can_arm_watchdog(folder);
	if (setup->options.boot_folder) {
		xadd(&setup->boot_folders, setup->options.boot_folder);
		return 0;
	}
	/* GRUB can surely read the file system that it lives on. */
	above = folder_of(folder);
	xadd(&setup->boot_folders, !volume_open(folder, &own) && !*own.inside ? folder : above);
	volumes_list_esps(NULL, &setup->boot_folders);
	return 0;
}

static char *grub_describe(const struct ledger *ledger)
{
	return xasprintf("%s: %s", ledger->hook,
			 ledger->made_hook ? "a new file" : "a marked block at its end");
}

static int grub_stage(const struct setup *setup)
{
	auto_free char *script_path = xasprintf("%s/" GRUB_HOOK_SCRIPT, setup->staged);
	auto_free char *cursor_path = xasprintf("%s/" GRUB_HOOK_CURSOR, setup->staged);
	const struct loader_job job = setup_job(setup);
	auto_free char *script = grub_hook_script(setup, &job);
	char cursor[CURSOR_SIZE];
	int err = put_text(script_path, script);

	if (!err && job.kexecs)
		err = kexec_archive_stage(&job);
	/* Both lie in the first sector, so a write that is cut short changes all or nothing. */
	grubenv_init(cursor, sizeof(cursor));
	grubenv_set(cursor, sizeof(cursor), GRUB_HOOK_STOPPED, "0");
	grubenv_set(cursor, sizeof(cursor), GRUB_HOOK_NEXT, "1");
	return err ? err : put_file(cursor_path, cursor, sizeof(cursor));
}

static int grub_arm(const struct setup *setup)
{
	auto_free char *block = grub_hook_block(&setup->boot), *text = NULL;
	size_t size = 0;
	int err = read_custom(setup->ledger.hook, &text, &size);

	if (err)
		return fail("can't read %s: %s", setup->ledger.hook, strerror(-err));
	text = xappend_bytes(text, &size, block, strlen(block));
	return durable_put(setup->ledger.hook, text, size);
}

static void grub_read_state(const struct ledger *ledger, struct hook_state *state)
{
	auto_free char *path = xasprintf("%s/" GRUB_HOOK_CURSOR, ledger->folder);
	auto_free char *text = NULL, *cursor = NULL;
	size_t size = 0, start = 0, length = 0;
	char value[16];

	state->present = !read_custom(ledger->hook, &text, &size) &&
			 grub_hook_find_block(text, size, &start, &length);
	if (read_file(path, CURSOR_SIZE, &cursor, &size))
		return;
	if (grubenv_get(cursor, size, GRUB_HOOK_NEXT, value, sizeof(value)))
		parse_u32(value, &state->cursor);
	if (grubenv_get(cursor, size, GRUB_HOOK_STOPPED, value, sizeof(value)) && streq(value, "1"))
		state->stopped = STOP_PERSON;
	refusals_from_grub(cursor, size, &state->refusals);
	state->armed = state->present && !state->stopped;
}

/* What the user has added to the file since then stays. */
static int grub_disarm(const struct ledger *ledger)
{
	auto_free char *folder = folder_of(ledger->hook), *text = NULL;
	size_t size = 0, start = 0, length = 0;
	int err;

	if (!is_folder(folder))
		return fail("%s is missing; mount its file system, and try again", folder);
	if (hibernation_check_file(ledger->hook))
		return failure();
	err = read_custom(ledger->hook, &text, &size);
	if (err)
		return fail("can't read %s: %s", ledger->hook, strerror(-err));
	if (!grub_hook_find_block(text, size, &start, &length))
		return durable_remove_partial(ledger->hook);
	if (length == size && ledger->made_hook)
		return durable_remove(ledger->hook);
	memmove(text + start, text + start + length, size - start - length);
	return durable_put(ledger->hook, text, size - length);
}

const struct hook grub_hook = {
	.loader = &grub_loader,
	.stays_armed = true,
	.stall = STALL,
	.survey = grub_survey,
	.describe = grub_describe,
	.stage = grub_stage,
	.arm = grub_arm,
	.read_state = grub_read_state,
	.disarm = grub_disarm,
};

/* GRUB starts the first slot, the slot after a death, and home. */
const struct hook kexec_hook = {
	.loader = &kexec_loader,
	.stays_armed = true,
	.stall = STALL,
	.survey = grub_survey,
	.describe = grub_describe,
	.stage = grub_stage,
	.arm = grub_arm,
	.read_state = grub_read_state,
	.disarm = grub_disarm,
};
