/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "lib/strlist.h"

#include <stddef.h>
#include <stdint.h>

/*
 * archive.c
 *
 * The initramfs of a candidate.
 */

/* Whether one archive serves both. */
bool archive_same_for(const struct candidate *a, const struct candidate *b);
/* Gathers what the candidate adds to the image, its modules and firmware, in the folder root. */
int archive_stage(const struct bundle *bundle, const struct candidate *candidate, const char *root);
int archive_write(const char *path, const char *root, const struct strlist *plan);

/*
 * boot-line.c
 *
 * The kernel's command line: the variant's words, among those that a slot needs.
 */

/* Fills the entry's cmdline, init_arguments and armed. */
void boot_line_compose(const struct bundle *bundle, const struct candidate *candidate,
		       struct boot_entry *entry);
/* Says so if the kernel would cut the line, and warns of words that will not arrive as written. */
int boot_line_check(const struct bundle *bundle, const struct candidate *candidate);

/*
 * configs.c
 *
 * How the variants' kernel configs differ, for the report.
 */

/* Adds "config" records: for each variant with a config, the symbols that not all agree on. */
void configs_write_differences(const struct bundle *bundle, struct strlist *records);

/*
 * home.c
 *
 * What a variant takes from home.
 */

/* With spaces between, in new memory. */
char *home_words_for(const struct bundle *bundle, const struct variant *variant);
bool home_gives_drivers(const struct bundle *bundle, const struct variant *variant);
/* Adds home's records of modules, firmware and devices, but for those that the variant does
 * without. */
void home_records_for(const struct bundle *bundle, const struct variant *variant,
		      struct strlist *records);
/* Writes HOME_PATH below root: the modules to load, and the devices that must get a driver. */
int home_stage(const struct strlist *records, const struct strlist *drivers, const char *root);
/* Warns of names in home.without that home does not have. */
void home_check(const struct bundle *bundle);

/*
 * microcode.c
 *
 * Early microcode, which a kernel takes from the start of its archive (docs/recovery.md).
 */

/* Checks that file's microcode and keeps it for the archive that is gathered in that folder. */
int microcode_stage(const char *path, const char *root);
/* Adds what was kept, to an archive that is still empty. */
void microcode_add(struct cpio *cpio, const char *root);

/*
 * modules.c
 *
 * Picking the modules that an archive needs out of a kernel's modules folder.
 */

struct module_request {
	const char *folder;
	const char *release;
	const struct strlist *wanted;	/* names or aliases; the kernel may lack any of them */
	const struct strlist *required; /* it must have these, as modules or built in */
	const struct home *home;	/* whose drivers to add */
	struct strlist *drivers;	/* gets the modules that stand for those */
};

/*
 * Puts those modules, unpacked and with all that they depend on, and their indexes into
 * ROOT/lib/modules/RELEASE. It may use ROOT.index too. The modules folder is only read.
 */
int modules_stage(const struct module_request *request, const char *root);

/*
 * netconsole.c
 *
 * Records over the network, for diskless slots (docs/lab.md).
 */

/* The receiver that the sweep names; "" if there is none, or if the target can't reach it. */
const char *netconsole_receiver(const struct bundle *bundle);
bool wants_netconsole(const struct bundle *bundle, const struct variant *variant);
int netconsole_check(const struct bundle *bundle, const struct candidate *candidate);
/* Adds the drivers, if any variant wants it. */
void netconsole_modules(const struct bundle *bundle, struct strlist *names);

/*
 * planner.c
 *
 * From a sweep and its candidates to the records of its plan.
 */

/* The plan as the archive carries it. Rejected candidates get no slot. */
int planner_write(const struct bundle *bundle, struct strlist *records);
/* The modules that the sweep's probes and loads declare. */
void planner_modules(const struct bundle *bundle, struct strlist *names);

/*
 * runs.c
 *
 * How a slot's time is split.
 */

/* The sweep's "runs" if it sets them, else as many as give the night's narrowest intervals. */
uint32_t runs_for(const struct bundle *bundle);
