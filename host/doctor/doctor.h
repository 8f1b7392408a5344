/*
 * What will and won't work for a sweep on this machine, found without a reboot (docs/install.md).
 */
#pragma once

#include "host/base/base.h"
#include "lib/machine.h"

/* From the best to the worst. */
enum doctor_verdict {
	DOCTOR_PASS,
	DOCTOR_WARN, /* a sweep works, and tells less or needs a person */
	DOCTOR_UNKNOWN,
	DOCTOR_FAIL,
};

struct doctor_check {
	const char *name;
	enum doctor_verdict verdict;
	char *message;
	char *fix; /* or NULL */
};

struct doctor {
	ARRAY_OF(struct doctor_check) checks;
	double slot_seconds;
};

/* The checks of the loader, the store, the watchdog and the drivers. They need the live machine. */
void doctor_check_booting(struct doctor *doctor);
/* Those of the counters, RAPL, MSRs, the mains and noise. */
void doctor_check_measuring(struct doctor *doctor, const struct machine *machine);
/* Of a slot with the default keys. */
int doctor_estimate_slot(struct doctor *doctor);

/* fix may be NULL. */
void doctor_add(struct doctor *doctor, const char *name, enum doctor_verdict verdict,
		const char *message, const char *fix);
enum doctor_verdict doctor_verdict(const struct doctor *doctor);
void doctor_print_text(const struct doctor *doctor);
void doctor_print_json(const struct doctor *doctor);
void doctor_free(struct doctor *doctor);
