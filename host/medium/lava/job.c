#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "lib/monitor.h"
#include "lib/number.h"

#include <ctype.h>
#include <inttypes.h>

#define DEPLOY_SECONDS 900
/* For power, the firmware, and typing at the two characters a second of LAVA's x86 template. */
#define LOADER_SECONDS 1200
/* Beyond the slot's own timeout, so that the init has its say first. */
#define GRACE_SECONDS 45

/*
 * If QEMU ends, LAVA calls that a failure of the lab and ends the job. So a reset only stops the
 * guest, and the trace says that it has.
 */
#define QEMU_OPTIONS "-no-reboot -no-shutdown -trace runstate_set"

/*
 * Signs that a boot has died, as regular expressions in three parts. The monitor's pattern takes
 * the first and makes a failed test case of the second. Its end then matches what is left.
 */
static const struct sign {
	const char *before, *name, *after;
	bool ends;
} deaths[] = {
	/* Not the first line of a panic: the call trace comes after that. */
	{ "---\\[ end Kernel ", "panic", " - not syncing[^\\n]*\\n", true },
	{ "PANIC: early ", "exception", " 0x[^\\n]*\\n", true },
	{ "new_state \\d+ \\(", "shutdown", "\\)", true },
	{ "Press Ctrl-B for the ", "iPXE", " command line", true },
	{ "GNU ", "GRUB", " +version", false },
};

static json_t *seconds(uint64_t count)
{
	return json_pack("{sI}", "seconds", (json_int_t)count);
}

static uint64_t test_seconds(const struct plan *plan)
{
	return (uint64_t)plan->timeout + GRACE_SECONDS;
}

/* LAVA also stops monitoring after a silence as long as the action that made the connection. */
static uint64_t boot_seconds(const struct plan *plan)
{
	return test_seconds(plan) + LOADER_SECONDS;
}

static json_t *monitor(const struct plan *plan, uint32_t slot, const struct method *method)
{
	auto_free char *name =
		xasprintf("slot-%u-%s", slot, plan->variants[plan->order[slot - 1]].name);
	auto_free char *pattern = xstrdup("(?:bootvet: " MONITOR_CASE "(?=[^;\\n]*;)");
	auto_free char *end = xstrdup("bootvet: " MONITOR_OVER);

	for (char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '-')
			*at = '_';
	for (size_t i = 0; i < ARRAY_SIZE(deaths); i++) {
		xappend(&pattern, "|%s(?=%s%s)", deaths[i].before, deaths[i].name, deaths[i].after);
		if (deaths[i].ends)
			xappend(&end, "|^%s%s", deaths[i].name, deaths[i].after);
	}
	/*
	 * After a reset the loader prompts again. Left unread, that would make LAVA type the next
	 * slot's commands too early. iPXE's usual prompt is among the signs.
	 */
	if (method->prompt && !streq(method->prompt, IPXE_PROMPT))
		xappend(&end, "|(?:%s)", method->prompt);
	/* The server drops a case whose units are null, or whose measurement is empty. */
	xappend(&pattern, ")(?=(?P<test_case_id>[^\\s;)]+) ?(?P<result>pass|fail|skip|)"
			  "(?: (?P<measurement>-?\\d[-+.e\\d]*) )?(?P<units>[^\\s;]*(?=;)|))");
	/* A start that never comes would end the job, so it is one that is always there. */
	return json_pack("{sssssssss{ss}}", "name", name, "start", "^", "end", end, "pattern",
			 pattern, "fixupdict", "", "fail");
}

static char *slot_cmdline(const struct job_settings *settings, const struct lab_device *device,
			  uint32_t slot, struct diskless_slot *files)
{
	const struct bundle *bundle = settings->bundle;
	const char *tail = bundle->entries[bundle->plan.order[slot - 1]].init_arguments;
	char *cmdline;

	diskless_slot(bundle,
		      &(struct diskless_boot){ .slot = slot,
					       .machine = device->picked ? NULL : device->name },
		      files);
	/* The lab resets the machine. Of two equal words the kernel takes the later. */
	cmdline = xasprintf("%.*s panic=0 " MONITOR_WORD,
			    (int)(strlen(files->cmdline) - strlen(tail)), files->cmdline);
	/* On a busy worker a guest only seems locked up, and its timer only seems dead. */
	if (method_is_qemu(&device->method))
		xappend(&cmdline, " no_timer_check nmi_watchdog=0 softlockup_panic=0");
	if (device->method.console && !section_has(&bundle->sweep->section, "console"))
		xappend(&cmdline, " console=%s", device->method.console);
	xappend(&cmdline, "%s", tail);
	return cmdline;
}

/* Below the sweep's id, so that no cache or old copy can give a worker another sweep's file. */
static json_t *file_url(const struct job_settings *settings, const char *path)
{
	const char *url = settings->url;
	auto_free char *text =
		xasprintf("%s%s%016" PRIx64 "/%s", url, url[strlen(url) - 1] == '/' ? "" : "/",
			  settings->bundle->id, path);

	return json_text(text);
}

static json_t *kernel_argument(const char *cmdline)
{
	auto_free char *text = xstrdup(QEMU_OPTIONS " -kernel {kernel} -append '");

	for (; *cmdline; cmdline++)
		if (*cmdline == '\'')
			xappend(&text, "'\\''");
		else
			xappend(&text, "%c", *cmdline);
	xappend(&text, "'");
	return json_text(text);
}

static void add_slot(const struct job_settings *settings, const struct lab_device *device,
		     uint32_t slot, json_t *actions)
{
	const struct plan *plan = &settings->bundle->plan;
	auto_diskless_slot struct diskless_slot files = { 0 };
	auto_free char *cmdline = slot_cmdline(settings, device, slot, &files);
	json_t *kernel = json_pack("{so}", "url", file_url(settings, files.kernel));
	json_t *archive = json_pack("{so}", "url", file_url(settings, files.archive));
	json_t *boot = json_pack("{ss}", "method", device->method.name), *deploy;
	json_t *patience = seconds(test_seconds(plan));

	if (method_is_qemu(&device->method)) {
		json_object_set_new(kernel, "image_arg", kernel_argument(cmdline));
		json_object_set_new(archive, "image_arg", json_string("-initrd {ramdisk}"));
		deploy = json_pack("{sss{soso}}", "to", "tmpfs", "images", "kernel", kernel,
				   "ramdisk", archive);
		json_object_set_new(boot, "media", json_string("tmpfs"));
	} else {
		auto_strlist struct strlist commands = { 0 };

		json_object_set_new(archive, "install_modules", json_false());
		json_object_set_new(archive, "install_overlay", json_false());
		deploy = json_pack("{sssoso}", "to", "tftp", "kernel", kernel, "ramdisk", archive);
		method_commands(&device->method, cmdline, strrchr(files.archive, '/') + 1,
				&commands);
		json_object_set_new(boot, "commands", json_texts(&commands));
		json_object_set_new(boot, "timeouts",
				    json_pack("{soso}", "bootloader-interrupt",
					      seconds(LOADER_SECONDS / 2), "bootloader-commands",
					      seconds(LOADER_SECONDS)));
	}
	json_object_set_new(deploy, "timeout", seconds(DEPLOY_SECONDS));
	json_object_set_new(boot, "timeout", seconds(boot_seconds(plan)));
	/* So the job goes on after a kernel that hangs. */
	json_object_set_new(patience, "skip", json_true());
	json_array_append_new(actions, json_pack("{so}", "deploy", deploy));
	json_array_append_new(actions, json_pack("{so}", "boot", boot));
	json_array_append_new(actions, json_pack("{s{sos[o]}}", "test", "timeout", patience,
						 "monitors", monitor(plan, slot, &device->method)));
}

static json_t *context(const struct job_settings *settings, const struct lab_device *device)
{
	json_t *all = method_is_qemu(&device->method) ? json_pack("{ss}", "arch", "amd64")
						      : json_object();

	for (size_t i = 0; i < settings->context.count; i++) {
		const char *pair = settings->context.items[i], *value = strchr(pair, '=') + 1;
		uint32_t number;

		json_object_setn_new(all, pair, (size_t)(value - 1 - pair),
				     parse_u32(value, &number) ? json_text(value)
							       : json_integer(number));
	}
	return all;
}

static json_t *timeouts(const struct job_settings *settings, uint32_t slots)
{
	const struct plan *plan = &settings->bundle->plan;
	uint64_t a_slot = DEPLOY_SECONDS + boot_seconds(plan) + test_seconds(plan);
	json_t *all = json_pack("{soso}", "job", seconds((slots + 1) * a_slot), "action",
				seconds(DEPLOY_SECONDS));

	if (settings->queue_minutes)
		json_object_set_new(all, "queue", seconds(60ULL * settings->queue_minutes));
	return all;
}

char *job_name(uint64_t sweep, const struct lab_device *device)
{
	return xasprintf("bootvet %016" PRIx64 " on %s, job %u: slots %u to %u", sweep,
			 device->name, device->jobs, device->next, device->last);
}

char *job_definition(const struct job_settings *settings, const struct lab_device *device)
{
	const struct bundle *bundle = settings->bundle;
	auto_free char *name = job_name(bundle->id, device);
	auto_free char *id = xasprintf("%016" PRIx64, bundle->id);
	json_t *actions = json_array();
	json_auto_t *job =
		json_pack("{sssssss{soss}soso}", "job_name", name, "device_type", device->type,
			  "visibility", settings->public ? "public" : "personal", "metadata",
			  "bootvet.sweep", json_text(bundle->plan.name), "bootvet.id", id,
			  "context", context(settings, device), "timeouts",
			  timeouts(settings, device->last - device->next + 1));
	uint32_t number;

	if (settings->priority)
		json_object_set_new(job, "priority",
				    parse_u32(settings->priority, &number)
					    ? json_string(settings->priority)
					    : json_integer(number));
	if (device->tags.count)
		json_object_set_new(job, "tags", json_texts(&device->tags));
	for (uint32_t slot = device->next; slot <= device->last; slot++)
		add_slot(settings, device, slot, actions);
	json_object_set_new(job, "actions", actions);
	return tree_to_yaml(job);
}

int job_check(const struct job_settings *settings, const struct lab_device *device)
{
	const struct sweep *sweep = settings->bundle->sweep;

	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		const struct variant *variant = &sweep->variants[i];
		const char *at = method_refuses(&device->method, variant->keys.cmdline);

		if (!at || settings->bundle->candidates[i].rejected)
			continue;
		sweep_place(sweep, &variant->section, "cmdline");
		fail("%s boots by %s, whose prompt gives %c a meaning of its own; take it out of "
		     "cmdline",
		     device->name, device->method.name, *at);
		message_place(NULL, 0);
		return -EINVAL;
	}
	return 0;
}
