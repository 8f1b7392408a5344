/* The machine that boots the kernels: its CPU, idle states, disks, firmware and watchdog. */
#pragma once

#include "host/base/base.h"
#include "lib/machine.h"
#include "lib/macro.h"
#include "lib/place.h"
#include "probes/conditions/conditions.h"
#include "probes/cpu/cpu.h"
#include "probes/idle/idle.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * boot-option.c
 *
 * The firmware's Boot#### variables. Nothing is printed.
 */

struct partition;

struct boot_option {
	bool active;
	char *description;
	/* The first is a UUID. Both are NULL for a network, or a whole device such as a stick. */
	char *partition, *file;
};

/* As efivarfs names it, in new memory. */
char *boot_option_variable(uint16_t number);
/* False if there is no such entry, or it is damaged. */
bool boot_option_read(uint16_t number, struct boot_option *option);
/* The entry that started this system. */
bool boot_option_read_current(struct boot_option *option);
/* file and argument are ASCII, and argument may be NULL. BootOrder stays as it is. */
int boot_option_write(uint16_t number, const char *description, const struct partition *partition,
		      const char *file, const char *argument);
/* Finds an entry with that description, whether BootOrder lists it or not. */
bool boot_option_find(const char *description, uint16_t *number);
void boot_option_free(struct boot_option *option);

#define auto_boot_option CLEANUP(boot_option_free)

/*
 * boot-order.c
 *
 * What the firmware boots by itself. Nothing is printed.
 */

/* A number that no entry has, and that BootOrder does not list. */
uint16_t boot_order_free_number(void);
/* Takes a number out, where the firmware has put it in. */
int boot_order_forget(uint16_t number);
/*
 * The description, in new memory, of another system that the firmware boots before this one; or
 * NULL. exists tells whether that partition, by its UUID, has the file.
 */
char *boot_order_rival(bool (*exists)(const char *partition, const char *file));

/*
 * cpu/march.c
 *
 * The names that compilers take after -march=, and which of them suits a CPU best.
 */

/* The CPUs for which a name is advised. */
enum march_for {
	FOR_NONE, /* another name for the same features, or one that only GCC or only Clang has */
	FOR_ANY,
	FOR_INTEL,
	FOR_AMD,
};

struct march {
	const char *name;
	const char *base;    /* the name whose features it starts from; NULL for x86-64 itself */
	const char *adds;    /* with spaces between; "-sgx" takes one away */
	const char *kconfig; /* the line of a .config that selects it, or NULL */
	enum march_for advised;
	bool recent; /* GCC 12 doesn't have it */
};

/* Ends with an empty row. */
extern const struct march march_table[];

/* In any letter case, and with or without "-march=". NULL if there is no such name. */
const struct march *march_find(const char *name);
struct feature_set march_features(const struct march *march);
/* As CPUID spells it; empty unless the name is advised for one vendor. */
const char *march_vendor(const struct march *march);

enum march_limit {
	MARCH_ANY,
	MARCH_NOT_RECENT,
	MARCH_WITH_KCONFIG,
};

/* Goes by the features and the vendor, never by the model. NULL for a CPU below x86-64. */
const struct march *march_best(const struct processor *processor, enum march_limit limit);
/* Whether the CPU may have all that a compiler would use with that name. */
bool march_is_not_ruled_out(const struct march *march, const struct processor *processor);
/* What to give as KCFLAGS, in new memory: the name, without what a kernel must not use. */
char *march_flags(const char *name, struct feature_set features);
/* Whether a kernel from kernel.org has the symbol too, up to Linux 6.14. */
bool march_kconfig_is_upstream(const struct march *march);

/*
 * cpu/cpu.c
 *
 * A CPU as the user names it: this machine's, a -march name, or a file (docs/inputs.md).
 */

#define CPU_OPTION_HELP \
	"host (the default), a -march name, a QEMU model, or a file that describes one"

struct cpu {
	struct processor processor;
	const char *source;	    /* as "bootvet cpu --json" gives it, or "qemu" */
	const struct march *named;  /* where the source is or gives a -march name */
	bool partial;		    /* the source is, or may be, a part of a longer list */
	unsigned int highest_level; /* where the source tells that, but not the features; else 0 */
};

/* NULL is "host", and "-" is standard input. Says what is wrong. */
int cpu_open(const char *what, struct cpu *cpu);
/* As QEMU's -cpu takes it, in new memory. NULL, with a message, for a bad file. */
char *cpu_as_qemu_model(const char *what);

/* False where the source leaves a feature open that would raise the level. */
bool cpu_level(const struct cpu *cpu, unsigned int *level);
/*
 * The name to build with: the given one, else the best. NULL below x86-64, or if too little shows.
 */
const struct march *cpu_march(const struct cpu *cpu, enum march_limit limit);
/* "Intel Pentium G4400 (x86-64-v2)", in new memory. */
char *cpu_title(const struct cpu *cpu);
/* What to give in place of a source that leaves features open. */
const char *cpu_better_source(void);

/*
 * drive.c
 *
 * This machine's disks and partitions, as sysfs and libblkid tell of them.
 */

/* A partition of a real disk: one that firmware and the init see as it is. */
struct partition {
	char node[80]; /* "/dev/sda2" */
	char disk[64]; /* "sda" */
	uint64_t offset, size;
};

/* False for a whole disk, and for LVM, RAID, dm-crypt, loop devices and what lies on them. */
bool partition_find(dev_t device, struct partition *partition);
/* Whether that folder of sysfs is a dm-crypt device, or lies on one. */
bool device_is_encrypted(const char *folder);
/* One of libblkid's values ("TYPE", "UUID", "PART_ENTRY_UUID") in new memory, or NULL. */
char *device_tag(const char *node, const char *tag);
/* Gives the first known signature on it, or NULL. Fails quietly if it can't be read. */
int device_signature(const char *node, char **signature);
/* The nodes of all disks, partitions and mapped devices. */
void devices_list(struct strlist *nodes);

int drive_open(const char *disk, int flags);
/* Says so if the disk can't be read. */
int drive_identify(const char *disk, struct disk_identity *identity);
/* Adds each disk that is the place's, as far as size, table and serial number tell. */
void drives_like(const struct place *place, struct strlist *disks);
/* Adds each disk that has that sweep's store at the place. */
void drives_with_store(const struct place *place, uint64_t sweep, struct strlist *disks);

/* Adds the modules that drive the devices between the CPU and the disk. */
void drive_modules(const char *disk, struct strlist *modules);
/* As the pre-flight names it, or NULL for a bus that it doesn't know. */
const char *drive_bus(const char *disk);

/*
 * firmware.c
 *
 * UEFI variables, through libefivar. A name ends with its GUID, as in efivarfs. Nothing is printed.
 */

#define FIRMWARE_VARIABLES "/sys/firmware/efi/efivars"
#define FIRMWARE_GLOBAL_GUID "8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define GLOBAL_VARIABLE(name) name "-" FIRMWARE_GLOBAL_GUID
#define SHIM_VARIABLE(name) name "-605dab50-e046-4300-abb6-3dd810dd8b23"
/* systemd's Boot Loader Interface */
#define LOADER_VARIABLE(name) name "-4a67b082-0a4c-41cf-b6c7-440b29bb8c4f"

bool firmware_is_uefi(void);
bool firmware_secure_boot(void);
/* Whether efivarfs is mounted; and whether for writing. */
bool firmware_shows_variables(void);
bool firmware_takes_variables(void);

/* The room for more variables, or UINT64_MAX where the kernel doesn't tell. */
uint64_t firmware_free_bytes(void);

bool firmware_has(const char *name);
/* The value in new memory, or NULL. */
uint8_t *firmware_get(const char *name, size_t *size);
/* Fails unless the value has exactly that size. */
int firmware_read(const char *name, void *value, size_t size);
/* A UTF-16 value as ASCII, in new memory, or NULL. */
char *firmware_read_text(const char *name);
/* These make a variable that outlasts a reboot. */
int firmware_write(const char *name, const void *value, size_t size);
int firmware_write_text(const char *name, const char *ascii);
/* One that isn't there is no error. */
int firmware_remove(const char *name);

/*
 * home/home.c
 *
 * What the machine's usual system has, and a slot needs to be like it (docs/home.md).
 */

/*
 * The records are "word text=", "module name=", "blacklist name=", "firmware file= module=", and
 * those of devices_survey() that have a driver, with module= and out_of_tree=.
 */
struct home {
	struct strlist records;
	char *firmware; /* the folder that those files lie below; NULL if home is not known */
};

/* Of the machine whose files lie below root. What can't be read is left out. */
void home_read(struct home *home, const char *root);
/* Adds that field of each record of that type. */
void home_list(const struct home *home, const char *type, const char *key, struct strlist *values);
void home_free(struct home *home);
/* The name of a word or a module, with '_' for '-', in new memory. */
char *home_word_name(const char *word);
/* The name by which a driver asks for that file below /lib/firmware, in new memory. */
char *home_firmware_name(const char *file);

/*
 * idle/input.c
 *
 * Captures as the idle command takes them. Each function says what is wrong.
 */

/*
 * Reads one capture or paste, or an earlier and a later one. "-" is the standard input. If each of
 * two is a measurement of its own, as turbostat's are, the earlier one fills in before.
 */
int study_from_captures(const struct strlist *paths, struct idle_study *study,
			struct idle_study *before);

/*
 * A study, for people and for programs.
 */

void study_print(const struct idle_study *study);
json_t *study_json(const struct idle_study *study);

/*
 * idle/recorder.c
 *
 * A machine that reads another and keeps each value, so a capture holds what its readers need.
 */

struct recording {
	struct strlist paths, texts; /* in the order of their first reading, with nothing private */
	void *index;
	bool lacks_msrs; /* the CPU has them, and they could not be read */
};

void recording_free(struct recording *recording);

/* Reads all that a capture holds. */
int record_machine(const struct machine *machine, struct recording *recording);
/* A PATH:VALUE line for each line of each value. */
void recording_print(FILE *out, const struct recording *recording);

/*
 * target.c
 *
 * The machine that will boot a sweep. Its medium describes it once, and the rest only reads it.
 */

enum target_place {
	TARGET_ELSEWHERE,
	TARGET_THIS_MACHINE,
	TARGET_QEMU,
};

/* What the bundle must know of the loader that starts the kernels. */
struct loader_traits {
	const char *name;
	bool needs_efi_stub; /* it starts a kernel as an EFI program */
	bool diskless;	     /* its slots have no store, and their records leave by the console */
	/* Characters of a command line that it can't pass on unchanged, or NULL. */
	const char *alters;
};

/* A text that is NULL, or a number that is 0, is not known. */
struct target {
	enum target_place place;
	const char *cpu; /* as "bootvet check --cpu" takes it; for QEMU, as its -cpu does */
	bool counts;	 /* QEMU counts instructions, in place of timing the loads */
	bool kvm;	 /* QEMU does not emulate that CPU */
	uint64_t memory_mib;
	const char *disk; /* the store's bus: virtio, ahci, nvme, usb, mmc, or "VMD nvme" and "VMD
			     ahci" */
	struct loader_traits loader;
	bool loader_arms; /* it is able to arm a watchdog, as GRUB in lockdown is not */

	char *qemu;		  /* one line that names every choice of the virtual machine */
	char *microcode;	  /* the file that its own system has for this CPU */
	char *microcode_revision; /* that it runs at home */
	char *capture;		  /* the file in its description */
	struct home home;
};

/* Fills in what can be read of the machine whose files lie below root: "" for this one. */
void target_read_machine(struct target *target, const char *root);
/* Whether its CPU is the one that bootvet runs on. */
bool target_has_this_cpu(const struct target *target);
void target_free(struct target *target);

/* home/description.c: this machine as a new folder, and such a folder as a target elsewhere. */
int target_write_description(const struct target *target, const char *folder);
int target_read_description(struct target *target, const char *folder);

/*
 * volume.c
 *
 * The mounted file system that holds a folder.
 */

struct volume {
	char *folder; /* with no link in it */
	char *inside; /* the same from the file system's root: "", or "/boot" */
	char *type;
	char *uuid; /* NULL unless it lies on a partition */
	struct partition partition;
	uint64_t free_bytes;
	bool read_only;
	bool encrypted; /* dm-crypt lies somewhere below it */
};

/* Fails quietly, with -ENOENT, if there is no such folder. */
int volume_open(const char *folder, struct volume *volume);
/* NULL if a file written there stays on its sectors, where loaders can write it; else why not. */
char *volume_objection(const struct volume *volume);
/* The room that one more kernel like those in that folder takes, with its initramfs. */
uint64_t room_for_kernel_update(const char *folder);
/* Whether that folder is on the file system with that UUID now. */
bool volume_is_at(const char *folder, const char *uuid);
/* Adds the mount points of the EFI system partitions; with a partition's UUID, only its own. */
void volumes_list_esps(const char *partition_uuid, struct strlist *folders);
/* Adds those of the extended boot loader partitions (XBOOTLDR) that have FAT. */
void volumes_list_xbootldr(struct strlist *folders);
/* Whether the volume's partition has that type of a GPT. An ESP may also be an MBR's. */
bool volume_has_type(const struct volume *volume, const char *type);
/* Where on its disk an open file lies. Fails quietly; with -E2BIG if it is in too many pieces. */
int volume_map_file(const struct volume *volume, int fd, uint64_t size, struct store_map *map);
void volume_close(struct volume *volume);

#define auto_volume CLEANUP(volume_close)

/*
 * windows.c
 *
 * Whether a Windows on this machine is hibernated. Fast Startup, its default, hibernates at each
 * shutdown. It then remembers the FAT partitions as they were.
 */

enum windows_state {
	WINDOWS_OFF, /* or there is none */
	WINDOWS_UNKNOWN,
	WINDOWS_HIBERNATED,
};

/* Of one partition, or a file that holds one. why is set, in new memory, unless it is off. */
enum windows_state windows_state_of(const char *node, char **why);
/* The worst of all partitions. */
enum windows_state windows_state(char **why);
/* Whether Windows would have that volume mounted. */
bool windows_mounts(const struct volume *volume);

/*
 * watchdog/chip.c
 *
 * A machine's hardware watchdog: which it is, and the register accesses that start and stop it.
 */

enum chip_kind {
	CHIP_NONE,
	CHIP_WDAT,
	CHIP_TCO_LPC,	/* behind the LPC bridge, up to Broadwell */
	CHIP_TCO_SMBUS, /* behind the SMBus controller, from Skylake on */
	CHIP_I6300ESB,
	CHIP_SP5100,
	CHIP_KINDS
};

struct chip {
	enum chip_kind kind;
	/* Recipes (lib/recipe.h). Both are NULL if only the kernel's driver may touch it. */
	char *arm, *disarm;
};

/* Only reads, below that folder: "/sys". Without root rights it finds no recipes. */
void chip_identify(const char *sysfs, uint32_t seconds, struct chip *chip);
void chip_of_q35(uint32_t seconds, struct chip *chip);
void chip_free(struct chip *chip);

/* Between the files that identify one. */

/* The configuration space of a PCI function on bus 0. */
struct pci_function {
	uint32_t address; /* device << 11 | function << 8 */
	size_t size;	  /* 64 without root rights */
	uint32_t words[64];
};

bool pci_function_read(const char *sysfs, unsigned int device, unsigned int function,
		       struct pci_function *pci);
/* Makes both recipes stop unless that register holds at boot what it holds now. */
void chip_expect(struct chip *chip, const struct pci_function *pci, unsigned int offset,
		 unsigned int width);
void recipe_add_write(char **recipe, char space, unsigned int width, uint32_t address,
		      uint32_t value, uint32_t mask);

/* These return whether the search ends there. */
bool wdat_identify(const char *sysfs, uint32_t seconds, struct chip *chip);
bool tco_identify(const char *sysfs, uint32_t seconds, struct chip *chip);
