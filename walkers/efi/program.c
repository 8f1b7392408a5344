#include "walkers/efi/program.h"

/* For the last line to leave a serial port. */
#define DRAIN_MICROSECONDS 50000

void *program_protocol(const struct program *program, void *handle, const struct efi_guid *guid)
{
	void *protocol = NULL;

	return program->system->boot->handle_protocol(handle, guid, &protocol) ? NULL : protocol;
}

bool program_begin(struct program *program, void *handle, struct efi_system_table *system)
{
	static const struct efi_guid loaded_image = EFI_LOADED_IMAGE_GUID;
	static const struct efi_guid file_system = EFI_FILE_SYSTEM_GUID;
	struct efi_file_system *volume;

	*program = (struct program){ .handle = handle, .system = system };
	program->image = program_protocol(program, handle, &loaded_image);
	if (!program->image)
		return false;
	volume = program_protocol(program, program->image->device, &file_system);
	if (volume && volume->open_volume(volume, &program->root))
		program->root = NULL;
	return true;
}

void *program_allocate(const struct program *program, size_t size)
{
	void *memory = NULL;

	return program->system->boot->allocate_pool(EFI_LOADER_DATA, size, &memory) ? NULL : memory;
}

struct efi_file *program_open(const struct program *program, const uint16_t *path, uint64_t mode)
{
	struct efi_file *root = program->root, *file = NULL;

	return !root || root->open(root, &file, path, mode, 0) ? NULL : file;
}

void program_say(const struct program *program, const uint16_t *text)
{
	program->system->output->output_string(program->system->output, text);
}

void program_reset(const struct program *program, enum efi_reset type)
{
	program->system->boot->stall(DRAIN_MICROSECONDS);
	program->system->runtime->reset_system(type, EFI_SUCCESS, 0, NULL);
}

size_t text_length(const uint16_t *text)
{
	size_t length = 0;

	while (text[length])
		length++;
	return length;
}

uint16_t *put_text(uint16_t *to, const uint16_t *text)
{
	while (*text)
		*to++ = *text++;
	*to = 0;
	return to;
}

uint16_t *put_number(uint16_t *to, uint32_t number)
{
	uint32_t weight = 1;

	while (number / weight >= 10)
		weight *= 10;
	for (; weight; weight /= 10)
		*to++ = (uint16_t)('0' + number / weight % 10);
	*to = 0;
	return to;
}
