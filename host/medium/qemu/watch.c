#include "host/base/base.h"
#include "host/medium/qemu/private.h"
#include "host/results/results.h"
#include "lib/clock.h"
#include "lib/io.h"

#include <sys/param.h>

/* The firmware's and the loader's time, which is not the kernel's. */
#define LOADER_ALLOWANCE (30 * NS_PER_S)
/* The init ends a late slot itself, and says more about it than we could. */
#define INIT_ALLOWANCE (20 * NS_PER_S)
/* For a dying kernel to finish its message and reboot. */
#define DEATH_ALLOWANCE (4 * NS_PER_S)
/* For a kernel to shut its devices down. */
#define REBOOT_ALLOWANCE (30 * NS_PER_S)
#define LOOKS_TO_BE_DEAD 2

struct watcher {
	const struct watch *watch;
	struct boot_events *seen;
	uint64_t kernel_start; /* as near as is known */
	uint64_t deadline;
	char step[96];
};

static void start_clock(struct watcher *watcher, uint64_t allowance)
{
	watcher->deadline = watcher->kernel_start + watcher->watch->timeout * NS_PER_S + allowance;
}

static void take_frame(void *data, const struct frame *frame)
{
	struct watcher *watcher = data;
	struct boot_events *seen = watcher->seen;
	const char *record = frame->record;

	if (frame->sweep != watcher->watch->sweep)
		return;
	seen->home |= record_is(record, "home");
	seen->stuck |= record_is(record, "stuck");
	if (!frame->slot || record_is(record, "pass"))
		return;

	if (record_is(record, "try") && seen->end_record[0]) {
		watcher->watch->on_handover(watcher->watch->data, seen);
		*seen = (struct boot_events){ 0 };
		watcher->step[0] = '\0';
	}
	seen->slot = frame->slot;
	if (record_is(record, "try")) {
		watcher->kernel_start = now_ns();
		start_clock(watcher, 0);
	} else if (record_is(record, "begin")) {
		seen->began = true;
		watcher->kernel_start = now_ns();
		start_clock(watcher, INIT_ALLOWANCE);
	} else if (record_is(record, "step")) {
		record_get(record, "name", watcher->step, sizeof(watcher->step));
	} else if (record_is(record, "unstored")) {
		record_get(record, "reason", seen->unstored, sizeof(seen->unstored));
	} else if (record_is(record, "end")) {
		snprintf(seen->end_record, sizeof(seen->end_record), "%s", record);
		watcher->deadline = now_ns() + REBOOT_ALLOWANCE;
	}
}

static void take_death(void *data, const char *text)
{
	struct watcher *watcher = data;

	if (watcher->seen->death[0])
		return;
	snprintf(watcher->seen->death, sizeof(watcher->seen->death), "%s", text);
	watcher->deadline = MIN(watcher->deadline, now_ns() + DEATH_ALLOWANCE);
}

static enum guest_end translate(const struct vm *vm, enum vm_event event)
{
	switch (event) {
	case VM_RESET:
		return GUEST_RESET;
	case VM_POWER_OFF:
		return GUEST_POWER_OFF;
	case VM_KILLED:
		return GUEST_STOPPED;
	default:
		fail("QEMU failed: %s%s", vm->errors[0] ? vm->errors : "it gave no reason",
		     strstr(vm->errors, "KVM") ? "; try --accel tcg" : "");
		return GUEST_FAILED;
	}
}

static enum guest_end follow(struct watcher *watcher, struct vm *vm, struct transcript *transcript)
{
	const struct watch *watch = watcher->watch;
	uint64_t suspended = suspended_ns();
	unsigned int looked_dead = 0;

	while (!stop_asked()) {
		enum vm_event event = vm_wait(vm, MIN(watcher->deadline, now_ns() + NS_PER_S));

		watcher->deadline += suspended_ns() - suspended;
		suspended = suspended_ns();
		if (event == VM_OUTPUT) {
			int err = write_all(watch->log, vm->output, vm->output_size);

			if (err) {
				fail("can't write the console log: %s", strerror(-err));
				return GUEST_FAILED;
			}
			transcript_feed(transcript, vm->output, vm->output_size);
			looked_dead = 0;
		} else if (event == VM_QUIET) {
			looked_dead = vm_is_dead(vm) ? looked_dead + 1 : 0;
		} else if (event != VM_SIGNAL) {
			return translate(vm, event);
		}
		if (looked_dead == LOOKS_TO_BE_DEAD)
			return GUEST_HALTED;
		if (!ms_until(watcher->deadline + (suspended_ns() - suspended)))
			return watcher->seen->death[0] ? GUEST_HALTED : GUEST_HUNG;
		watch->on_progress(watch->data, watcher->seen->slot,
				   watcher->step[0] ? watcher->step : NULL);
	}
	return GUEST_STOPPED;
}

void watch_boot(const struct watch *watch, struct boot_events *seen)
{
	struct watcher watcher = { .watch = watch, .seen = seen, .kernel_start = now_ns() };
	auto_free struct transcript *transcript = xcalloc(1, sizeof(*transcript));
	struct vm vm;

	*seen = (struct boot_events){ 0 };
	transcript->on_frame = take_frame;
	transcript->on_death = take_death;
	transcript->data = &watcher;
	start_clock(&watcher, LOADER_ALLOWANCE);
	if (vm_start(&vm, &watch->guest->vm)) {
		seen->end = stop_asked() ? GUEST_STOPPED : translate(&vm, VM_FAILED);
		return;
	}
	seen->end = follow(&watcher, &vm, transcript);
	vm_stop(&vm);
	transcript_finish(transcript);
}
