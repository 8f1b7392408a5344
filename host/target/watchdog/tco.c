/*
 * Intel's TCO watchdog. The registers and device ids are those of Linux's drivers:
 * drivers/watchdog/iTCO_wdt.c, drivers/mfd/lpc_ich.c and drivers/i2c/busses/i2c-i801.c.
 */
#include "host/target/target.h"
#include "lib/recipe.h"

#define INTEL 0x8086
#define PCH_DEVICE 0x1f
#define LPC_FUNCTION 0
#define SMBUS_FUNCTION 4

#define LPC_ACPI_BASE 0x40
#define LPC_ACPI_BASE_BITS 0xff80U
#define LPC_ACPI_CONTROL 0x44
#define LPC_ACPI_ENABLED 0x80
#define LPC_RCBA 0xf0
#define LPC_RCBA_BITS 0xffffc000U
#define LPC_RCBA_ENABLED 1
#define ACPI_TO_TCO 0x60
#define RCBA_TO_GCS 0x3410
#define GCS_NO_REBOOT 0x20

#define SMBUS_TCO_BASE 0x50
#define SMBUS_TCO_BASE_BITS 0xfffeU
#define SMBUS_TCO_CONTROL 0x54
#define SMBUS_TCO_ENABLED 0x100

#define TCO_RELOAD 0x00
#define TCO_STATUS_1 0x04
#define TCO_TIMED_OUT 0x8
#define TCO_STATUS_2 0x06
#define TCO_TIMED_OUT_TWICE 0x2
#define TCO_CONTROL 0x08
#define TCO_NO_REBOOT 0x1 /* version 6 only */
#define TCO_NMI_NOW 0x100 /* writing back a 1 would flip it */
#define TCO_HALT 0x800
#define TCO_TIMER 0x12
#define TCO_TIMER_BITS 0x3ff

struct id_range {
	uint16_t first, last;
};

/* Version 2: ICH6 to the 9 series. */
static const struct id_range version_2[] = {
	{ 0x1c41, 0x1c5f }, { 0x1d40, 0x1d41 }, { 0x1e40, 0x1e5f }, { 0x2310, 0x2310 },
	{ 0x2390, 0x2390 }, { 0x2640, 0x2642 }, { 0x2670, 0x267f }, { 0x27b0, 0x27b0 },
	{ 0x27b8, 0x27b9 }, { 0x27bc, 0x27bd }, { 0x2810, 0x2812 }, { 0x2814, 0x2815 },
	{ 0x2912, 0x2912 }, { 0x2914, 0x2914 }, { 0x2916, 0x2919 }, { 0x3a14, 0x3a14 },
	{ 0x3a16, 0x3a16 }, { 0x3a18, 0x3a18 }, { 0x3a1a, 0x3a1a }, { 0x3b00, 0x3b03 },
	{ 0x3b06, 0x3b0b }, { 0x3b0d, 0x3b0d }, { 0x3b0f, 0x3b0f }, { 0x3b12, 0x3b12 },
	{ 0x3b14, 0x3b14 }, { 0x3b16, 0x3b16 }, { 0x5031, 0x5031 }, { 0x8c40, 0x8c5f },
	{ 0x8cc1, 0x8cc4 }, { 0x8cc6, 0x8cc6 }, { 0x8d40, 0x8d5f }, { 0x9c40, 0x9c47 },
	{ 0x9cc1, 0x9cc3 }, { 0x9cc5, 0x9cc7 }, { 0x9cc9, 0x9cc9 },
};

/* Atoms, whose NO_REBOOT bit is in the power management controller. */
static const uint16_t version_3_and_5[] = { 0x0f1c, 0x1f38, 0x1f39, 0x1f3a,
					    0x1f3b, 0x229c, 0x2b9c, 0x5ae8 };

/* The 100 and 200 series, whose NO_REBOOT bit is behind a bridge that the firmware hides. */
static const uint16_t version_4[] = { 0x19df, 0x9d23, 0xa123, 0xa1a3, 0xa223, 0xa2a3, 0xa3a3 };

/* Cannon Lake and later. */
static const uint16_t version_6[] = { 0x02a3, 0x06a3, 0x18df, 0x1bc9, 0x34a3, 0x38a3,
				      0x43a3, 0x4b23, 0x4da3, 0x51a3, 0x54a3, 0x7722,
				      0x7a23, 0x7aa3, 0x7e22, 0x7f23, 0x9da3, 0xa0a3,
				      0xa323, 0xae22, 0xe322, 0xe422 };

static uint16_t intel_id(const struct pci_function *pci)
{
	return (pci->words[0] & UINT16_MAX) == INTEL ? (uint16_t)(pci->words[0] >> 16) : 0;
}

static bool is_among(const struct pci_function *pci, const uint16_t *ids, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (ids[i] == intel_id(pci))
			return true;
	return false;
}

static bool is_version_2(const struct pci_function *lpc)
{
	for (size_t i = 0; i < ARRAY_SIZE(version_2); i++)
		if (intel_id(lpc) >= version_2[i].first && intel_id(lpc) <= version_2[i].last)
			return true;
	return false;
}

static void add_timer(struct chip *chip, uint32_t base, uint32_t seconds, uint32_t no_reboot)
{
	/* A tick is 0.6 s. */
	recipe_add_write(&chip->arm, RECIPE_PORT, 2, base + TCO_TIMER, seconds * 10 / 6,
			 TCO_TIMER_BITS);
	recipe_add_write(&chip->arm, RECIPE_PORT, 2, base + TCO_STATUS_1, TCO_TIMED_OUT,
			 UINT16_MAX);
	recipe_add_write(&chip->arm, RECIPE_PORT, 2, base + TCO_STATUS_2, TCO_TIMED_OUT_TWICE,
			 UINT16_MAX);
	recipe_add_write(&chip->arm, RECIPE_PORT, 2, base + TCO_RELOAD, 1, UINT16_MAX);
	recipe_add_write(&chip->arm, RECIPE_PORT, 2, base + TCO_CONTROL, 0,
			 TCO_HALT | TCO_NMI_NOW | no_reboot);
	recipe_add_write(&chip->disarm, RECIPE_PORT, 2, base + TCO_CONTROL, TCO_HALT,
			 TCO_HALT | TCO_NMI_NOW);
}

static void take_version_2(const struct pci_function *lpc, uint32_t seconds, struct chip *chip)
{
	uint32_t acpi = lpc->words[LPC_ACPI_BASE / 4] & LPC_ACPI_BASE_BITS;
	uint32_t rcba = lpc->words[LPC_RCBA / 4];

	chip->kind = CHIP_TCO_LPC;
	if (!acpi || !(lpc->words[LPC_ACPI_CONTROL / 4] & LPC_ACPI_ENABLED) ||
	    !(rcba & LPC_RCBA_ENABLED) || !(rcba & LPC_RCBA_BITS))
		return;
	chip_expect(chip, lpc, 0, 4);
	chip_expect(chip, lpc, LPC_ACPI_BASE, 4);
	chip_expect(chip, lpc, LPC_ACPI_CONTROL, 1);
	chip_expect(chip, lpc, LPC_RCBA, 4);
	add_timer(chip, acpi + ACPI_TO_TCO, seconds, 0);
	recipe_add_write(&chip->arm, RECIPE_MEMORY, 4, (rcba & LPC_RCBA_BITS) + RCBA_TO_GCS, 0,
			 GCS_NO_REBOOT);
}

static void take_smbus(const struct pci_function *smbus, uint32_t seconds, struct chip *chip)
{
	uint32_t base = smbus->words[SMBUS_TCO_BASE / 4] & SMBUS_TCO_BASE_BITS;

	if (smbus->size > SMBUS_TCO_CONTROL &&
	    !(smbus->words[SMBUS_TCO_CONTROL / 4] & SMBUS_TCO_ENABLED))
		return;
	chip->kind = CHIP_TCO_SMBUS;
	if (!base || !is_among(smbus, version_6, ARRAY_SIZE(version_6)))
		return;
	chip_expect(chip, smbus, 0, 4);
	chip_expect(chip, smbus, SMBUS_TCO_BASE, 4);
	chip_expect(chip, smbus, SMBUS_TCO_CONTROL, 4);
	add_timer(chip, base, seconds, TCO_NO_REBOOT);
}

bool tco_identify(const char *sysfs, uint32_t seconds, struct chip *chip)
{
	struct pci_function lpc, smbus;

	pci_function_read(sysfs, PCH_DEVICE, LPC_FUNCTION, &lpc);
	pci_function_read(sysfs, PCH_DEVICE, SMBUS_FUNCTION, &smbus);
	if (is_among(&smbus, version_6, ARRAY_SIZE(version_6)) ||
	    is_among(&smbus, version_4, ARRAY_SIZE(version_4)))
		take_smbus(&smbus, seconds, chip);
	else if (is_version_2(&lpc))
		take_version_2(&lpc, seconds, chip);
	else if (is_among(&lpc, version_3_and_5, ARRAY_SIZE(version_3_and_5)))
		chip->kind = CHIP_TCO_LPC;
	return chip->kind != CHIP_NONE;
}

void chip_of_q35(uint32_t seconds, struct chip *chip)
{
	/* An ICH9, as both SeaBIOS and OVMF set it up. */
	static const struct pci_function lpc = {
		.address = PCH_DEVICE << 11,
		.size = sizeof(lpc.words),
		.words = { [0] = 0x2918U << 16 | INTEL,
			   [LPC_ACPI_BASE / 4] = 0x601,
			   [LPC_ACPI_CONTROL / 4] = LPC_ACPI_ENABLED,
			   [LPC_RCBA / 4] = 0xfed1c000 | LPC_RCBA_ENABLED },
	};

	*chip = (struct chip){ .kind = CHIP_NONE };
	take_version_2(&lpc, seconds, chip);
}
