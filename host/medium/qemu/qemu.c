#include "host/base/base.h"
#include "host/medium/image/private.h"
#include "host/medium/medium.h"
#include "host/medium/netboot/netboot.h"
#include "host/medium/qemu/private.h"
#include "lib/count.h"
#include "lib/io.h"

#include <fcntl.h>
#include <sys/stat.h>

/* In the folder. */
#define IMAGE_NAME "disk.img"
#define NETBOOT_NAME "netboot"

struct qemu {
	struct medium medium;
	const struct qemu_options *options;
	const struct loader *loader;
	struct guest guest;
	struct medium *packed; /* what the guest boots from */
	char *path, *log;
};

static bool netboots(const struct qemu *qemu)
{
	return qemu->loader == &ipxe_loader;
}

static int qemu_progress(struct medium *medium, struct progress *progress)
{
	struct medium *packed = ((struct qemu *)medium)->packed;

	return packed->kind->progress(packed, progress);
}

static int check_log(struct qemu *qemu)
{
	char heading[sizeof(CONSOLE_LOG_HEADING)] = "";
	struct progress progress;
	struct stat status;

	if (lstat(qemu->log, &status))
		return 0;
	if (S_ISREG(status.st_mode))
		read_value(qemu->log, heading, sizeof(heading));
	if (strlen(heading) + 1 != strlen(CONSOLE_LOG_HEADING) ||
	    !starts_with(CONSOLE_LOG_HEADING, heading))
		return fail("%s exists and is not a log that bootvet made, so it stays as it is; "
			    "choose another -o",
			    qemu->log);
	if (qemu_progress(&qemu->medium, &progress))
		return failure();
	if (progress.stage == PROGRESS_NONE && !qemu->options->force)
		return fail("%s holds the results of a sweep whose %s is not there; choose "
			    "another -o, or add --force to discard them",
			    qemu->log, basename(qemu->path));
	return 0;
}

/* What asks for the real way to boot, or for real time; or NULL. In new memory. */
static char *bar_to_counting(const struct qemu_options *options, const struct sweep *sweep)
{
	const struct guest_options *guest = &options->guest;

	if (options->loader || guest->firmware || guest->disk)
		return xstrdup(
			"--loader, --firmware and --disk test the way to the kernel, which a "
			"counted slot leaves out");
	if (guest->cpus && !streq(guest->cpus, "1"))
		return xstrdup("counts repeat only on one CPU");
	if (guest->accelerator && !streq(guest->accelerator, "tcg"))
		return xstrdup("only software emulation can count");
	for (size_t i = 0; i < sweep->payload_count; i++) {
		const struct payload *load = &sweep->payloads[i];

		if (sweep_runs_payload(sweep, load) &&
		    (load->keys.fixed_time || streq(load->keys.scratch, "ext4")))
			return xasprintf(
				"the load %s %s, so its count would not repeat", load->name,
				load->keys.fixed_time ? "runs for a set time" : "waits for a disk");
	}
	return NULL;
}

static int choose_measure(struct qemu *qemu, const struct sweep *sweep)
{
	const char *measure = qemu->options->measure;
	auto_free char *bar = bar_to_counting(qemu->options, sweep);
	bool counts =
		measure ? streq(measure, MEASURE_COUNT) : !guest_gets_kvm(&qemu->options->guest);

	if (measure && !counts && !streq(measure, "time"))
		return fail("--measure is \"%s\"; choose count or time", measure);
	if (measure && counts && bar)
		return fail("can't count: %s; use --measure time", bar);
	if (counts && bar)
		progress("The loads are timed, not counted: %s.", bar);
	qemu->medium.target.counts = counts && !bar;
	if (qemu->medium.target.counts)
		qemu->loader = &direct_loader;
	return 0;
}

static void make_packed(struct qemu *qemu)
{
	/* Whether its results may be replaced is decided here, with the plan in hand. */
	struct pack_options packing = { .force = true };

	qemu->medium.target.loader = qemu->loader->traits;
	packing.path = qemu->path = xasprintf("%s/%s", qemu->options->folder,
					      netboots(qemu) ? NETBOOT_NAME : IMAGE_NAME);
	qemu->packed = netboots(qemu) ? netboot_medium(qemu->loader, &packing, GUEST_MACHINE)
				      : image_medium(qemu->loader, &packing);
}

static int qemu_open(struct medium *medium, const struct sweep *sweep)
{
	struct qemu *qemu = (struct qemu *)medium;
	const char *folder = qemu->options->folder;
	struct guest_options guest = qemu->options->guest;
	auto_free char *other = NULL;
	struct target *target = &medium->target;
	struct stat status;

	if (choose_measure(qemu, sweep))
		return failure();
	make_packed(qemu);
	other = xasprintf("%s/%s", folder, netboots(qemu) ? IMAGE_NAME : NETBOOT_NAME);
	if (target->counts)
		guest.accelerator = "tcg";
	if (guest_configure(&qemu->guest, &guest, &target->loader) ||
	    (target->counts && guest_prepare_counting(&qemu->guest)))
		return failure();
	target->place = TARGET_QEMU;
	target->cpu = qemu->guest.vm.cpu;
	target->kvm = qemu->guest.vm.kvm;
	target->memory_mib = qemu->guest.vm.memory_mib;
	target->disk = qemu->guest.disk;
	target->qemu = guest_describe(&qemu->guest);

	/* The two would share one console log. */
	if (!access(other, F_OK))
		return fail("%s is there, as from a run under another loader; choose another -o",
			    other);
	if (!lstat(folder, &status) && !is_folder(folder))
		return fail("%s exists and is no folder; choose another -o", folder);
	return qemu->packed->kind->open(qemu->packed, sweep) ? failure() : check_log(qemu);
}

static int qemu_fit(struct medium *medium, struct bundle *bundle)
{
	struct medium *packed = ((struct qemu *)medium)->packed;

	return packed->kind->fit ? packed->kind->fit(packed, bundle) : 0;
}

/* The plan names the kernels' contents and the machine, so an equal plan is the same sweep. */
static bool holds_plan(const struct qemu *qemu, const struct strlist *wanted)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	const struct strlist *stored;
	size_t count = 0;

	if (qemu->packed->kind->collect(qemu->packed, &list))
		return false;
	stored = &list.sweeps[0].records;
	for (size_t i = 0; i < stored->count; i++) {
		const char *record = stored->items[i];

		if (record_is(record, "store") || record_is(record, "host"))
			continue;
		if (count == wanted->count || !streq(record, wanted->items[count++]))
			return false;
	}
	return count == wanted->count;
}

/* A folder that holds this very sweep stays as it is, so that the sweep resumes. */
static int pack(struct qemu *qemu, struct bundle *bundle)
{
	struct progress progress;
	int err = qemu_progress(&qemu->medium, &progress);

	if (!err && progress.stage != PROGRESS_NONE && !qemu->options->force) {
		if (progress.sweep && holds_plan(qemu, &bundle->records))
			return 0;
		if (progress.used)
			return fail(
				"%s holds the results of another sweep: the file, a kernel or an "
				"option differs; choose another -o, or add --force to discard them",
				qemu->options->folder);
	}
	if (!err)
		err = make_folders(qemu->options->folder);
	if (!err)
		err = qemu->packed->kind->arm(qemu->packed, bundle);
	if (!err)
		unlink(qemu->log);
	return err;
}

/* A sweep that is resumed goes on under its first id. */
static int stage_counted(struct qemu *qemu, struct bundle *bundle)
{
	auto_free char *folder = xasprintf("%s/" COUNTED_FILES, bundle->scratch);

	bundle->id = image_store(qemu->packed)->sweep;
	return bundle_stage(bundle, folder);
}

static int qemu_arm(struct medium *medium, struct bundle *bundle)
{
	struct qemu *qemu = (struct qemu *)medium;
	int err = pack(qemu, bundle);

	if (err)
		return err;
	if (medium->target.counts)
		return stage_counted(qemu, bundle);
	temporary_remove(&bundle->scratch);
	if (netboots(qemu))
		return guest_attach_network(&qemu->guest, qemu->path);
	guest_attach_disk(&qemu->guest, qemu->path);
	/* QEMU takes only a power of two as an SD card's size. */
	return streq(qemu->guest.disk, "mmc") ? image_round_size(qemu->packed) : 0;
}

static int qemu_drive(struct medium *medium, const struct bundle *bundle)
{
	struct qemu *qemu = (struct qemu *)medium;
	auto_close int log = open(qemu->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);

	if (log < 0)
		return fail("can't write %s: %s", qemu->log, strerror(errno));
	return session_run(&(struct session){
		bundle, &qemu->guest, medium, qemu->packed, qemu->options->folder,
		netboots(qemu) ? NULL : image_store(qemu->packed), log });
}

static int qemu_collect(struct medium *medium, struct results_list *results)
{
	const struct qemu *qemu = (struct qemu *)medium;

	return results_read_one(netboots(qemu) ? qemu->log : qemu->path, results);
}

static void qemu_close(struct medium *medium)
{
	struct qemu *qemu = (struct qemu *)medium;

	guest_free(&qemu->guest);
	medium_free(&qemu->packed);
	free(qemu->path);
	free(qemu->log);
}

struct medium *qemu_medium(const struct qemu_options *options)
{
	static const struct medium_kind kind = {
		.open = qemu_open,
		.fit = qemu_fit,
		.arm = qemu_arm,
		.drive = qemu_drive,
		.progress = qemu_progress,
		.collect = qemu_collect,
		.close = qemu_close,
	};
	const struct loader *loader = loader_find(options->loader);
	struct qemu *qemu;

	if (!loader)
		return NULL;
	qemu = xcalloc(1, sizeof(*qemu));
	qemu->medium.kind = &kind;
	qemu->options = options;
	qemu->loader = loader;
	qemu->log = xasprintf("%s/console.log", options->folder);
	return &qemu->medium;
}
