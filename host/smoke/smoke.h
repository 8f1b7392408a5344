/* Booting one kernel on CPU models of QEMU, and finding out why it died. */
#pragma once

#include "host/kernel/kernel.h"
#include "qemu/qemu.h"

/*
 * subject.c
 *
 * The kernel of a smoke test, made ready for QEMU, and what is known of it without a boot.
 */

struct subject {
	const char *path; /* as the user gave it */
	char *scratch;
	char *bzimage, *initrd;
	char *config;		  /* or NULL */
	struct feature_set needs; /* by the scan */
	struct scan_symbols *symbols;
	bool symbols_tried;
};

/* Takes any kernel that holds a bzImage. Says what is wrong. */
int subject_open(const char *path, struct subject *subject);
void subject_close(struct subject *subject);

/* They are read at the first call, since only a death needs them. NULL if they can't be. */
const struct scan_symbols *subject_symbols(struct subject *subject);

/*
 * diagnose.c
 *
 * From how a boot ended to a verdict, a cause, and whose fault it is.
 */

enum smoke_verdict {
	SMOKE_BOOTED,
	SMOKE_ILLEGAL_INSTRUCTION,
	SMOKE_PANIC,
	SMOKE_HANG,
};

enum blame {
	BLAME_NOBODY,
	BLAME_KERNEL,
	BLAME_QEMU,
};

struct diagnosis {
	enum smoke_verdict verdict;
	enum blame blame;
	const char *instruction; /* its mnemonic; this and the rest may be NULL, 0 or none */
	enum feature feature;
	char *symbol;
	uint64_t address;
	char *reason;
	struct feature_set
		missing; /* what the scan says it needs and the model isn't meant to have */
};

void diagnose(struct subject *subject, const struct qemu_model *model,
	      const struct direct_boot *boot, struct diagnosis *diagnosis);
void diagnosis_free(struct diagnosis *diagnosis);

/* TBM's prefix is the opcode of POP with a reserved field set, and QEMU ignores that field. */
bool runs_astray(const struct subject *subject, const struct qemu_model *model);

const char *smoke_verdict_name(enum smoke_verdict verdict);

/*
 * smoke.c
 *
 * A smoke test: one kernel, booted on each of some CPU models.
 */

struct smoke_row {
	const char *name; /* of the CPU, as the user gave it */
	char *cpu;	  /* as QEMU takes it */
	struct qemu_model model;
	unsigned int level; /* that the model should have */
	struct direct_boot boot;
	struct diagnosis diagnosis;
};

struct smoke {
	struct subject subject;
	struct smoke_row *rows;
	size_t count;
};

/* Asks QEMU about each model, and keeps those of at least that level. Says what is wrong. */
int smoke_add_rows(struct smoke *smoke, const struct strlist *models, unsigned int level);
/* Boots and diagnoses every row, so many at once. The model and the files in "how" are ignored. */
int smoke_run(struct smoke *smoke, const struct boot_options *how, uint32_t jobs);
/* Writes each row's console to FOLDER/MODEL.log. */
int smoke_save_consoles(const struct smoke *smoke, const char *folder);
void smoke_free(struct smoke *smoke);

void smoke_print_text(const struct smoke *smoke);
void smoke_print_json(const struct smoke *smoke);
size_t smoke_count_blamed(const struct smoke *smoke, enum blame blame);
