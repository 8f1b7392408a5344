/* Walks the plan on UEFI: moves the cursor, and only then starts the slot. */
#include "walkers/efi/cursor.h"
#include "walkers/efi/kernel.h"
#include "walkers/efi/seal.h"
#include "walkers/efi/skip-table.h"
#include "walkers/efi/watchdog.h"

#define POLLS_A_SECOND 20

static const struct schedule_variant *variants_of(const struct schedule *schedule)
{
	return (const struct schedule_variant *)(schedule + 1);
}

/* Until the seal has been checked, only the number of variants is used, and that is bounded. */
static const struct schedule *read_schedule(const struct program *program)
{
	const size_t each = sizeof(struct schedule_variant);
	struct efi_file *file =
		program_open(program, u"\\bootvet\\" WALK_SCHEDULE, EFI_FILE_MODE_READ);
	struct schedule *schedule =
		program_allocate(program, sizeof(*schedule) + SCHEDULE_MAX_VARIANTS * each);

	if (!file_read(file, schedule, sizeof(*schedule)) ||
	    schedule->variant_count > SCHEDULE_MAX_VARIANTS ||
	    !file_read(file, schedule + 1, schedule->variant_count * each) ||
	    !seal_allows(schedule, sizeof(*schedule) + schedule->variant_count * each) ||
	    schedule->slot_count > SCHEDULE_MAX_SLOTS)
		return NULL;
	for (uint32_t i = 0; i < schedule->slot_count; i++)
		if (schedule->order[i] >= schedule->variant_count)
			return NULL;
	return schedule;
}

static bool person_stops(const struct program *program, const struct schedule *schedule,
			 uint32_t slot, const uint16_t *name)
{
	struct efi_text_input *input = program->system->input;
	uint16_t line[256], *end = put_text(line, u"bootvet: slot ");
	struct efi_key key = { 0 };

	end = put_number(put_text(put_number(end, slot), u" of "), schedule->slot_count);
	end = put_text(put_text(put_text(end, u" ("), name), u") is next");
	put_text(end, schedule->menu_wait ? u"; press Esc to stop the sweep\r\n" : u"\r\n");
	program_say(program, line);
	for (uint32_t i = 0; input && i < schedule->menu_wait * POLLS_A_SECOND; i++) {
		if (!input->read_key(input, &key) && key.scan_code == EFI_SCAN_ESCAPE)
			return true;
		program->system->boot->stall(1000000 / POLLS_A_SECOND);
	}
	return false;
}

static enum walk_refusal start_slot(const struct program *program, const struct schedule *schedule,
				    const struct schedule_variant *variant, uint32_t slot)
{
	const struct kernel_start start = { &variant->kernel,
					    &schedule->shared,
					    &variant->archive,
					    program_allocate(program, sizeof(*variant)),
					    variant->armed ? schedule->arm : "",
					    schedule->disarm };

	if (!start.cmdline)
		return REFUSAL_FIRMWARE;
	put_text(put_number(put_text(start.cmdline, variant->before), slot), variant->after);
	return is_sealed() ? kernel_start_sealed(program, &start) : kernel_start(program, &start);
}

static bool stop(const struct program *program, struct walk_cursor *cursor, enum walk_stop why,
		 const uint16_t *text)
{
	cursor->stopped = (uint16_t)why;
	program_say(program, text);
	return false;
}

/* Returns when there is no slot to start: true if none is left either. */
static bool walk(const struct program *program, const struct schedule *schedule,
		 struct walk_cursor *cursor)
{
	const struct schedule_variant *variant;
	uint32_t slot = cursor->next;
	const char *table;

	if (!schedule)
		return stop(program, cursor, STOP_SCHEDULE,
			    u"bootvet: the schedule is missing or has been changed\r\n");
	efi_watchdog_run(schedule->disarm);
	if (cursor->sweep != schedule->sweep || !slot)
		return false;
	if (cursor->left)
		return slot > schedule->slot_count;
	table = skip_table_read(program, schedule);
	while (slot <= schedule->slot_count &&
	       slot > skip_table_last(table, schedule->order[slot - 1]))
		cursor_note(program, schedule->sweep, slot++, u"pass");
	cursor->next = slot;
	if (slot > schedule->slot_count)
		return true;
	if (cursor_must_wait(program))
		return stop(program, cursor, STOP_HIBERNATED,
			    u"bootvet: a system is hibernated\r\n");
	variant = &variants_of(schedule)[schedule->order[slot - 1]];
	if (person_stops(program, schedule, slot, variant->name))
		return stop(program, cursor, STOP_PERSON, u"bootvet: the sweep is stopped\r\n");

	cursor->next++;
	if (!cursor_move(program, schedule, cursor)) {
		cursor->next--;
		return stop(program, cursor, STOP_VARIABLES,
			    u"bootvet: the cursor does not move\r\n");
	}
	cursor_note(program, schedule->sweep, slot, u"try");
	cursor_refuse(program, schedule->order[slot - 1],
		      start_slot(program, schedule, variant, slot));
	program_say(program, u"bootvet: giving up: the firmware " REFUSAL_WORDS "\r\n");
	program_reset(program, EFI_RESET_COLD);
	return false;
}

EFIAPI size_t efi_main(void *handle, struct efi_system_table *system)
{
	const struct schedule *schedule;
	struct walk_cursor cursor = { 0 };
	struct program program;

	if (!program_begin(&program, handle, system))
		return EFI_ABORTED;
	if (!cursor_read(&program, &cursor))
		cursor = (struct walk_cursor){ 0 };
	schedule = read_schedule(&program);
	return cursor_go_home(&program, schedule, &cursor, walk(&program, schedule, &cursor));
}
