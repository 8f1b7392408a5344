/* The few UEFI services that bootvet's boot-time programs call, at their places in each table. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define EFIAPI __attribute__((ms_abi))

#define EFI_SUCCESS 0
#define EFI_BUFFER_TOO_SMALL (1ULL << 63 | 5)
#define EFI_ABORTED (1ULL << 63 | 21)
#define EFI_PAGE 4096
#define EFI_ALLOCATE_BELOW 1
#define EFI_LOADER_CODE 1
#define EFI_FILE_MODE_READ 1
#define EFI_FILE_MODE_WRITE 2
#define EFI_LOADER_DATA 2
#define EFI_BY_PROTOCOL 2
#define EFI_SCAN_ESCAPE 0x17
/* Non-volatile, and seen both at boot and by the running system. */
#define EFI_VARIABLE_LASTING 7

enum efi_reset {
	EFI_RESET_COLD,
	EFI_RESET_WARM,
	EFI_RESET_SHUTDOWN,
};

struct efi_guid {
	uint32_t first;
	uint16_t second, third;
	uint8_t rest[8];
};

#define EFI_GUID(first, second, third, ...) \
	{ \
		first, second, third, \
		{ \
			__VA_ARGS__ \
		} \
	}

/* UEFI specification 2.10, section 12.3 */
struct efi_key {
	uint16_t scan_code, character;
};

struct efi_text_input {
	void *reset;
	EFIAPI size_t (*read_key)(struct efi_text_input *self, struct efi_key *key);
};

/* Section 12.4 */
struct efi_text_output {
	void *reset;
	EFIAPI size_t (*output_string)(struct efi_text_output *self, const uint16_t *text);
};

/* Section 4.4 */
struct efi_boot_services {
	uint64_t header[3];
	void *before_allocate_pages[2];
	EFIAPI size_t (*allocate_pages)(uint32_t how, uint32_t type, size_t pages, void *address);
	void *before_allocate_pool[2];
	EFIAPI size_t (*allocate_pool)(uint32_t type, size_t size, void *result);
	void *before_install_protocol[7];
	EFIAPI size_t (*install_protocol)(void **handle, const struct efi_guid *protocol,
					  uint32_t type, const void *interface);
	void *before_handle_protocol[2];
	EFIAPI size_t (*handle_protocol)(void *handle, const struct efi_guid *protocol,
					 void *result);
	void *before_load_image[5];
	EFIAPI size_t (*load_image)(uint8_t boot_policy, void *parent, const void *device_path,
				    void *source, size_t source_size, void **image);
	EFIAPI size_t (*start_image)(void *image, size_t *exit_size, uint16_t **exit_data);
	EFIAPI size_t (*exit)(void *image, size_t status, size_t size, const uint16_t *data);
	void *before_stall[3];
	EFIAPI size_t (*stall)(size_t microseconds);
	void *before_locate_handle_buffer[7];
	EFIAPI size_t (*locate_handle_buffer)(uint32_t search, const struct efi_guid *protocol,
					      void *key, size_t *count, void ***handles);
	EFIAPI size_t (*locate_protocol)(const struct efi_guid *protocol, void *key, void *result);
	void *before_calculate_crc32[2];
	EFIAPI size_t (*calculate_crc32)(const void *data, size_t size, uint32_t *crc);
};

/* Section 4.5 */
struct efi_runtime_services {
	uint64_t header[3];
	void *before_get_variable[6];
	EFIAPI size_t (*get_variable)(const uint16_t *name, const struct efi_guid *vendor,
				      uint32_t *attributes, size_t *size, void *data);
	void *get_next_variable_name;
	EFIAPI size_t (*set_variable)(const uint16_t *name, const struct efi_guid *vendor,
				      uint32_t attributes, size_t size, const void *data);
	void *get_next_high_monotonic_count;
	EFIAPI void (*reset_system)(enum efi_reset type, size_t status, size_t size, void *data);
};

/* Section 4.3 */
struct efi_system_table {
	uint64_t header[3];
	void *before_input[3];
	struct efi_text_input *input;
	void *output_handle;
	struct efi_text_output *output;
	void *standard_error[2];
	struct efi_runtime_services *runtime;
	struct efi_boot_services *boot;
};

/* Section 9.1 */
#define EFI_LOADED_IMAGE_GUID \
	EFI_GUID(0x5b1b31a1, 0x9562, 0x11d2, 0x8e, 0x3f, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b)

struct efi_loaded_image {
	uint32_t revision;
	void *parent, *system_table, *device, *file_path, *reserved;
	uint32_t options_size;
	uint16_t *options;
	void *base;
	uint64_t size;
};

/* Section 3.3 */
#define EFI_GLOBAL_GUID \
	EFI_GUID(0x8be4df61, 0x93ca, 0x11d2, 0xaa, 0x0d, 0x00, 0xe0, 0x98, 0x03, 0x2b, 0x8c)

/* Section 13.2 */
#define EFI_LOAD_FILE2_GUID \
	EFI_GUID(0x4006c0c1, 0xfcb3, 0x403e, 0x99, 0x6d, 0x4a, 0x6c, 0x87, 0x24, 0xe0, 0x6d)

struct efi_load_file {
	EFIAPI size_t (*load)(struct efi_load_file *self, const void *path, uint8_t boot_policy,
			      size_t *size, void *buffer);
};

/* Section 37.7 */
#define EFI_MEMORY_ATTRIBUTE_GUID \
	EFI_GUID(0xf4560cf6, 0x40ec, 0x4b4a, 0xa1, 0x92, 0xbf, 0x1d, 0x57, 0xd0, 0xb1, 0x89)
#define EFI_MEMORY_NO_EXECUTE 0x4000

struct efi_memory_attribute {
	void *get, *set;
	EFIAPI size_t (*clear)(struct efi_memory_attribute *self, void *base, uint64_t size,
			       uint64_t attributes);
};

/* Section 13.5 */
struct efi_file {
	uint64_t revision;
	EFIAPI size_t (*open)(struct efi_file *self, struct efi_file **file, const uint16_t *name,
			      uint64_t mode, uint64_t attributes);
	EFIAPI size_t (*close)(struct efi_file *self);
	EFIAPI size_t (*remove)(struct efi_file *self);
	EFIAPI size_t (*read)(struct efi_file *self, size_t *size, void *buffer);
};

/* Section 13.4 */
#define EFI_FILE_SYSTEM_GUID \
	EFI_GUID(0x964e5b22, 0x6459, 0x11d2, 0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b)

struct efi_file_system {
	uint64_t revision;
	EFIAPI size_t (*open_volume)(struct efi_file_system *self, struct efi_file **root);
};

/* Section 10.2. A path is a row of nodes that each start with this. */
#define EFI_DEVICE_PATH_GUID \
	EFI_GUID(0x09576e91, 0x6d3f, 0x11d2, 0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b)

struct efi_path_node {
	uint8_t type, subtype, length[2];
};

#define NODE_MEDIA 4
#define MEDIA_VENDOR 3
#define MEDIA_FILE 4
#define NODE_END 0x7f
#define END_ENTIRE 0xff

/* Section 13.9 */
#define EFI_BLOCK_IO_GUID \
	EFI_GUID(0x964e5b21, 0x6459, 0x11d2, 0x8e, 0x39, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b)

struct efi_block_io {
	uint64_t revision;
	struct efi_medium {
		uint32_t id;
		uint8_t removable, present, partition;
	} * medium;
	void *before_flush[3];
	EFIAPI size_t (*flush)(struct efi_block_io *self);
};

/* Section 13.7 */
#define EFI_DISK_IO_GUID \
	EFI_GUID(0xce345171, 0xba0b, 0x11d2, 0x8e, 0x4f, 0x00, 0xa0, 0xc9, 0x69, 0x72, 0x3b)

struct efi_disk_io {
	uint64_t revision;
	EFIAPI size_t (*read)(struct efi_disk_io *self, uint32_t medium, uint64_t offset,
			      size_t size, void *buffer);
	EFIAPI size_t (*write)(struct efi_disk_io *self, uint32_t medium, uint64_t offset,
			       size_t size, const void *buffer);
};

EFIAPI size_t efi_main(void *handle, struct efi_system_table *system);
