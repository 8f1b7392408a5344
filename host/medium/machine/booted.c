#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"

#define LARGEST_PROGRAM (16 * MIB)
/* What the firmware starts from an entry that names a whole disk. */
#define DEFAULT_PROGRAM "/EFI/BOOT/BOOTX64.EFI"

char *booted_esp(void)
{
	auto_free char *told = firmware_read_text(LOADER_VARIABLE("LoaderDevicePartUUID"));
	auto_boot_option struct boot_option option = { 0 };
	auto_strlist struct strlist folders = { 0 };

	boot_option_read_current(&option);
	/* With neither, it is known only if there is but one. */
	volumes_list_esps(option.partition ? option.partition : told, &folders);
	return folders.count && (option.partition || told || folders.count == 1)
		       ? xstrdup(folders.items[0])
		       : NULL;
}

char *booted_program(void)
{
	auto_boot_option struct boot_option option = { 0 };
	auto_free char *esp = booted_esp(), *path = NULL;

	if (!esp || !boot_option_read_current(&option))
		return NULL;
	path = xasprintf("%s%s%s", esp, option.file && *option.file != '/' ? "/" : "",
			 option.file ? option.file : DEFAULT_PROGRAM);
	return is_file(path) ? xstrdup(path) : NULL;
}

bool program_holds(const char *path, const char *text)
{
	auto_free char *program = NULL;
	size_t size = 0;

	return !read_file(path, LARGEST_PROGRAM, &program, &size) &&
	       memmem(program, size, text, strlen(text));
}

bool program_is_shim(const char *path)
{
	return program_holds(path, "UEFI SHIM\n$Version: ");
}
