/* What differs between Intel's CPU models: their counters, units, limits and idle states. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MSR_PLATFORM_INFO 0xce
#define MSR_PKG_CST_CONFIG_CONTROL 0xe2

enum idle_counter {
	/* Of a CPU */
	COUNTER_TSC,
	COUNTER_APERF,
	COUNTER_MPERF,
	COUNTER_SMI,
	/* Of a core */
	COUNTER_CC1,
	COUNTER_CC3,
	COUNTER_CC6,
	COUNTER_CC7,
	/* Of a package */
	COUNTER_PC2,
	COUNTER_PC3,
	COUNTER_PC6,
	COUNTER_PC7,
	COUNTER_PC8,
	COUNTER_PC9,
	COUNTER_PC10,
	COUNTER_COUNT,
};

#define COUNTER_BIT(counter) (1U << (counter))

struct idle_counter_kind {
	const char *name;
	const char *pmu, *event;
	uint32_t msr; /* on most models: see family_counter_msr() */
	int level;    /* 6 for C6 and PC6 */
};

extern const struct idle_counter_kind idle_counter_kinds[COUNTER_COUNT];

/* From C6 and PC6 on, the power to the core or to most of the package is cut. */
#define DEEP_LEVEL 6

enum family_trait {
	RAPL_PACKAGE = 1 << 0,
	RAPL_CORES = 1 << 1,
	RAPL_GRAPHICS = 1 << 2,
	RAPL_DRAM = 1 << 3,
	RAPL_FIXED_DRAM_UNIT = 1 << 4, /* 2^-16 J, whatever the unit register says */
	RAPL_MICROJOULES = 1 << 5,     /* the unit is 2^N microjoules, not 2^-N joules */
	PC6_AT_PC7 = 1 << 6,
	CC6_OF_XEON_PHI = 1 << 7,
	ODD_BUS_CLOCK = 1 << 8, /* it is not 100 MHz */
};

struct idle_family {
	uint32_t counters; /* the residency counters, as COUNTER_BIT()s */
	uint32_t traits;
	int deepest_hint;      /* that the family's parts offer; NO_HINT if not known */
	const uint8_t *limits; /* for family_package_limit() */
};

struct idle_model {
	uint32_t number; /* in family 6; see IN_FAMILY() for the others */
	const char *name;
	const struct idle_family *family;
	const char *table_in; /* a Linux release whose intel_idle has a table for it, or NULL */
};

/* The Linux release against which a table_in of NULL was checked. */
#define MODELS_CHECKED_AGAINST "7.2"

#define NO_HINT (-1)
#define LIMIT_UNKNOWN (-1)
#define LIMIT_NONE 127

/* NULL if it is not known. */
const struct idle_model *model_find(uint32_t family, uint32_t number);
/* The registers that Intel's recent models share, to try on a newer one. */
extern const struct idle_family family_unknown;

/* 0 if the family lacks the counter. */
uint32_t family_counter_msr(const struct idle_family *family, enum idle_counter counter);
/* The level of its deepest package state; 0 if it counts none. */
int family_deepest_package(const struct idle_family *family);
/* The deepest package level that MSR 0xE2 allows, LIMIT_NONE or LIMIT_UNKNOWN. */
int family_package_limit(const struct idle_family *family, uint64_t config);

/* The C-state of an MWAIT hint as CPUID leaf 5 counts them: 1 for 0x00 and 0x01, 7 for 0x60. */
static inline int hint_depth(int hint)
{
	return hint == NO_HINT ? 0 : (((hint >> 4) & 0xf) + 1) & 0xf;
}
