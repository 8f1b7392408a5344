#include "walkers/efi/kernel.h"

#include "walkers/efi/watchdog.h"

#define NODE_SIZE sizeof(struct efi_path_node)

static uint8_t *put_node(uint8_t *to, uint8_t type, uint8_t subtype, size_t size)
{
	const struct efi_path_node node = { type,
					    subtype,
					    { (uint8_t)size, (uint8_t)(size >> 8) } };

	return put_bytes(to, &node, sizeof(node));
}

/* The device path of the program's own partition, with the file's name added. */
static void *path_of_file(const struct program *program, const uint16_t *name)
{
	static const struct efi_guid device_path = EFI_DEVICE_PATH_GUID;
	const uint8_t *device = program_protocol(program, program->image->device, &device_path);
	size_t size = 0, name_size = (text_length(name) + 1) * sizeof(*name);
	uint8_t *path, *end;

	if (!device)
		return NULL;
	while (device[size] != NODE_END)
		size += device[size + 2] | (size_t)device[size + 3] << 8;
	path = program_allocate(program, size + name_size + 2 * NODE_SIZE);
	if (!path)
		return NULL;
	end = put_node(put_bytes(path, device, size), NODE_MEDIA, MEDIA_FILE,
		       NODE_SIZE + name_size);
	put_node(put_bytes(end, name, name_size), NODE_END, END_ENTIRE, NODE_SIZE);
	return path;
}

enum walk_refusal kernel_start(const struct program *program, const struct kernel_start *start)
{
	static const struct efi_guid loaded_image = EFI_LOADED_IMAGE_GUID;
	const struct efi_boot_services *boot = program->system->boot;
	void *path = path_of_file(program, start->kernel->path), *kernel = NULL;
	struct efi_loaded_image *image = NULL;

	if (path && !boot->load_image(false, program->handle, path, NULL, 0, &kernel))
		image = program_protocol(program, kernel, &loaded_image);
	if (image) {
		image->options = start->cmdline;
		image->options_size = (uint32_t)(text_length(start->cmdline) + 1) * 2;
		efi_watchdog_run(start->arm);
		boot->start_image(kernel, NULL, NULL);
		efi_watchdog_run(start->disarm);
	}
	return REFUSAL_FIRMWARE;
}
