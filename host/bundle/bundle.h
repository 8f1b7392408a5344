/* From candidates to a bundle: the pre-flight, the payloads, the plan and the archives. */
#pragma once

#include "host/build/build.h"
#include "host/results/results.h"
#include "host/sweep/sweep.h"
#include "host/target/target.h"
#include "lib/diskless.h"
#include "lib/plan.h"
#include "lib/strlist.h"
#include "probes/payload/payload.h"

/*
 * payload/writer.c
 *
 * Writes one image (probes/payload/payload.h). Errors are kept, and said once.
 */

/* What images take up once they are unpacked. */
struct payload_bulk {
	uint64_t bytes, files;
};

struct payload_writer;

/* The image starts at that offset of the file. excluded has patterns for what to leave out. */
struct payload_writer *payload_writer_open(int fd, uint64_t offset, const struct strlist *excluded);
/* From now on a mode that is not private is 755 or 644, whichever umask made the file. */
void payload_writer_level_modes(struct payload_writer *writer);
/* Names are absolute paths in the payload's root; "" is the root itself. */
void payload_writer_add_link(struct payload_writer *writer, const char *name, const char *target);
/* A file, or a folder with all that it holds. Only a link that path itself names is followed. */
void payload_writer_add_path(struct payload_writer *writer, const char *name, const char *path);
/* What an archive holds, below the folder name. */
void payload_writer_add_archive(struct payload_writer *writer, const char *name, const char *path);
/* Adds to bulk. An image with no member has the size 0. */
int payload_writer_close(struct payload_writer *writer, struct payload_image *image,
			 struct payload_bulk *bulk);

/*
 * payload/payloads.c
 *
 * A sweep's payloads on the host: their images, and what they need of the target.
 */

/* What packing has found out about one of them. */
struct packed_load {
	uint64_t ram_mib;	       /* that it needs on the target */
	struct sweep_section settings; /* for the plan, beside the load's own keys */
};

struct payloads {
	struct packed_load *loads; /* by the sweep's payloads */
	size_t load_count;
	char *path;	/* the file that holds the images, or NULL */
	uint64_t bytes; /* of those */
	struct payload_image *images;
	size_t image_count;

	bool in_archives;	/* and not on a partition */
	uint64_t scratch_bytes; /* the size that a scratch partition must have; 0 for none */
};

/* Writes the images of the loads that will run, and notes what the target needs. */
int payloads_gather(struct payloads *payloads, const struct sweep *sweep, const char *scratch);
/* The size that the partition must have, in whole MiB; 0 if the sweep needs none. */
uint64_t payloads_partition_bytes(const struct payloads *payloads, enum payload_use use);
/* Labels the partition as that sweep's, and fills it. Returns an errno and says nothing. */
int payloads_write(const struct payloads *payloads, const struct payload_area *area,
		   enum payload_use use, uint64_t sweep);
void payloads_free(struct payloads *payloads);

/*
 * bundle.c
 *
 * A bundle is a sweep's plan with every kernel and archive that it needs, ready for any medium.
 */

/* What a loader may add to a slot's command line: its own words, and the slot's number. */
#define LOADER_CMDLINE_RESERVE 80

/* How to boot one variant. */
struct boot_entry {
	char *kernel, *archive; /* from the root of the staged folder: "/bootvet/k0.efi" */
	char *cmdline;		/* the kernel's part, without the slot */
	char *init_arguments;	/* " -- ...", or "" */
	bool armed;		/* the loader arms the watchdog for it */
};

struct bundle {
	const struct sweep *sweep;
	const struct target *target;
	uint64_t id;
	struct candidate *candidates; /* by variant */
	size_t builds;		      /* how many kernels the cache lacked */
	struct payloads payloads;
	struct chip watchdog;	       /* with recipes only if the loader is to carry them out */
	enum watchdog_proof proof;     /* that this machine has given of it */
	struct sweep_section settings; /* for the plan: they add to [sweep], and override it */
	char *scratch;

	struct strlist records; /* the plan's */
	size_t archived;	/* how many of them the archives carry too */
	struct plan plan;
	uint32_t store_blocks;
	struct boot_entry *entries; /* by variant, once it is staged */
};

/*
 * Builds the kernels that the cache lacks, checks all that the sweep names, runs the pre-flight and
 * makes the plan. It writes only to the cache and to a scratch folder. The sweep and the target
 * must outlive the bundle.
 */
int bundle_make(struct bundle *bundle, const struct sweep *sweep, const struct target *target);
/* Puts the kernels and the archives into FOLDER/bootvet, and fills the entries. */
int bundle_stage(struct bundle *bundle, const char *folder);
/* As the kernel's console= takes it. */
const char *bundle_console(const struct bundle *bundle);
/* The file that the archives start with, or NULL. */
const char *bundle_microcode(const struct bundle *bundle);
/* home.c: what the slots take from home, as lines of a summary and as JSON. */
void bundle_print_home(FILE *out, const struct bundle *bundle);
json_t *bundle_home_json(const struct bundle *bundle);
bool bundle_has_rejected(const struct bundle *bundle);
void bundle_free(struct bundle *bundle);

#define auto_bundle CLEANUP(bundle_free)

/*
 * disk-drivers.c
 *
 * The drivers between a CPU and a store. Archives bring them, and the pre-flight checks them.
 */

struct disk_driver {
	const char *symbol, *module;
};

/* One layer of a bus. Any of its drivers will do on a real machine; QEMU's needs the first. */
struct disk_layer {
	const char *bus;
	struct disk_driver drivers[7]; /* up to one with no symbol */
};

/* Up to one with no bus. */
extern const struct disk_layer disk_layers[];

/* Adds the module of every such driver. */
void modules_for_disks(struct strlist *names);

/*
 * diskless.c
 *
 * A sweep whose slots have no store (docs/lab.md). Something else keeps the cursor and hands
 * out the slots, and the records leave by the console.
 */

struct diskless_boot {
	uint32_t slot;	     /* from 1 */
	const char *machine; /* passes machine_name_is_valid(); or NULL */
	bool power_off;	     /* end by power-off, not by reboot */
};

struct diskless_slot {
	const char *kernel, *archive; /* below the staged folder: "bootvet/k0.efi" */
	char *cmdline;		      /* whole */
};

/* Puts the kernels, the archives and DISKLESS_PLAN_LOG into the folder. */
int diskless_stage(struct bundle *bundle, const char *folder);

/* After diskless_stage(). The paths live as long as the bundle. */
void diskless_slot(const struct bundle *bundle, const struct diskless_boot *boot,
		   struct diskless_slot *slot);
void diskless_slot_free(struct diskless_slot *slot);

/*
 * The line, in new memory, to log when a slot is handed out (type "try") or passed over ("pass"),
 * or with slot 0 when the machine is through ("home"). machine may be NULL.
 */
char *diskless_loader_line(uint64_t sweep, uint32_t slot, const char *type, const char *machine);

#define auto_diskless_slot CLEANUP(diskless_slot_free)

/*
 * order.c
 *
 * The order of the slots. Each of "boots" rounds holds every variant once. The baseline opens each
 * round, comes back after at most ANCHOR_SPACING others, and closes the sweep.
 */

#define ANCHOR_SPACING 8
/* A guess, for the firmware and the kernel. */
#define REBOOT_SECONDS 30

/* How many slots the baseline and that many other variants take. */
size_t order_length(size_t others, uint32_t boots);
/* Fills order_length() places. */
void order_fill(uint32_t baseline, const uint32_t *others, size_t count, uint32_t boots,
		uint32_t *order);
/* Says so if the sweep has more slots than a plan can hold. Looks at no kernel. */
int planner_check_size(const struct sweep *sweep);
/* A rough guess at the time that a slot of the variant takes on a real machine. */
double slot_likely_seconds(const struct sweep *sweep, const struct variant *variant);

/*
 * payload/named.c
 *
 * Partitions that the user names, for a machine that gets no new one.
 */

/* What the sweep names for that use, or "". */
const char *payloads_partition(const struct sweep *sweep, enum payload_use use);
/* Refuses a load that needs a disk, if the target's slots touch none. */
int payloads_check_diskless(const struct sweep *sweep, const struct target *target);
/*
 * Decides whether the payloads go into the archives, and checks the partitions, which it only
 * reads. Any target but this machine has a disk of its own or none, and may name no partition.
 */
int payloads_choose_home(struct payloads *payloads, const struct sweep *sweep,
			 const struct target *target);
/* Checks them again, and gives them to the sweep of that id. */
int payloads_write_named(const struct payloads *payloads, const struct sweep *sweep, uint64_t id);

/*
 * watchdog.c
 *
 * The watchdog that a loader arms, so that a hang before the init ends in a reset
 * (docs/recovery.md). A loader disarms first, on every boot, since a watchdog may outlast a reset
 * and home would not feed it. It arms last, just before a slot's kernel starts, and disarms again
 * if that fails.
 */

/* Fills the bundle's watchdog, and the settings that tell the init of it. */
void watchdog_choose(struct bundle *bundle);
/* The sweep's watchdog_timeout in seconds, or 0 if it has "watchdog = off". */
uint32_t watchdog_timeout(const struct sweep *sweep);
/* Whether its slots start the rescue shell, which nothing may cut short. */
bool watchdog_waits_for_person(const struct variant *variant);

/* Whether there is evidence that the candidate has the chosen watchdog's driver. */
bool watchdog_has_driver(const struct bundle *bundle, const struct candidate *candidate);
bool watchdog_loader_arms(const struct bundle *bundle, const struct candidate *candidate);
/* Which hangs will be recovered from and which need the power button: lines, in new memory. */
char *watchdog_explain(const struct bundle *bundle);

/*
 * proof.c
 *
 * What has been seen of this machine's watchdog. Nothing else can tell whether it works.
 */

#define SAVED_RESULTS "/var/lib/bootvet/results"
#define REHEARSAL_ADVICE "\"watchdog_rehearsal = on\" in a sweep tries it safely"

/* By the stores in that folder. It prints nothing. */
enum watchdog_proof watchdog_proof_saved(const char *folder);
/* A sentence without its full stop. */
const char *watchdog_proof_text(enum watchdog_proof proof);
