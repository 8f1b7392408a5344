#include "host/bundle/bundle.h"
#include "host/base/base.h"
#include "host/bundle/payload/private.h"
#include "host/bundle/preflight/private.h"
#include "host/bundle/private.h"
#include "lib/count.h"
#include "lib/diskless.h"
#include "lib/home.h"
#include "lib/netboot.h"
#include "lib/recovery.h"
#include "lib/store.h"
#include "probes/profile/profile.h"

#include <inttypes.h>
#include <sys/random.h>

#define BLOCKS_A_MIB (MIB / STORE_BLOCK)
/* For a slot's probes, the kernel's warnings, and what "bootvet run" adds. */
#define SPARE_BLOCKS_A_SLOT 32
#define SAMPLE_BLOCKS_A_LOAD 2
/* A load's run may emit this much, with its counters. */
#define BYTES_A_RUN 2048

/* Kernel work takes 20 times as long or more under software emulation. */
#define EMULATED_WORK "0.05"
/* It is the only console that the virtual machine has. */
#define QEMU_CONSOLE "ttyS0,115200"

const char *bundle_console(const struct bundle *bundle)
{
	return bundle->target->place == TARGET_QEMU ? QEMU_CONSOLE : bundle->sweep->keys.console;
}

const char *bundle_microcode(const struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;

	if (!section_has(&sweep->section, "microcode"))
		return bundle->target->microcode;
	return *sweep->keys.microcode ? sweep->keys.microcode : NULL;
}

bool bundle_has_rejected(const struct bundle *bundle)
{
	for (uint32_t i = 0; i < bundle->sweep->variant_count; i++)
		if (bundle->candidates[i].rejected)
			return true;
	return false;
}

static bool same_kernel(const struct candidate *a, const struct candidate *b)
{
	return streq(a->kernel_id, b->kernel_id);
}

/* The first candidate that boots and is like that one: the owner of the file that they share. */
static uint32_t first_like(const struct bundle *bundle, uint32_t index,
			   bool (*alike)(const struct candidate *a, const struct candidate *b))
{
	const struct candidate *all = bundle->candidates;
	uint32_t first = 0;

	while (first < index && (all[first].rejected || !alike(&all[first], &all[index])))
		first++;
	return first;
}

static bool owns_archive(const struct bundle *bundle, uint32_t index)
{
	return !bundle->candidates[index].rejected &&
	       first_like(bundle, index, archive_same_for) == index;
}

static char *archive_root(const struct bundle *bundle, uint32_t owner)
{
	return xasprintf("%s/root%u", bundle->scratch, owner);
}

/* The plan names what each archive adds, so that a changed module makes it another plan. */
static int stage_archive(struct bundle *bundle, uint32_t owner)
{
	auto_free char *root = archive_root(bundle, owner), *id = NULL;
	struct fingerprint fingerprint = { 0 };
	int err = archive_stage(bundle, &bundle->candidates[owner], root);

	if (!err)
		err = fingerprint_add_tree(&fingerprint, root);
	id = fingerprint_text(&fingerprint);
	xaddf(&bundle->records, "archive variant=%u id=%s", owner, id);
	return err;
}

/* After the archive's id is taken: the plan names the payloads' contents by itself. */
static int add_payloads(const struct bundle *bundle, uint32_t owner)
{
	auto_free char *root = archive_root(bundle, owner);
	auto_free char *path = xasprintf("%s" PAYLOAD_IMAGES_PATH, root), *folder = folder_of(path);
	int err;

	if (!bundle->payloads.in_archives || !bundle->payloads.bytes)
		return 0;
	err = make_folders(folder);
	return err || !link(bundle->payloads.path, path) ? err
							 : copy_file(bundle->payloads.path, path);
}

static int plan_payloads(struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;
	int err = payloads_gather(&bundle->payloads, sweep, bundle->scratch);

	if (!err)
		err = payloads_choose_home(&bundle->payloads, sweep, bundle->target);
	if (!err)
		err = payloads_check_memory(&bundle->payloads, sweep, bundle->target);
	for (uint32_t i = 0; i < sweep->variant_count && !err; i++)
		if (owns_archive(bundle, i))
			err = add_payloads(bundle, i);
	if (!err)
		payloads_check_kernels(sweep, bundle->candidates);
	return err;
}

/* A payload may have more runs than the sweep. */
static uint64_t blocks_for_own_runs(const struct sweep *sweep)
{
	uint64_t runs = 0;

	for (size_t i = 0; i < sweep->payload_count; i++)
		runs += sweep->payloads[i].keys.runs;
	return runs * BYTES_A_RUN / STORE_BLOCK;
}

static int size_store(struct bundle *bundle)
{
	const struct plan *plan = &bundle->plan;
	const struct sweep *sweep = bundle->sweep;
	uint64_t blocks_a_step = 1 + (uint64_t)plan->runs * BYTES_A_RUN / STORE_BLOCK;
	uint64_t before_log = store_blocks_before_log(&bundle->records);
	uint64_t least = before_log + (uint64_t)plan->slot_count * (plan->step_count + 2);
	uint64_t ample = before_log + profile_store_blocks(plan, sweep->loads.count) +
			 plan->slot_count *
				 (plan->step_count * blocks_a_step + blocks_for_own_runs(sweep) +
				  sweep->loads.count * SAMPLE_BLOCKS_A_LOAD + SPARE_BLOCKS_A_SLOT);
	uint64_t mib = sweep->keys.store_size;

	if (mib && mib * BLOCKS_A_MIB < least) {
		sweep_place(sweep, &sweep->section, "store_size");
		return fail("this sweep needs a store of at least %llu MiB; raise store_size, or "
			    "remove it",
			    least / BLOCKS_A_MIB + 1);
	}
	if (!mib)
		mib = ample / BLOCKS_A_MIB + 1;
	if (mib * MIB > STORE_MAX_BYTES) {
		sweep_place(sweep, &sweep->section, "boots");
		return fail(
			"this sweep may need a store of %" PRIu64
			" MiB, and a store may have %llu; lower boots or runs, or name fewer loads",
			mib, STORE_MAX_BYTES / MIB);
	}
	bundle->store_blocks = (uint32_t)(mib * BLOCKS_A_MIB);
	return 0;
}

static int make_plan(struct bundle *bundle)
{
	size_t bytes = 0;
	int err = planner_write(bundle, &bundle->records);

	if (err)
		return err;
	bundle->archived = bundle->records.count;
	for (size_t i = 0; i < bundle->archived; i++)
		bytes += strlen(bundle->records.items[i]) + 1;
	configs_write_differences(bundle, &bundle->records);
	if (bytes > PLAN_MAX_BYTES || plan_parse(&bundle->records, &bundle->plan))
		return fail("%s has more loads or settings than a plan can hold; split it",
			    bundle->sweep->path);
	err = bundle->target->loader.diskless && !bundle->target->counts ? 0 : size_store(bundle);
	message_place(NULL, 0);
	return err;
}

/* What the init and the report must know of the target. */
static void prepare_counting(struct bundle *bundle)
{
	/* These tell nothing where the clock is made up, so they run only on request. */
	static const char *const presets[][2] = { { "counters", "off" },
						  { "idle.window", "0" },
						  { "idle.timers", "off" },
						  { WATCHDOG_KEY, "off" } };

	section_set(&bundle->settings, MEASURE_KEY, MEASURE_COUNT);
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++)
		if (!section_has(&bundle->sweep->section, presets[i][0]))
			section_set(&bundle->settings, presets[i][0], presets[i][1]);
}

static void describe_target(struct bundle *bundle)
{
	const struct target *target = bundle->target;
	struct sweep_section *settings = &bundle->settings;

	if (target->loader.diskless)
		section_set(settings, STORE_KEY, NO_STORE);
	if (target->microcode_revision)
		section_set(settings, HOME_MICROCODE_KEY, target->microcode_revision);
	if (target->home.firmware)
		section_set(settings, HOME_KNOWN_KEY, "1");
	if (target->place != TARGET_QEMU)
		return;
	section_set(settings, "qemu", target->qemu);
	section_set(settings, "console", QEMU_CONSOLE);
	/* The host ends every hang there, and would take the reset for a crash. */
	if (bundle->sweep->keys.rehearsal)
		section_set(settings, REHEARSAL_KEY, "off");
	/* The lab's home is out of the guest's reach, and a reset ends QEMU. */
	if (target->loader.diskless && !target->counts)
		section_set(settings, IPXE_HOME_KEY, "reboot");
	if (target->counts)
		prepare_counting(bundle);
	if (target->counts || (!target->kvm && !section_has(&bundle->sweep->section, SAMPLES_KEY)))
		section_set(settings, SAMPLES_KEY, "off");
	if (!target->kvm && !section_has(&bundle->sweep->section, "work"))
		section_set(settings, "work", EMULATED_WORK);
}

static int check_boot_lines(const struct bundle *bundle, bool built)
{
	int err = 0;

	for (uint32_t i = 0; i < bundle->sweep->variant_count && !err; i++) {
		const struct candidate *candidate = &bundle->candidates[i];

		if (candidate->kernel && built == !*candidate->variant->keys.kernel)
			err = boot_line_check(bundle, candidate);
	}
	message_place(NULL, 0);
	return err;
}

/* The named kernels first: a wrong path should not show only after an hour's build. */
static int make_candidates(struct bundle *bundle)
{
	int err = candidates_open(bundle->sweep, &bundle->candidates);

	if (!err)
		err = check_boot_lines(bundle, false);
	if (!err)
		err = candidates_build(bundle->sweep, bundle->target, bundle->candidates,
				       &bundle->builds);
	if (!err)
		err = check_boot_lines(bundle, true);
	return err ? err : preflight_run(bundle->sweep, bundle->target, bundle->candidates);
}

/* A bundle is one round. Whatever runs several makes a sweep with fixed boots for each. */
static int check_one_round(const struct sweep *sweep)
{
	int err = 0;

	sweep_place(sweep, &sweep->section, sweep->automatic ? "boots" : "budget");
	if (sweep->automatic)
		err = fail("\"boots = auto\" takes several rounds, and this command arms only one; "
			   "write a number of boots here, or use \"bootvet run --pack\"");
	else if (*sweep->keys.budget)
		warn("the budget limits only further rounds, and this plan is fixed; \"bootvet "
		     "plan\" tells how long it takes");
	message_place(NULL, 0);
	return err;
}

int bundle_make(struct bundle *bundle, const struct sweep *sweep, const struct target *target)
{
	int err;

	*bundle = (struct bundle){ .sweep = sweep, .target = target };
	if (getrandom(&bundle->id, sizeof(bundle->id), 0) != sizeof(bundle->id))
		return fail("can't draw an id for the sweep: %s", strerror(errno));
	if (check_one_round(sweep) || planner_check_size(sweep) ||
	    payloads_check_diskless(sweep, target))
		return failure();
	describe_target(bundle);
	home_check(bundle);
	watchdog_choose(bundle);
	err = make_candidates(bundle);
	if (err)
		return err;
	bundle->entries = xcalloc(sweep->variant_count, sizeof(*bundle->entries));
	bundle->scratch = temporary_create();
	if (!bundle->scratch)
		return -EIO;
	for (uint32_t i = 0; i < sweep->variant_count && !err; i++)
		if (owns_archive(bundle, i))
			err = stop_asked() ? -EINTR : stage_archive(bundle, i);
	if (!err)
		err = plan_payloads(bundle);
	return err ? err : make_plan(bundle);
}

static int stage_candidate(struct bundle *bundle, uint32_t index, const char *folder)
{
	const struct strlist archived = { bundle->records.items, bundle->archived, 0 };
	uint32_t kernel_owner = first_like(bundle, index, same_kernel);
	uint32_t archive_owner = first_like(bundle, index, archive_same_for);
	struct boot_entry *entry = &bundle->entries[index];
	auto_free char *kernel = NULL, *archive = NULL, *root = archive_root(bundle, index);
	int err = 0;

	/* By number: no text of the user's becomes a file name. */
	entry->kernel = xasprintf("/bootvet/k%u.efi", kernel_owner);
	entry->archive = xasprintf("/bootvet/a%u.img", archive_owner);
	boot_line_compose(bundle, &bundle->candidates[index], entry);
	kernel = xasprintf("%s%s", folder, entry->kernel);
	archive = xasprintf("%s%s", folder, entry->archive);
	if (kernel_owner == index)
		err = copy_file(bundle->candidates[index].kernel, kernel);
	if (archive_owner == index && !err)
		err = archive_write(archive, root, &archived);
	return err ? err : candidate_confirm(&bundle->candidates[index], kernel);
}

int bundle_stage(struct bundle *bundle, const char *folder)
{
	int err = 0;

	for (uint32_t i = 0; i < bundle->sweep->variant_count && !err; i++)
		if (!bundle->candidates[i].rejected)
			err = stop_asked() ? -EINTR : stage_candidate(bundle, i, folder);
	return err;
}

void bundle_free(struct bundle *bundle)
{
	uint32_t count = bundle->sweep ? bundle->sweep->variant_count : 0;

	for (uint32_t i = 0; bundle->entries && i < count; i++) {
		free(bundle->entries[i].kernel);
		free(bundle->entries[i].archive);
		free(bundle->entries[i].cmdline);
		free(bundle->entries[i].init_arguments);
	}
	free(bundle->entries);
	candidates_free(bundle->candidates, count);
	payloads_free(&bundle->payloads);
	chip_free(&bundle->watchdog);
	section_free(&bundle->settings);
	temporary_remove(&bundle->scratch);
	strlist_free(&bundle->records);
	plan_free(&bundle->plan);
	*bundle = (struct bundle){ 0 };
}
