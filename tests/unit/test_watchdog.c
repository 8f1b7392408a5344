/* Which watchdog a machine has, and exactly what a loader may write to it. */
#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/target/target.h"
#include "lib/recipe.h"
#include "tests/unit/workspace.h"

#define auto_chip CLEANUP(chip_free)
#define AS_ROOT 256
#define AS_USER 64

static void put_pci(const char *name, const uint32_t words[64], size_t size)
{
	auto_free char *path = xasprintf("sys/bus/pci/devices/0000:00:%s/config", name);

	assert_int_equal(put_file(path, words, size), 0);
}

static void put_smbus(uint32_t device, uint32_t control, size_t size)
{
	put_pci("1f.4",
		(uint32_t[64]){ device << 16 | 0x8086, [0x50 / 4] = 0x401, [0x54 / 4] = control },
		size);
}

static void expect_chip(enum chip_kind kind, const char *arm, const char *disarm)
{
	auto_chip struct chip chip;

	chip_identify("sys", 60, &chip);
	assert_int_equal(chip.kind, kind);
	assert_string_equal(chip.arm ? chip.arm : "", arm);
	assert_string_equal(chip.disarm ? chip.disarm : "", disarm);
}

#define Z97 \
	"Ep4:f800:8cc48086:ffffffff,Ep4:f840:1801:ffffffff,Ep1:f844:80:ff,Ep4:f8f0:fed1c001:" \
	"ffffffff,"
#define Z690 "Ep4:fc00:7aa38086:ffffffff,Ep4:fc50:401:ffffffff,Ep4:fc54:100:ffffffff,"

static void a_tco_is_armed_as_its_driver_would(void **state)
{
	uint32_t lpc[64] = { 0x8cc48086, [0x40 / 4] = 0x1801, [0x44 / 4] = 0x80,
			     [0xf0 / 4] = 0xfed1c001 };

	(void)state;
	put_pci("1f.0", lpc, AS_ROOT);
	expect_chip(CHIP_TCO_LPC,
		    Z97 "Wi2:1872:64:3ff,Wi2:1864:8:ffff,Wi2:1866:2:ffff,Wi2:1860:1:ffff,"
			"Wi2:1868:0:900,Wm4:fed1f410:0:20,",
		    Z97 "Wi2:1868:800:900,");
	lpc[0xf0 / 4]--;
	put_pci("1f.0", lpc, AS_ROOT);
	expect_chip(CHIP_TCO_LPC, "", "");

	put_smbus(0x7aa3, 0x100, AS_ROOT);
	expect_chip(CHIP_TCO_SMBUS,
		    Z690
		    "Wi2:412:64:3ff,Wi2:404:8:ffff,Wi2:406:2:ffff,Wi2:400:1:ffff,Wi2:408:0:901,",
		    Z690 "Wi2:408:800:900,");
}

static void what_is_not_identified_in_full_gets_no_recipe(void **state)
{
	(void)state;
	expect_chip(CHIP_NONE, "", "");
	put_smbus(0x1234, 0x100, AS_ROOT);
	expect_chip(CHIP_NONE, "", "");
	put_smbus(0x7aa3, 0, AS_ROOT);
	expect_chip(CHIP_NONE, "", "");
	put_smbus(0x7aa3, 0x100, AS_USER);
	expect_chip(CHIP_TCO_SMBUS, "", "");
	put_smbus(0xa123, 0x100, AS_ROOT);
	expect_chip(CHIP_TCO_SMBUS, "", "");
	put_smbus(0x1234, 0x100, AS_ROOT);
	put_text("sys/bus/pci/devices/0000:02:01.0/modalias", "pci:v00008086d000025ABsv0\n");
	expect_chip(CHIP_I6300ESB, "", "");
}

/* In words: 17 of the header, then 6 for each entry. */
#define WDAT_FLAGS 15
#define WDAT_COUNT 16
#define WDAT_FIRST_ADDRESS 19
#define WDAT_ENTRY(action, instruction, offset, port, value, mask) \
	(action) | (instruction) << 8, 0x02001001 | (offset) << 16, port, 0, value, mask
#define BOARD "Ep4:0:46608086:ffffffff,Ep4:2c:86941043:ffffffff,"

static void expect_wdat(size_t word, uint32_t value, enum chip_kind kind, const char *arm,
			const char *disarm)
{
	uint32_t table[] = { [10] = 0xffff00ff,
			     0xff,
			     600,
			     1023,
			     2,
			     1,
			     4,
			     WDAT_ENTRY(1, 0x02, 0, 0x400, 1, 0x3ff),
			     WDAT_ENTRY(6, 0x83, 0, 0x412, 0, 0x3ff),
			     WDAT_ENTRY(9, 0x82, 11, 0x408, 0, 1),
			     WDAT_ENTRY(11, 0x82, 11, 0x408, 1, 1) };

	table[word] = value;
	assert_int_equal(put_file("sys/firmware/acpi/tables/WDAT", table, sizeof(table)), 0);
	expect_chip(kind, arm, disarm);
}

static void a_wdat_table_outranks_the_tco(void **state)
{
	(void)state;
	put_pci("00.0", (uint32_t[64]){ 0x46608086, [0x2c / 4] = 0x86941043 }, AS_ROOT);
	put_smbus(0xa123, 0x100, AS_ROOT);
	expect_wdat(0, 0, CHIP_WDAT, BOARD "Wi2:412:64:3ff,Wi2:400:1:ffff,Wi2:408:0:800,",
		    BOARD "Wi2:408:800:800,");
	/* What could not be stopped is not started. */
	expect_wdat(WDAT_COUNT, 3, CHIP_WDAT, "", "");
	expect_wdat(WDAT_FIRST_ADDRESS, 0x10000, CHIP_WDAT, "", "");
	expect_wdat(WDAT_FIRST_ADDRESS, 0x71, CHIP_TCO_SMBUS, "", "");
	expect_wdat(WDAT_FLAGS, 0, CHIP_NONE, "", "");
	expect_wdat(WDAT_COUNT, 5, CHIP_NONE, "", "");
}

static void a_damaged_recipe_is_not_read(void **state)
{
	static const char *const damaged[] = {
		"",	      "Wi2:408:800:800", "Wi3:408:0:1,",       "Wi2:10000:0:1,",
		"Wp4:0:0:1,", "Wi2::0:1,",	 "Wm4:123456789:0:1,", "Wi2:40g:0:1,"
	};
	const char *text = "Wm4:fed1f410:0:20,";
	struct recipe_access access = { 0 };

	(void)state;
	assert_true(recipe_next(&text, &access));
	assert_int_equal(access.address, 0xfed1f410);
	assert_int_equal(access.mask, 0x20);
	for (size_t i = 0; i < ARRAY_SIZE(damaged); i++) {
		text = damaged[i];
		assert_false(recipe_next(&text, &access));
		assert_ptr_equal(text, damaged[i]);
	}
}

static void the_loader_arms_only_for_a_variant_with_the_driver(void **state)
{
	static const char *const configs[] = { "CONFIG_ITCO_WDT=y\nCONFIG_LPC_ICH=y\n",
					       "CONFIG_ITCO_WDT=m\nCONFIG_LPC_ICH=y\n",
					       "CONFIG_ITCO_WDT=m\nCONFIG_LPC_ICH=y\n",
					       "CONFIG_ITCO_WDT=y\nCONFIG_SOFT_WATCHDOG=y\n",
					       "CONFIG_ITCO_WDT=y\nCONFIG_LPC_ICH=y\n",
					       NULL };
	CLEANUP(sweep_free) struct sweep sweep = { 0 };
	auto_bundle struct bundle bundle = { .sweep = &sweep,
					     .target = &(struct target){ .loader_arms = true } };
	auto_free char *text = NULL;

	(void)state;
	workspace_write("s.ini", "[sweep]\nloads=none\nwatchdog=q35\n[variant built-in]\nkernel=k\n"
				 "[variant module]\nkernel=k\n[variant left-behind]\nkernel=k\n"
				 "[variant soft]\nkernel=k\n[variant shell]\nkernel=k\n"
				 "cmdline=bootvet.shell\n[variant untold]\nkernel=k\n");
	assert_int_equal(sweep_read("s.ini", &sweep), 0);
	watchdog_choose(&bundle);
	bundle.candidates = xcalloc(sweep.variant_count, sizeof(*bundle.candidates));
	put_text("modules/iTCO_wdt.ko.xz", "");
	bundle.candidates[1].modules = xstrdup("modules");
	candidate_list_modules(&bundle.candidates[1]);
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		bundle.candidates[i].variant = &sweep.variants[i];
		bundle.candidates[i].config = configs[i] ? xstrdup(configs[i]) : NULL;
		assert_int_equal(watchdog_loader_arms(&bundle, &bundle.candidates[i]), i < 2);
	}
	text = watchdog_explain(&bundle);
	workspace_assert_holds(text, "Intel TCO, 120 s");
	workspace_assert_holds(text, "module           if it works, every hang ends in a reset");
	workspace_assert_holds(text, "has not been seen to work");
	workspace_assert_holds(text, "watchdog_rehearsal = on");
	workspace_assert_holds(text,
			       "left-behind      a hang of the kernel needs the power button");
	workspace_assert_holds(text, "soft             only softdog");
	workspace_assert_holds(text, "no sign of CONFIG_LPC_ICH");
	free(text);
	bundle.proof = PROOF_RESETS;
	text = watchdog_explain(&bundle);
	workspace_assert_holds(text, "module           every hang ends in a reset");
	free(text);
	bundle.proof = PROOF_NO_RESET;
	text = watchdog_explain(&bundle);
	assert_null(strstr(text, "ends in a reset"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(a_tco_is_armed_as_its_driver_would),
		workspace_test(what_is_not_identified_in_full_gets_no_recipe),
		workspace_test(a_wdat_table_outranks_the_tco),
		workspace_test(a_damaged_recipe_is_not_read),
		workspace_test(the_loader_arms_only_for_a_variant_with_the_driver),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
