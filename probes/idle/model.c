/*
 * The facts are from Linux 7.2: model numbers from asm/intel-family.h, addresses from
 * asm/msr-index.h, hints from intel_idle.c, energy units from intel_rapl_common.c, and energy
 * domains and the codes of MSR 0xE2 from turbostat.c. Which counters a family has is from
 * arch/x86/events/intel/cstate.c and turbostat.c, less those for states that it can't ask for.
 */
#include "lib/macro.h"
#include "probes/idle/idle.h"

const struct idle_counter_kind idle_counter_kinds[COUNTER_COUNT] = {
	[COUNTER_TSC] = { "TSC", "msr", "tsc", 0x10, 0 },
	[COUNTER_APERF] = { "APERF", "msr", "aperf", 0xe8, 0 },
	[COUNTER_MPERF] = { "MPERF", "msr", "mperf", 0xe7, 0 },
	[COUNTER_SMI] = { "SMI", "msr", "smi", 0x34, 0 },
	[COUNTER_CC1] = { "C1", "cstate_core", "c1-residency", 0x660, 1 },
	[COUNTER_CC3] = { "C3", "cstate_core", "c3-residency", 0x3fc, 3 },
	[COUNTER_CC6] = { "C6", "cstate_core", "c6-residency", 0x3fd, 6 },
	[COUNTER_CC7] = { "C7", "cstate_core", "c7-residency", 0x3fe, 7 },
	[COUNTER_PC2] = { "PC2", "cstate_pkg", "c2-residency", 0x60d, 2 },
	[COUNTER_PC3] = { "PC3", "cstate_pkg", "c3-residency", 0x3f8, 3 },
	[COUNTER_PC6] = { "PC6", "cstate_pkg", "c6-residency", 0x3f9, 6 },
	[COUNTER_PC7] = { "PC7", "cstate_pkg", "c7-residency", 0x3fa, 7 },
	[COUNTER_PC8] = { "PC8", "cstate_pkg", "c8-residency", 0x630, 8 },
	[COUNTER_PC9] = { "PC9", "cstate_pkg", "c9-residency", 0x631, 9 },
	[COUNTER_PC10] = { "PC10", "cstate_pkg", "c10-residency", 0x632, 10 },
};

#define MSR_XEON_PHI_CC6 0x3ff

/* The meaning of each code in bits 3:0 of MSR 0xE2. A code that is left out is reserved. */
#define TO(level) ((level) + 1)
#define ANY TO(LIMIT_NONE)
static const uint8_t nehalem_limits[16] = { TO(0), TO(1), TO(3), TO(6), TO(7), [7] = ANY };
static const uint8_t sandy_limits[16] = { TO(0), TO(2), TO(6), TO(6), TO(7), TO(7), [7] = ANY };
static const uint8_t haswell_limits[16] = {
	TO(0), TO(2), TO(3), TO(6), TO(7), TO(7), TO(8), TO(9), ANY,
};
static const uint8_t xeon_limits[16] = { TO(0), TO(2), TO(6), TO(6), [7] = ANY };
static const uint8_t silvermont_limits[16] = {
	TO(0), TO(1), [4] = TO(4), [6] = TO(6), TO(7), [14] = TO(6), TO(7),
};
static const uint8_t airmont_limits[16] = { ANY, TO(1), TO(2), [6] = TO(6), TO(7) };
static const uint8_t goldmont_limits[16] = {
	ANY, TO(1), TO(3), TO(6), TO(7), TO(7), TO(8), TO(9), TO(10),
};

#define CC(level) COUNTER_BIT(COUNTER_CC##level)
#define PC(level) COUNTER_BIT(COUNTER_PC##level)
#define TO_PC6 (PC(2) | PC(3) | PC(6))
#define TO_PC10 (TO_PC6 | PC(7) | PC(8) | PC(9) | PC(10))
#define CLIENT (RAPL_PACKAGE | RAPL_CORES | RAPL_GRAPHICS)
#define SERVER (RAPL_PACKAGE | RAPL_DRAM)
#define FIXED_SERVER (SERVER | RAPL_FIXED_DRAM_UNIT)
#define FAMILY(name, ...) static const struct idle_family name = { __VA_ARGS__ }

FAMILY(nehalem, CC(3) | CC(6) | PC(3) | PC(6), ODD_BUS_CLOCK, 0x20, nehalem_limits);
FAMILY(sandy, CC(3) | CC(6) | CC(7) | TO_PC6 | PC(7), CLIENT, 0x30, sandy_limits);
FAMILY(sandy_x, CC(3) | CC(6) | CC(7) | TO_PC6, SERVER | RAPL_CORES, 0x30, sandy_limits);
FAMILY(ivy_x, CC(3) | CC(6) | TO_PC6, SERVER | RAPL_CORES, 0x20, sandy_limits);
FAMILY(haswell, CC(3) | CC(6) | CC(7) | TO_PC6 | PC(7), CLIENT, 0x32, haswell_limits);
FAMILY(haswell_l, CC(3) | CC(6) | CC(7) | TO_PC10, CLIENT, 0x60, haswell_limits);
FAMILY(haswell_x, CC(3) | CC(6) | TO_PC6, FIXED_SERVER, 0x20, haswell_limits);
FAMILY(skylake, CC(3) | CC(6) | CC(7) | TO_PC10, CLIENT | RAPL_DRAM, 0x60, haswell_limits);
FAMILY(skylake_x, CC(6) | PC(2) | PC(6), FIXED_SERVER, 0x20, xeon_limits);
FAMILY(ice, CC(6) | CC(7) | TO_PC10, CLIENT | RAPL_DRAM, 0x60, haswell_limits);
FAMILY(ice_x, CC(1) | CC(6) | PC(2) | PC(6), FIXED_SERVER, 0x20, xeon_limits);
FAMILY(sapphire, CC(1) | CC(6) | PC(2) | PC(6), SERVER, 0x20, xeon_limits);
FAMILY(diamond, CC(1) | CC(6) | PC(2) | PC(6), 0, 0x20, xeon_limits);
FAMILY(alder, CC(1) | CC(6) | CC(7) | TO_PC6 | PC(8) | PC(10), CLIENT, 0x60, haswell_limits);
FAMILY(lunar, CC(1) | CC(6) | CC(7) | PC(2) | PC(6) | PC(10), CLIENT, 0x60, haswell_limits);
FAMILY(phi, CC(6) | TO_PC6, FIXED_SERVER | CC6_OF_XEON_PHI, 0x10, xeon_limits);

#define SILVERMONT (RAPL_PACKAGE | RAPL_CORES | PC6_AT_PC7 | ODD_BUS_CLOCK)
FAMILY(silvermont, CC(1) | CC(6) | PC(6), SILVERMONT | RAPL_MICROJOULES, 0x64, silvermont_limits);
FAMILY(avoton, CC(1) | CC(6) | PC(6), SILVERMONT, 0x51, silvermont_limits);
FAMILY(airmont, CC(1) | CC(6) | PC(6), SILVERMONT | RAPL_MICROJOULES, 0x64, airmont_limits);
FAMILY(goldmont, CC(1) | CC(3) | CC(6) | TO_PC10, RAPL_PACKAGE, 0x60, goldmont_limits);
FAMILY(denverton, CC(1) | CC(6) | PC(2) | PC(6), SERVER | RAPL_CORES, 0x20, goldmont_limits);
/* Its table has C6, but there are parts that end at C1E. */
FAMILY(snow_ridge, CC(1) | CC(6), RAPL_PACKAGE, 0x01, goldmont_limits);
FAMILY(grand_ridge, CC(1) | CC(6), SERVER, 0x22, xeon_limits);

const struct idle_family family_unknown = {
	CC(1) | CC(6) | CC(7) | PC(2) | PC(6) | PC(8) | PC(10),
	RAPL_PACKAGE,
	NO_HINT,
	NULL,
};

/* A table that Linux 6.12 has, and whose first release is older or not known. */
#define OLD "6.12"
#define IN_FAMILY(family, number) ((family) == 6 ? (number) : (family) << 8 | (number))

static const struct idle_model models[] = {
	{ 0x1a, "Nehalem-EP", &nehalem, OLD },
	{ 0x1e, "Nehalem", &nehalem, OLD },
	{ 0x1f, "Nehalem", &nehalem, OLD },
	{ 0x25, "Westmere", &nehalem, OLD },
	{ 0x2a, "Sandy Bridge", &sandy, OLD },
	{ 0x2c, "Westmere-EP", &nehalem, OLD },
	{ 0x2d, "Sandy Bridge-EP", &sandy_x, OLD },
	{ 0x2e, "Nehalem-EX", &nehalem, OLD },
	{ 0x2f, "Westmere-EX", &nehalem, OLD },
	{ 0x37, "Bay Trail", &silvermont, OLD },
	{ 0x3a, "Ivy Bridge", &sandy, OLD },
	{ 0x3c, "Haswell", &haswell, OLD },
	{ 0x3d, "Broadwell", &haswell_l, OLD },
	{ 0x3e, "Ivy Bridge-EP", &ivy_x, OLD },
	{ 0x3f, "Haswell-EP", &haswell_x, OLD },
	{ 0x45, "Haswell", &haswell_l, OLD },
	{ 0x46, "Haswell", &haswell, OLD },
	{ 0x47, "Broadwell", &haswell, OLD },
	{ 0x4c, "Cherry Trail", &airmont, OLD },
	{ 0x4d, "Avoton", &avoton, OLD },
	{ 0x4e, "Skylake", &skylake, OLD },
	{ 0x4f, "Broadwell-EP", &haswell_x, OLD },
	{ 0x55, "Skylake-SP", &skylake_x, OLD },
	{ 0x56, "Broadwell-DE", &haswell_x, OLD },
	{ 0x57, "Knights Landing", &phi, OLD },
	{ 0x5c, "Apollo Lake", &goldmont, OLD },
	{ 0x5e, "Skylake", &skylake, OLD },
	{ 0x5f, "Denverton", &denverton, OLD },
	{ 0x66, "Cannon Lake", &ice, NULL },
	{ 0x6a, "Ice Lake-SP", &ice_x, OLD },
	{ 0x6c, "Ice Lake-D", &ice_x, OLD },
	{ 0x7a, "Gemini Lake", &goldmont, OLD },
	{ 0x7d, "Ice Lake", &ice, NULL },
	{ 0x7e, "Ice Lake", &ice, NULL },
	{ 0x85, "Knights Mill", &phi, OLD },
	{ 0x86, "Snow Ridge", &snow_ridge, OLD },
	{ 0x8a, "Lakefield", &ice, NULL },
	{ 0x8c, "Tiger Lake", &ice, NULL },
	{ 0x8d, "Tiger Lake", &ice, NULL },
	{ 0x8e, "Kaby Lake or Coffee Lake", &skylake, OLD },
	{ 0x8f, "Sapphire Rapids", &sapphire, "5.18" },
	{ 0x96, "Elkhart Lake", &goldmont, NULL },
	{ 0x97, "Alder Lake", &alder, "5.19" },
	{ 0x9a, "Alder Lake", &alder, "5.19" },
	{ 0x9c, "Jasper Lake", &goldmont, NULL },
	{ 0x9e, "Kaby Lake or Coffee Lake", &skylake, OLD },
	{ 0xa5, "Comet Lake", &skylake, NULL },
	{ 0xa6, "Comet Lake", &skylake, NULL },
	{ 0xa7, "Rocket Lake", &ice, NULL },
	{ 0xaa, "Meteor Lake", &alder, "6.8" },
	{ 0xac, "Meteor Lake", &alder, NULL },
	{ 0xad, "Granite Rapids", &sapphire, "6.12" },
	{ 0xae, "Granite Rapids-D", &sapphire, "6.13" },
	{ 0xaf, "Sierra Forest", &sapphire, "6.8" },
	{ 0xb5, "Arrow Lake", &alder, NULL },
	{ 0xb6, "Grand Ridge", &grand_ridge, "6.8" },
	{ 0xb7, "Raptor Lake", &alder, NULL },
	{ 0xba, "Raptor Lake", &alder, NULL },
	{ 0xbd, "Lunar Lake", &lunar, NULL },
	{ 0xbe, "Alder Lake-N", &alder, OLD },
	{ 0xbf, "Raptor Lake", &alder, NULL },
	{ 0xc5, "Arrow Lake", &alder, NULL },
	{ 0xc6, "Arrow Lake", &alder, NULL },
	{ 0xcc, "Panther Lake", &lunar, "7.1" },
	{ 0xcf, "Emerald Rapids", &sapphire, OLD },
	{ 0xd5, "Wildcat Lake", &lunar, NULL },
	{ 0xd7, "Bartlett Lake", &alder, NULL },
	{ 0xdd, "Clearwater Forest", &sapphire, "6.14" },
	{ 0xe5, "Panther Lake", &family_unknown, NULL },
	{ IN_FAMILY(18, 0x01), "Nova Lake", &lunar, NULL },
	{ IN_FAMILY(18, 0x03), "Nova Lake", &lunar, NULL },
	{ IN_FAMILY(19, 0x01), "Diamond Rapids", &diamond, NULL },
};

const struct idle_model *model_find(uint32_t family, uint32_t number)
{
	for (size_t i = 0; family && number <= UINT8_MAX && i < ARRAY_SIZE(models); i++)
		if (models[i].number == IN_FAMILY(family, number))
			return &models[i];
	return NULL;
}

uint32_t model_with_same_cores(uint32_t family, uint32_t number)
{
	static const uint8_t pairs[][2] = {
		{ 0xa5, 0x9e }, /* Comet Lake: Kaby Lake */
		{ 0xa6, 0x8e }, /* its mobile parts */
		{ 0xac, 0xaa }, /* Meteor Lake: its mobile parts */
		{ 0xae, 0xad }, /* Granite Rapids-D: Granite Rapids */
		{ 0xb5, 0xaa }, /* Arrow Lake-U: Meteor Lake */
		{ 0xb7, 0x97 }, /* Raptor Lake: Alder Lake */
		{ 0xba, 0x9a }, /* its mobile parts */
		{ 0xbf, 0x97 }, /* Raptor Lake-S */
		{ 0xcf, 0x8f }, /* Emerald Rapids: Sapphire Rapids */
		{ 0xd5, 0xcc }, /* Wildcat Lake: Panther Lake */
		{ 0xd7, 0x97 }, /* Bartlett Lake: Alder Lake */
		{ 0xdd, 0xaf }, /* Clearwater Forest: Sierra Forest, as from Linux 6.14 */
		{ 0xe5, 0xcc }, /* Panther Lake-R: Panther Lake */
	};

	for (size_t i = 0; family == 6 && i < ARRAY_SIZE(pairs); i++)
		if (number == pairs[i][0])
			return pairs[i][1];
	return 0;
}

const char *model_nearest_table(const struct idle_model *model)
{
	if (model->family == &ice)
		return "KABYLAKE_L";
	if (model->family == &goldmont)
		return "ATOM_GOLDMONT";
	return model->family == &alder || model->family == &lunar ? "METEORLAKE_L" : NULL;
}

uint32_t family_counter_msr(const struct idle_family *family, enum idle_counter counter)
{
	if (counter >= COUNTER_CC1 && !(family->counters & COUNTER_BIT(counter)))
		return 0;
	if (counter == COUNTER_CC6 && family->traits & CC6_OF_XEON_PHI)
		return MSR_XEON_PHI_CC6;
	if (counter == COUNTER_PC6 && family->traits & PC6_AT_PC7)
		return idle_counter_kinds[COUNTER_PC7].msr;
	return idle_counter_kinds[counter].msr;
}

int family_deepest_package(const struct idle_family *family)
{
	for (enum idle_counter counter = COUNTER_PC10; counter >= COUNTER_PC2; counter--)
		if (family->counters & COUNTER_BIT(counter))
			return idle_counter_kinds[counter].level;
	return 0;
}

int family_package_limit(const struct idle_family *family, uint64_t config)
{
	int level = family->limits ? family->limits[config & 0xf] - 1 : LIMIT_UNKNOWN;

	return level >= family_deepest_package(family) ? LIMIT_NONE : level;
}
