#include "cli/pack/packing.h"

#include "cli/build/supply.h"
#include "cli/pack/archive.h"
#include "cli/pack/boot-line.h"
#include "cli/pack/diskless.h"
#include "cli/pack/fingerprint.h"
#include "cli/pack/kernels.h"
#include "cli/payload/named.h"
#include "cli/payload/needs.h"
#include "cli/sweep/configs.h"
#include "cli/sweep/planner.h"
#include "cli/util/files.h"
#include "cli/util/memory.h"
#include "cli/util/message.h"
#include "cli/util/stop.h"
#include "lib/setting.h"
#include "lib/store.h"
#include "probes/profile/profile.h"

#include <inttypes.h>
#include <sys/random.h>

#define DEFAULT_LOADER "grub"
#define BLOCKS_A_MIB (MIB / STORE_BLOCK)
/* For a slot's probes, the kernel's warnings, and what "bootvet run" adds. */
#define SPARE_BLOCKS_A_SLOT 32
/* A load's run may emit this much, with its counters. */
#define BYTES_A_RUN 2048

SETTING(store_size, .key = "store_size", .kind = SETTING_INTEGER, .min = 1,
	.max = (double)STORE_MAX_BYTES / MIB, .host_only = true);

int packing_read(struct packing *packing, const char *sweep, const char *loader)
{
	return packing_read_for(packing, sweep, loader_find(loader ? loader : DEFAULT_LOADER));
}

int packing_read_for(struct packing *packing, const char *sweep, const struct loader *loader)
{
	int err;

	*packing = (struct packing){ .loader = loader };
	if (!packing->loader)
		return -EINVAL;
	if (getrandom(&packing->id, sizeof(packing->id), 0) != sizeof(packing->id))
		return fail("can't draw an id for the sweep: %s", strerror(errno));
	err = sweep_read(sweep, &packing->sweep);
	if (err)
		return err;
	return planner_check_size(&packing->sweep);
}

static bool same_kernel(const struct variant *a, const struct variant *b)
{
	return streq(section_get(&a->keys, "kernel_id", ""),
		     section_get(&b->keys, "kernel_id", ""));
}

/* The first variant that boots and is like that one: the owner of the file that they share. */
static uint32_t first_like(const struct sweep *sweep, uint32_t index,
			   bool (*alike)(const struct variant *a, const struct variant *b))
{
	uint32_t first = 0;

	while (first < index && (sweep->variants[first].rejected ||
				 !alike(&sweep->variants[first], &sweep->variants[index])))
		first++;
	return first;
}

static char *archive_root(const struct packing *packing, uint32_t owner)
{
	return xasprintf("%s/root%u", packing->scratch, owner);
}

static bool owns_archive(const struct sweep *sweep, uint32_t index)
{
	return !sweep->variants[index].rejected &&
	       first_like(sweep, index, archive_same_for) == index;
}

/* The plan names what each archive adds, so that a changed module makes it another plan. */
static int stage_archive(struct packing *packing, uint32_t owner)
{
	auto_free char *root = archive_root(packing, owner), *id = NULL;
	struct fingerprint fingerprint = { 0 };
	int err = archive_stage(&packing->sweep, &packing->sweep.variants[owner], root);

	if (!err)
		err = fingerprint_add_tree(&fingerprint, root);
	id = fingerprint_text(&fingerprint);
	xaddf(&packing->records, "archive variant=%u id=%s", owner, id);
	return err;
}

/* After the archive's id is taken: the plan names the payloads' contents by itself. */
static int add_payloads(const struct packing *packing, uint32_t owner)
{
	auto_free char *root = archive_root(packing, owner);
	auto_free char *path = xasprintf("%s" PAYLOAD_IMAGES_PATH, root), *folder = folder_of(path);
	int err;

	if (!packing->payloads.in_archives || !packing->payloads.bytes)
		return 0;
	err = make_folders(folder);
	return err || !link(packing->payloads.path, path) ? err
							  : copy_file(packing->payloads.path, path);
}

static int plan_payloads(struct packing *packing)
{
	struct sweep *sweep = &packing->sweep;
	int err = payloads_gather(&packing->payloads, sweep, packing->scratch);

	if (!err)
		err = payloads_choose_home(&packing->payloads, sweep, packing->this_machine);
	if (!err)
		err = payloads_check_memory(&packing->payloads, sweep, packing->this_machine);
	for (uint32_t i = 0; i < sweep->variant_count && !err; i++)
		if (owns_archive(sweep, i))
			err = add_payloads(packing, i);
	if (!err)
		payloads_check_kernels(sweep);
	return err;
}

/* A payload may have more runs than the sweep. */
static uint64_t blocks_for_own_runs(const struct sweep *sweep)
{
	uint64_t runs = 0;

	for (size_t i = 0; i < sweep->payload_count; i++)
		runs += section_get_u32(&sweep->payloads[i], "runs", 0);
	return runs * BYTES_A_RUN / STORE_BLOCK;
}

static int size_store(struct packing *packing)
{
	const struct plan *plan = &packing->plan;
	const struct sweep *sweep = &packing->sweep;
	uint64_t blocks_a_step = 1 + (uint64_t)plan->runs * BYTES_A_RUN / STORE_BLOCK;
	uint64_t before_log = store_blocks_before_log(&packing->records);
	uint64_t least = before_log + (uint64_t)plan->slot_count * (plan->step_count + 2);
	uint64_t ample = before_log + profile_store_blocks(plan, sweep->loads.count) +
			 plan->slot_count * (plan->step_count * blocks_a_step +
					     blocks_for_own_runs(sweep) + SPARE_BLOCKS_A_SLOT);
	uint64_t mib = section_get_u32(&sweep->keys, "store_size", 0);

	if (mib && mib * BLOCKS_A_MIB < least) {
		sweep_place(sweep, &sweep->keys, "store_size");
		return fail("this sweep needs a store of at least %llu MiB; raise store_size, or "
			    "remove it",
			    least / BLOCKS_A_MIB + 1);
	}
	if (!mib)
		mib = ample / BLOCKS_A_MIB + 1;
	if (mib * MIB > STORE_MAX_BYTES) {
		sweep_place(sweep, &sweep->keys, "boots");
		return fail(
			"this sweep may need a store of %" PRIu64
			" MiB, and a store may have %llu; lower boots or runs, or name fewer loads",
			mib, STORE_MAX_BYTES / MIB);
	}
	packing->store_blocks = (uint32_t)(mib * BLOCKS_A_MIB);
	return 0;
}

static int make_plan(struct packing *packing)
{
	size_t bytes = 0;
	int err = planner_write(&packing->sweep, packing->loader->name, &packing->records);

	if (err)
		return err;
	packing->archived = packing->records.count;
	for (size_t i = 0; i < packing->archived; i++)
		bytes += strlen(packing->records.items[i]) + 1;
	configs_write_differences(&packing->sweep, &packing->records);
	if (bytes > PLAN_MAX_BYTES || plan_parse(&packing->records, &packing->plan))
		return fail("%s has more loads or settings than a plan can hold; split it",
			    packing->sweep.path);
	err = is_diskless(&packing->sweep) ? 0 : size_store(packing);
	message_place(NULL, 0);
	return err;
}

int packing_plan(struct packing *packing, struct preflight_target target)
{
	struct sweep *sweep = &packing->sweep;
	/* The named kernels first: a wrong path should not show only after an hour's build. */
	int err = kernels_open(sweep, packing->loader);

	if (!err)
		err = builds_supply(sweep, &target);
	if (!err)
		err = kernels_open(sweep, packing->loader);
	target.needs_efi_stub = packing->loader->needs_efi_stub;
	target.diskless = is_diskless(sweep);
	if (!err)
		err = preflight_run(sweep, &target);
	if (err)
		return err;
	packing->entries = xcalloc(sweep->variant_count, sizeof(*packing->entries));
	packing->scratch = temporary_create();
	if (!packing->scratch)
		return -EIO;
	for (uint32_t i = 0; i < sweep->variant_count && !err; i++)
		if (owns_archive(sweep, i))
			err = stop_asked() ? -EINTR : stage_archive(packing, i);
	if (!err)
		err = plan_payloads(packing);
	return err ? err : make_plan(packing);
}

static int stage_variant(struct packing *packing, uint32_t index, const char *esp)
{
	const struct sweep *sweep = &packing->sweep;
	const struct strlist archived = { packing->records.items, packing->archived, 0 };
	uint32_t kernel_owner = first_like(sweep, index, same_kernel);
	uint32_t archive_owner = first_like(sweep, index, archive_same_for);
	struct loader_entry *entry = &packing->entries[index];
	auto_free char *kernel = NULL, *archive = NULL, *root = archive_root(packing, index);
	int err = 0;

	/* By number: no text of the user's becomes a file name. */
	entry->kernel = xasprintf("/bootvet/k%u.efi", kernel_owner);
	entry->archive = xasprintf("/bootvet/a%u.img", archive_owner);
	boot_line_compose(sweep, &sweep->variants[index], packing->id, entry);
	kernel = xasprintf("%s%s", esp, entry->kernel);
	archive = xasprintf("%s%s", esp, entry->archive);
	if (kernel_owner == index)
		err = copy_file(sweep->variants[index].kernel, kernel);
	if (archive_owner == index && !err)
		err = archive_write(archive, root, &archived);
	return err;
}

int packing_stage(struct packing *packing, const struct loader_job *job)
{
	int err = 0;

	for (uint32_t i = 0; i < packing->sweep.variant_count && !err; i++)
		if (!packing->sweep.variants[i].rejected)
			err = stop_asked() ? -EINTR : stage_variant(packing, i, job->esp);
	return err || !packing->loader->stage ? err : packing->loader->stage(job);
}

int packing_write_partitions(const struct packing *packing)
{
	return payloads_write_named(&packing->payloads, &packing->sweep, packing->id);
}

void packing_free(struct packing *packing)
{
	for (uint32_t i = 0; packing->entries && i < packing->sweep.variant_count; i++) {
		free(packing->entries[i].kernel);
		free(packing->entries[i].archive);
		free(packing->entries[i].cmdline);
		free(packing->entries[i].init_arguments);
	}
	free(packing->entries);
	payloads_free(&packing->payloads);
	temporary_remove(&packing->scratch);
	strlist_free(&packing->records);
	plan_free(&packing->plan);
	sweep_free(&packing->sweep);
	*packing = (struct packing){ 0 };
}
