/* A load under QEMU's counting plugin. The host puts the count into the record (docs/count.md). */
#include "lib/clock.h"
#include "lib/count.h"
#include "lib/crc32.h"
#include "lib/io.h"
#include "probes/loads/frame/private.h"
#include "probes/loads/loads.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>

/* A whole number of ticks at any HZ. */
#define BEAT (20 * NS_PER_MS)
#define MOST_WAITS 200
#define PLUGS 384
#define PLUGS_START (UINT64_C(1) << 40)
/* At the default work, each takes less of the guest's time than a grace period of RCU. */
#define SLICES 11

bool count_is_wanted(const struct probe_context *context)
{
	return streq(probe_setting(context, MEASURE_KEY, ""), MEASURE_COUNT);
}

/* Where each module's code lies, so that the host can name its functions. */
static void emit_modules(struct probe_context *context)
{
	auto_strlist struct strlist lines = { 0 };
	auto_free char *text = NULL;

	if (read_file("/proc/modules", MIB, &text, NULL) || strlist_split(&lines, text, "\n"))
		return;
	for (size_t i = 0; i < lines.count; i++) {
		char *name = lines.items[i], *base = strstr(name, " 0x"), path[128], start[32] = "";
		struct record record;

		if (!base)
			continue;
		*strchr(name, ' ') = '\0';
		base[1 + strcspn(base + 1, " ")] = '\0';
		snprintf(path, sizeof(path), "/sys/module/%s/sections/.text", name);
		read_value(path, start, sizeof(start));
		record_start(&record, "module");
		record_add(&record, "name", name);
		record_add(&record, "base", base + 1);
		record_add(&record, "text", *start ? start : NULL);
		context->emit(context, &record);
	}
}

void count_finish(struct probe_context *context, const char *name, uint64_t operations,
		  uint32_t jobs)
{
	uint32_t tag = crc32_of(name, strlen(name)) | 1;
	struct record record;

	count_close(tag);
	record_start(&record, "count");
	record_add(&record, "name", name);
	record_add_u64(&record, "tag", tag);
	record_add_u64(&record, "operations", operations);
	record_add_u64(&record, "jobs", jobs);
	context->emit(context, &record);
	emit_modules(context);
}

static bool others_run(void)
{
	char load[128] = "";

	/* Its fourth field is RUNNABLE/ALL. */
	return !read_value("/proc/loadavg", load, sizeof(load)) && !strstr(load, " 1/");
}

/*
 * Lets the kernel's threads end what was left to them, such as freeing by RCU, and wakes at a fixed
 * point between two ticks. An idle wait takes none of the host's time.
 */
static void settle(void)
{
	uint32_t waits = 0;

	do
		sleep_ns(3 * BEAT - now_ns() % BEAT);
	while (others_run() && ++waits < MOST_WAITS);
}

/*
 * A new process takes a dozen objects from each slab cache of mappings. Where the boot has left
 * slabs with fewer free ones, every fork changes slabs, which costs 0.5%. So a process that sleeps
 * to the end of the case fills those holes.
 */
static int plug_slabs(struct load_run *run)
{
	pid_t child = fork_bound();

	if (child)
		return child < 0 ? load_error(run, "fork") : 0;
	for (size_t i = 0; i < PLUGS; i++) {
		/* With a gap after each, they share nothing. */
		// NOLINTNEXTLINE(performance-no-int-to-ptr)
		void *place = (void *)(PLUGS_START + 2 * i * PAGE_BYTES);
		volatile char *page = mmap(place, PAGE_BYTES, PROT_READ | PROT_WRITE,
					   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		/* A read would not give it an anon_vma. */
		if (page != MAP_FAILED)
			*page = 1;
	}
	for (;;)
		pause();
}

static void watch(void *data, bool on)
{
	(void)data;
	if (on)
		count_signal(COUNT_START);
	else
		count_signal(COUNT_STOP);
}

/*
 * How much RCU has yet to free decides when the allocators take their slow paths, and that depends
 * on where the ticks fall. So each slice starts with all freed, and is over before RCU frees again.
 */
static int count_slices(struct load_run *run, uint64_t slices, uint64_t rounds)
{
	int err = 0;

	for (uint64_t i = 0; i < slices && !err; i++) {
		/*
		 * A path's buffer costs three instructions less on the first page of its slab, and
		 * a load would keep the one that it drew. This makes each slice draw anew.
		 */
		write_value("/sys/kernel/slab/names_cache/shrink", "1");
		settle();
		err = case_work(run, rounds, watch, NULL);
	}
	return err;
}

int count_case(struct load_run *run)
{
	const struct load *load = run->context->probe->data;
	uint64_t slices = load->slices ? load->slices : SLICES, rounds = case_divide(run, &slices);
	char name[CASE_NAME_BYTES];
	int err;

	slices *= MAX(1, load->counted_factor);
	case_name(run, run->part->name, name);
	/* Whether a woken process preempts another depends on the clock. Now it never does. */
	syscall(SYS_sched_setscheduler, 0, SCHED_BATCH, &(struct sched_param){ 0 });
	/* Once a second, the kernel trims its lists of free pages (vmstat_update). */
	sleep_ns(NS_PER_S - now_ns() % NS_PER_S);
	/* Before prepare(), so that the stacks of the processes which that starts are known. */
	count_signal(COUNT_OPEN);
	err = load->forks ? plug_slabs(run) : 0;
	if (!err && load->prepare)
		err = load->prepare(run);
	/* The first rounds fill the kernel's caches. */
	if (!err)
		err = count_slices(run, slices / 6 + 1, rounds);
	for (uint32_t i = 0; i < run->context->runs && !err; i++) {
		count_signal(COUNT_OPEN);
		err = count_slices(run, slices, rounds);
		if (!err)
			count_finish(run->context, name, slices * rounds * run->operations,
				     run->jobs);
	}
	return err;
}
