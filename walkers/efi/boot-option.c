#include "walkers/efi/boot-option.h"

#define LARGEST_OPTION 1024
/* After the attributes and the length of the device path. */
#define DESCRIPTION_AT 6

static const struct efi_guid global = EFI_GLOBAL_GUID;

static uint32_t read_number(const struct program *program, const uint16_t *name)
{
	uint16_t number = 0;

	return variable_read(program, name, &global, &number, sizeof(number)) == sizeof(number)
		       ? number
		       : NO_OPTION;
}

static const uint16_t *name_of(uint32_t number, uint16_t name[9])
{
	put_hex(put_text(name, u"Boot"), number, 4, 'A');
	return name;
}

static bool is_own(const struct program *program, uint32_t number)
{
	static const uint16_t description[] = u"" WALK_OPTION;
	uint8_t option[LARGEST_OPTION];
	uint16_t name[9];

	return number != NO_OPTION &&
	       variable_read(program, name_of(number, name), &global, option, sizeof(option)) >=
		       DESCRIPTION_AT + sizeof(description) &&
	       same_bytes(option + DESCRIPTION_AT, description, sizeof(description));
}

/* Some firmware numbers the entries anew as it starts. */
uint32_t option_find_own(const struct program *program, uint32_t given)
{
	const uint32_t current = read_number(program, u"BootCurrent");

	return is_own(program, current) ? current : is_own(program, given) ? given : NO_OPTION;
}

bool option_boot_next(const struct program *program, uint32_t number)
{
	const uint16_t value = (uint16_t)number;

	return number != NO_OPTION &&
	       variable_write(program, u"BootNext", &global, &value, sizeof(value)) &&
	       read_number(program, u"BootNext") == number;
}

void option_cancel(const struct program *program, uint32_t number)
{
	if (number != NO_OPTION && read_number(program, u"BootNext") == number)
		variable_write(program, u"BootNext", &global, NULL, 0);
}

bool option_remove(const struct program *program, uint32_t number)
{
	uint16_t name[9];

	return is_own(program, number) &&
	       variable_write(program, name_of(number, name), &global, NULL, 0) &&
	       !is_own(program, number);
}
