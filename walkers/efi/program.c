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

bool file_read(struct efi_file *file, void *buffer, size_t size)
{
	size_t got = size;

	return file && buffer && !file->read(file, &got, buffer) && got == size;
}

size_t variable_read(const struct program *program, const uint16_t *name,
		     const struct efi_guid *guid, void *value, size_t room)
{
	return program->system->runtime->get_variable(name, guid, NULL, &room, value) ? 0 : room;
}

bool variable_write(const struct program *program, const uint16_t *name,
		    const struct efi_guid *guid, const void *value, size_t size)
{
	return !program->system->runtime->set_variable(name, guid, EFI_VARIABLE_LASTING, size,
						       value);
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

bool same_bytes(const void *a, const void *b, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (((const uint8_t *)a)[i] != ((const uint8_t *)b)[i])
			return false;
	return true;
}

uint8_t *put_bytes(void *to, const void *bytes, size_t size)
{
	__asm__ volatile("rep movsb" : "+D"(to), "+S"(bytes), "+c"(size) : : "memory");
	return to;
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

uint16_t *put_hex(uint16_t *to, uint64_t number, unsigned int digits, uint16_t ten)
{
	while (digits--) {
		const unsigned int digit = number >> 4 * digits & 15;

		*to++ = (uint16_t)(digit < 10 ? '0' + digit : ten + digit - 10);
	}
	*to = 0;
	return to;
}
