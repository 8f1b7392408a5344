#include "init/private.h"
#include "lib/clock.h"
#include "lib/number.h"
#include "lib/place.h"
#include "lib/skip.h"
#include "lib/slot-variables.h"

#include <sys/param.h>
#include <sys/utsname.h>

struct ending {
	const char *status;
	char reason[1024];
	bool now; /* no further step runs */
};

static void format_end(struct record *record, const char *status, const char *reason)
{
	record_start(record, "end");
	record_add(record, "status", status);
	record_add(record, "reason", *reason ? reason : NULL);
	record_addf(record, "uptime", "%.3f", seconds_since(0));
}

void slot_last_word(const struct boot *boot, const char *status, const char *reason)
{
	struct record record;

	format_end(&record, status, reason);
	console_frame(&(struct frame){ boot->sweep, boot->slot, SEQUENCE_LAST_WORD, record.text });
	monitor_record(boot, record.text);
}

/* As much of the plan as a report needs, so that a serial log that starts here gives one. */
static void print_outline(const struct boot *boot)
{
	for (size_t i = 0; i < boot->records.count; i++) {
		const char *record = boot->records.items[i];
		uint32_t variant = boot->variant;

		record_get_u32(record, "variant", &variant);
		if (variant == boot->variant && !record_is(record, "step") &&
		    !record_is(record, "archive"))
			console_frame(&(struct frame){ boot->sweep, 0, (uint32_t)i + 1, record });
	}
}

static void begin(struct record_queue *queue)
{
	const struct boot *boot = queue->boot;
	struct utsname kernel = { 0 };
	struct record record;

	console_say("slot %u of %u: %s", boot->slot, boot->plan.slot_count,
		    boot->plan.variants[boot->variant].name);
	console_silence_kernel();
	uname(&kernel);
	record_start(&record, "begin");
	/* Tells two boots of one slot apart, as when two machines boot copies of one image. */
	record_add_u64(&record, "nonce", __builtin_ia32_rdtsc());
	record_add_u64(&record, "clock", (uint64_t)boot->clock);
	identity_add(boot, &record);
	record_add(&record, "kexec", boot->kexec ? "1" : NULL);
	record_add(&record, "release", kernel.release);
	record_add(&record, "version", kernel.version);
	record_add(&record, "cmdline", boot->cmdline);
	record_queue_add(queue, record.text);

	record_start(&record, "metric name=boot unit=s better=lower role=boot");
	record_add_double(&record, "value", (double)boot->started / 1e9);
	record_queue_add(queue, record.text);
	record_queue_flush(queue);
	print_outline(boot);
}

static void judge_step(const struct record_queue *queue, size_t first_record,
		       const struct plan_step *step, enum step_result result, struct ending *ending)
{
	bool out_of_time = !ms_until(queue->boot->deadline);

	for (size_t i = first_record; i < queue->records.count; i++) {
		if (step->gate && record_is(queue->records.items[i], "incompatible")) {
			*ending = (struct ending){ "incompatible", "", true };
			record_get(queue->records.items[i], "reason", ending->reason,
				   sizeof(ending->reason));
			return;
		}
	}
	if (result == STEP_STOPPED) {
		*ending = (struct ending){ "interrupted", "", true };
		snprintf(ending->reason, sizeof(ending->reason),
			 "stopped at the keyboard during %s", step->name);
	} else if (result == STEP_TIMEOUT) {
		*ending = (struct ending){ "timeout", "", out_of_time };
		snprintf(ending->reason, sizeof(ending->reason),
			 "%s was still running after %s%u s", step->name,
			 out_of_time ? "the boot's " : "",
			 out_of_time ? queue->boot->plan.timeout : step->timeout);
	}
}

static void run_steps(struct record_queue *queue, bool gates, struct ending *ending)
{
	const struct plan *plan = &queue->boot->plan;

	for (uint32_t i = 0; i < plan->step_count && !ending->now; i++) {
		const struct plan_step *step = &plan->steps[i];
		size_t first_record = queue->records.count;

		if (step->gate == gates)
			judge_step(queue, first_record, step, step_run(queue, step), ending);
	}
}

/* In short waits, with a look at the watchdog between them. */
static void wait_for_store(const struct boot *boot, struct disks *disks)
{
	uint32_t wait = 0;
	uint64_t deadline;

	parse_u32(boot_setting(boot, "store_wait", "0"), &wait);
	deadline = MIN(now_ns() + wait * NS_PER_S, boot->deadline);
	do
		disks_wait_for_store(disks, watchdog_tend(deadline));
	while (!disks->stores && ms_until(deadline));
}

enum admission {
	ADMITTED,
	RAN_BEFORE,
	SWEEP_STOPPED, /* and this loader does not obey the skip table */
};

static enum admission open_store(struct record_queue *queue, struct disks *disks)
{
	const struct boot *boot = queue->boot;
	struct origin origin = { 0 };
	uint32_t last_slot = 0;
	char refusal[256];

	wait_for_store(boot, disks);
	if (!disks_refusal(disks, refusal, sizeof(refusal))) {
		if (!store_last_slot(&disks->store, &last_slot) && last_slot >= boot->slot)
			return RAN_BEFORE;
		if (slot_variable_read(&disks->store, STOP_VARIABLE))
			return SWEEP_STOPPED;
		skip_table_clear(&disks->store, boot->variant);
		origin = progress_origin(&disks->store);
	}
	queue->disks = disks;
	record_queue_flush(queue);
	/* Without the store, the key could not tell the loader. */
	if (queue->disks) {
		keyboard_open();
		progress_show(boot, origin);
	}
	pstore_collect(queue, origin);
	return ADMITTED;
}

/*
 * An installed machine's home is not power-off. The skip table gets it there past a stuck cursor,
 * unless that has been tried already.
 */
static bool send_home(const struct boot *boot, const struct store *store)
{
	return access(PLACE_PATH, F_OK) == 0 && !slot_variable_read(store, STOP_VARIABLE) &&
	       !stop_after_slot(store, &boot->plan, boot->slot - 1) &&
	       !slot_variable_write(store, STOP_VARIABLE, boot->slot);
}

static enum slot_exit turn_back(const struct boot *boot, const struct store *store,
				enum admission admission)
{
	watchdog_stop();
	if (admission == SWEEP_STOPPED || send_home(boot, store)) {
		console_say("the sweep was stopped; going on towards home");
		return LEAVE_REBOOT;
	}
	/* The loader would start this slot for ever. */
	console_say("this slot has run before, so the cursor is stuck; powering off");
	console_frame(&(struct frame){ boot->sweep, 0, SEQUENCE_LOADER, "stuck" });
	return LEAVE_POWER_OFF;
}

static void stop_sweep(struct record_queue *queue)
{
	const struct boot *boot = queue->boot;

	if (!queue->disks || stop_after_slot(&queue->disks->store, &boot->plan, boot->slot)) {
		console_say("the store can't be written, so only this slot stops");
		return;
	}
	record_queue_add(queue, "stop");
	console_say("stopping the sweep");
}

static enum slot_exit finish(struct record_queue *queue, const struct ending *ending)
{
	struct record record;
	uint32_t next = 0;

	watchdog_feed();
	if (keyboard_stopped())
		stop_sweep(queue);
	klog_finish(queue);
	if (streq(ending->status, "ok") && !keyboard_stopped())
		watchdog_rehearse(queue);
	/* A slot that went wrong may have left the hardware in any state. */
	if (streq(ending->status, "ok"))
		next = kexec_load_next(queue);
	format_end(&record, ending->status, ending->reason);
	record_queue_add(queue, record.text);
	record_queue_flush(queue);
	if (queue->boot->armed)
		watchdog_stop_spare();
	else
		watchdog_stop();
	return next && kexec_commit(queue, next) ? LEAVE_KEXEC : LEAVE_REBOOT;
}

enum slot_exit slot_run(const struct boot *boot)
{
	struct disks disks = { .sweep = boot->sweep };
	struct record_queue queue = { .boot = boot };
	struct ending ending = { .status = "ok" };

	begin(&queue);
	watchdog_start(boot);
	netconsole_start(&queue);
	words_check(&queue);
	run_steps(&queue, true, &ending);
	if (!ending.now) {
		enum admission admission = boot->diskless ? ADMITTED : open_store(&queue, &disks);

		if (admission != ADMITTED)
			return turn_back(boot, &disks.store, admission);
		watchdog_prove(&queue);
		step_load_modules(&queue, boot_setting(boot, "add_modules", ""));
	}
	run_steps(&queue, false, &ending);
	return finish(&queue, &ending);
}
