/* Walks the plan on UEFI: moves the cursor, and only then starts the slot. */
#include "walkers/efi/cursor.h"
#include "walkers/efi/kernel.h"
#include "walkers/efi/skip-table.h"
#include "walkers/efi/watchdog.h"

#define POLLS_A_SECOND 20

static bool read_exactly(struct efi_file *file, void *buffer, size_t size)
{
	size_t got = size;

	return buffer && !file->read(file, &got, buffer) && got == size;
}

static const struct schedule *read_schedule(const struct program *program,
					    struct schedule_variant **variants)
{
	struct efi_file *file =
		program_open(program, u"\\bootvet\\" WALK_SCHEDULE, EFI_FILE_MODE_READ);
	struct schedule *schedule = program_allocate(program, sizeof(*schedule));
	size_t size;

	if (!file || !read_exactly(file, schedule, sizeof(*schedule)) ||
	    schedule->slot_count > SCHEDULE_MAX_SLOTS ||
	    schedule->variant_count > SCHEDULE_MAX_VARIANTS)
		return NULL;
	for (uint32_t i = 0; i < schedule->slot_count; i++)
		if (schedule->order[i] >= schedule->variant_count)
			return NULL;
	size = schedule->variant_count * sizeof(**variants);
	*variants = program_allocate(program, size);
	return read_exactly(file, *variants, size) ? schedule : NULL;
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

static void start_slot(const struct program *program, const struct schedule *schedule,
		       const struct schedule_variant *variant, uint32_t slot)
{
	uint16_t *cmdline = program_allocate(program, sizeof(*variant));

	if (!cmdline)
		return;
	put_text(put_number(put_text(cmdline, variant->before), slot), variant->after);
	kernel_start(program, &(struct kernel_start){ variant->kernel, cmdline,
						      variant->armed ? schedule->arm : "",
						      schedule->disarm });
}

/* Returns when there is no slot to start: true if none is left either. */
static bool walk(const struct program *program, struct walk_cursor *cursor)
{
	struct schedule_variant *variants = NULL;
	const struct schedule *schedule = read_schedule(program, &variants);
	const struct schedule_variant *variant;
	const char *table;
	uint32_t slot = cursor->next;

	if (!schedule)
		return false;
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
	variant = &variants[schedule->order[slot - 1]];
	cursor->stopped = person_stops(program, schedule, slot, variant->name);
	if (cursor->stopped)
		return false;

	cursor->next++;
	if (!cursor_move(program, cursor)) {
		program_say(program, u"bootvet: the cursor does not move\r\n");
		cursor->next--;
		return false;
	}
	cursor_note(program, schedule->sweep, slot, u"try");
	start_slot(program, schedule, variant, slot);
	program_reset(program, EFI_RESET_COLD);
	return false;
}

EFIAPI size_t efi_main(void *handle, struct efi_system_table *system)
{
	struct walk_cursor cursor = { 0 };
	struct program program;

	if (!program_begin(&program, handle, system))
		return EFI_SUCCESS;
	if (!cursor_read(&program, &cursor))
		cursor = (struct walk_cursor){ 0 };
	cursor_go_home(&program, &cursor, walk(&program, &cursor));
	return EFI_SUCCESS;
}
