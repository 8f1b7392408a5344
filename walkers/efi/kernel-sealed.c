/*
 * Under Secure Boot the firmware loads only signed kernels, and a signed kernel would boot for
 * anyone, with any archive and command line. So the kernels stay unsigned, and the walker loads
 * them itself. Each file is read once, and the bytes that were checked are the bytes that run.
 */
#include "walkers/efi/kernel.h"
#include "walkers/efi/seal.h"
#include "walkers/efi/watchdog.h"

/* Microsoft's "PE Format". Offsets count from the signature, or from a section's header. */
#define PE_POINTER 0x3c
#define PE_SIGNATURE 0x4550
#define PE_SECTION_COUNT 6
#define PE_OPTIONAL_SIZE 20
#define PE_OPTIONAL 24
#define PE_ENTRY 40
#define PE_IMAGE_SIZE 80
#define PE_HEADERS_SIZE 84
#define SECTION_MEMORY_SIZE 8
#define SECTION_ADDRESS 12
#define SECTION_FILE_SIZE 16
#define SECTION_OFFSET 20
#define SECTION_HEADER 40

/* Linux: drivers/firmware/efi/libstub/efi-stub-helper.c */
#define INITRD_GUID \
	EFI_GUID(0x5568e427, 0x68fc, 0x4f3d, 0xac, 0x74, 0xca, 0x55, 0x52, 0x31, 0xcc, 0x68)
#define SHIM_LOCK_GUID \
	EFI_GUID(0x605dab50, 0xe046, 0x4300, 0xab, 0xb6, 0x3d, 0xd8, 0x10, 0xdd, 0x8b, 0x23)

struct bytes {
	uint8_t *data;
	size_t size;
};

struct placed_kernel {
	struct bytes memory;
	EFIAPI size_t (*entry)(void *handle, struct efi_system_table *system);
};

struct initrd {
	struct efi_load_file protocol;
	struct bytes shared, archive;
};

/* Where the stub comes back to when it gives up. */
static void *way_back[5];

static bool read_checked(const struct program *program, const struct schedule_file *wanted,
			 struct bytes *bytes)
{
	*bytes = (struct bytes){ program_allocate(program, wanted->size), wanted->size };
	return file_read(program_open(program, wanted->path, EFI_FILE_MODE_READ), bytes->data,
			 bytes->size) &&
	       has_digest(bytes->data, bytes->size, wanted->digest);
}

/* 0 beyond the file's end. */
static size_t number_at(const struct bytes *file, size_t at, size_t width)
{
	size_t number = 0;

	if (at + width <= file->size)
		put_bytes(&number, file->data + at, width);
	return number;
}

static bool copy_part(const struct bytes *memory, size_t address, const struct bytes *file,
		      size_t offset, size_t size)
{
	if (address + size > memory->size || offset + size > file->size)
		return false;
	put_bytes(memory->data + address, file->data + offset, size);
	return true;
}

static bool allocate_code(const struct program *program, struct bytes *memory)
{
	static const struct efi_guid guid = EFI_MEMORY_ATTRIBUTE_GUID;
	const struct efi_boot_services *boot = program->system->boot;
	const size_t pages = (memory->size + EFI_PAGE - 1) / EFI_PAGE;
	struct efi_memory_attribute *attributes = NULL;
	const uint64_t highest = UINT32_MAX;

	put_bytes(&memory->data, &highest, sizeof(highest));
	if (boot->allocate_pages(EFI_ALLOCATE_BELOW, EFI_LOADER_CODE, pages, &memory->data))
		return false;
	for (size_t i = 0; i < memory->size; i++)
		memory->data[i] = 0;
	if (!boot->locate_protocol(&guid, NULL, &attributes))
		attributes->clear(attributes, memory->data, pages * EFI_PAGE,
				  EFI_MEMORY_NO_EXECUTE);
	return true;
}

/* A bzImage has no relocations to apply. */
static bool place(const struct program *program, const struct bytes *file,
		  struct placed_kernel *kernel)
{
	const size_t pe = number_at(file, PE_POINTER, 4), entry = number_at(file, pe + PE_ENTRY, 4);
	size_t section = pe + PE_OPTIONAL + number_at(file, pe + PE_OPTIONAL_SIZE, 2);
	struct bytes *memory = &kernel->memory;
	uint8_t *start;

	memory->size = number_at(file, pe + PE_IMAGE_SIZE, 4);
	if (number_at(file, pe, 4) != PE_SIGNATURE || entry >= memory->size ||
	    !allocate_code(program, memory) ||
	    !copy_part(memory, 0, file, 0, number_at(file, pe + PE_HEADERS_SIZE, 4)))
		return false;
	for (size_t left = number_at(file, pe + PE_SECTION_COUNT, 2); left; left--) {
		const size_t in_memory = number_at(file, section + SECTION_MEMORY_SIZE, 4);
		const size_t in_file = number_at(file, section + SECTION_FILE_SIZE, 4);

		if (!copy_part(memory, number_at(file, section + SECTION_ADDRESS, 4), file,
			       number_at(file, section + SECTION_OFFSET, 4),
			       in_file < in_memory ? in_file : in_memory))
			return false;
		section += SECTION_HEADER;
	}
	start = memory->data + entry;
	put_bytes(&kernel->entry, &start, sizeof(start));
	return true;
}

static EFIAPI size_t give_initrd(struct efi_load_file *self, const void *path, uint8_t boot_policy,
				 size_t *size, void *buffer)
{
	const struct initrd *initrd = (const struct initrd *)self;
	const size_t room = *size;

	(void)path;
	(void)boot_policy;
	*size = initrd->shared.size + initrd->archive.size;
	if (!buffer || room < *size)
		return EFI_BUFFER_TOO_SMALL;
	put_bytes(put_bytes(buffer, initrd->shared.data, initrd->shared.size), initrd->archive.data,
		  initrd->archive.size);
	return EFI_SUCCESS;
}

static bool offer(const struct program *program, struct initrd *initrd)
{
	static const struct efi_guid device_path = EFI_DEVICE_PATH_GUID;
	static const struct efi_guid load_file = EFI_LOAD_FILE2_GUID;
	static const struct {
		struct efi_path_node vendor;
		struct efi_guid guid;
		struct efi_path_node end;
	} path = { { NODE_MEDIA, MEDIA_VENDOR, { 20, 0 } },
		   INITRD_GUID,
		   { NODE_END, END_ENTIRE, { 4, 0 } } };
	const struct efi_boot_services *boot = program->system->boot;
	void *handle = NULL;

	initrd->protocol.load = give_initrd;
	return !boot->install_protocol(&handle, &device_path, 0, &path) &&
	       !boot->install_protocol(&handle, &load_file, 0, initrd);
}

/*
 * Before version 16, shim halts a kernel unless its loader has called verify(), whatever the answer
 * was. That function has the calling convention of Linux.
 */
static void greet_shim(const struct program *program, const struct bytes *file)
{
	static const struct efi_guid guid = SHIM_LOCK_GUID;
	struct {
		size_t (*verify)(void *image, uint32_t size);
	} *shim = NULL;

	if (!program->system->boot->locate_protocol(&guid, NULL, &shim))
		shim->verify(file->data, 0);
}

static EFIAPI size_t come_back(void *image, size_t status, size_t size, const uint16_t *data)
{
	(void)image;
	(void)status;
	(void)size;
	(void)data;
	__builtin_longjmp(way_back, 1);
}

/* The kernel takes over the walker's handle, so its Exit() would end the walker too. */
static void enter(const struct program *program, const struct placed_kernel *kernel)
{
	program->image->base = kernel->memory.data;
	program->image->size = kernel->memory.size;
	program->system->boot->exit = come_back;
	if (!__builtin_setjmp(way_back))
		kernel->entry(program->handle, program->system);
}

enum walk_refusal kernel_start_sealed(const struct program *program,
				      const struct kernel_start *start)
{
	struct initrd initrd = { 0 };
	struct placed_kernel kernel;
	struct bytes file;

	if (!read_checked(program, start->kernel, &file))
		return REFUSAL_KERNEL;
	if ((*start->shared->path && !read_checked(program, start->shared, &initrd.shared)) ||
	    !read_checked(program, start->archive, &initrd.archive))
		return REFUSAL_ARCHIVE;
	if (!place(program, &file, &kernel) || !offer(program, &initrd))
		return REFUSAL_FIRMWARE;
	greet_shim(program, &file);
	program->image->options = start->cmdline;
	program->image->options_size = (uint32_t)(text_length(start->cmdline) + 1) * 2;
	efi_watchdog_run(start->arm);
	enter(program, &kernel);
	efi_watchdog_run(start->disarm);
	return REFUSAL_FIRMWARE;
}
