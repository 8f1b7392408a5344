/* What doctor and install make of a machine: its firmware's boot order, disks, power and counters.
 */
#include "host/doctor/doctor.h"
#include "host/target/target.h"
#include "tests/unit/workspace.h"

#define PARTITION "03020100-0504-0706-0809-0a0b0c0d0e0f"
#define SUPPLY "/sys/class/power_supply/"
#define ON_BATTERY SUPPLY "BAT0/type:Battery\n" SUPPLY "BAT0/status:Discharging\n"

static void put_variable(const char *name, const void *value, size_t size)
{
	auto_free char *path = xasprintf("%s-" FIRMWARE_GLOBAL_GUID, name);
	char bytes[512] = { 7 };

	memcpy(bytes + 4, value, size);
	assert_int_equal(put_file(path, bytes, 4 + size), 0);
}

static size_t put_wide(uint8_t *to, const char *text)
{
	for (size_t i = 0; text[i]; i++)
		to[2 * i] = (uint8_t)text[i];
	return 2 * (strlen(text) + 1);
}

/* With no file, it is an entry for a whole device. */
static void put_option(const char *name, bool active, const char *description, const char *file)
{
	uint8_t bytes[400] = { active };
	const size_t start = 6 + put_wide(bytes + 6, description);
	size_t at = start;

	if (file) {
		memcpy(bytes + at, (uint8_t[]){ 4, 1, 42, 0 }, 4);
		for (uint8_t i = 0; i < 16; i++)
			bytes[at + 24 + i] = i;
		bytes[at + 40] = bytes[at + 41] = 2;
		at += 42;
		bytes[at] = bytes[at + 1] = 4;
		bytes[at + 2] = (uint8_t)(4 + put_wide(bytes + at + 4, file));
		at += bytes[at + 2];
	}
	memcpy(bytes + at, (uint8_t[]){ 0x7f, 0xff, 4, 0 }, 4);
	bytes[4] = (uint8_t)(at + 4 - start);
	put_variable(name, bytes, at + 4);
}

static bool exists(const char *partition, const char *file)
{
	assert_string_equal(partition, PARTITION);
	return !strstr(file, "gone");
}

static char *objection_with_first(uint16_t first)
{
	put_variable("BootOrder", (uint16_t[]){ first, 0xa, 1 }, 6);
	return boot_order_objection(".", exists);
}

static void another_system_first_in_the_boot_order_is_refused(void **state)
{
	auto_free char *windows = NULL, *once = NULL;

	(void)state;
	put_variable("BootCurrent", (uint16_t[]){ 0xa }, 2);
	put_option("Boot000A", true, "debian", "\\EFI\\debian\\shimx64.efi");
	put_option("Boot0001", true, "Windows", "\\EFI\\Microsoft\\Boot\\bootmgfw.efi");
	put_option("Boot0002", false, "Inactive", "\\EFI\\other\\a.efi");
	put_option("Boot0003", true, "USB", NULL);
	put_option("Boot0004", true, "Removed", "\\EFI\\gone\\a.efi");
	put_option("Boot0005", true, "Debian", "\\EFI\\DEBIAN\\GRUBX64.EFI");
	put_variable("Boot0006", "\1\0\0\0\377\377cut", 9);
	windows = objection_with_first(1);
	workspace_assert_holds(windows, "boots \"Windows\" before \"debian\"");
	workspace_assert_holds(windows, "put 000A first");
	for (uint16_t harmless = 2; harmless <= 0xa; harmless++)
		assert_null(objection_with_first(harmless));
	put_variable("BootNext", (uint16_t[]){ 1 }, 2);
	once = objection_with_first(0xa);
	workspace_assert_holds(once, "once");
}

static void encryption_is_seen_below_other_layers(void **state)
{
	(void)state;
	assert_int_equal(put_text("lvm/dm/uuid", "LVM-1\n"), 0);
	assert_int_equal(put_text("lvm/slaves/sda2/size", "1\n"), 0);
	assert_false(device_is_encrypted("lvm"));
	assert_int_equal(put_text("lvm/slaves/dm-0/dm/uuid", "CRYPT-LUKS2-0123456789abcdef-root\n"),
			 0);
	assert_true(device_is_encrypted("lvm"));
}

static void put_sized(const char *path, off_t size)
{
	assert_int_equal(put_text(path, ""), 0);
	assert_int_equal(truncate(path, size), 0);
}

static void room_is_left_for_the_largest_kernel_and_initramfs(void **state)
{
	(void)state;
	put_sized("boot/grub/grub.cfg", 50000);
	assert_int_equal(room_for_kernel_update("boot"), 0);
	put_sized("boot/vmlinuz-1", 800);
	put_sized("boot/vmlinuz-2", 1600);
	put_sized("boot/initramfs-2.img", 6400);
	assert_int_equal(room_for_kernel_update("boot"), 9000);
	put_sized("esp/EFI/Linux/arch.efi", 8000);
	assert_int_equal(room_for_kernel_update("esp"), 9000);
	put_sized("esp/0123/6.12/initrd", 8000);
	assert_int_equal(room_for_kernel_update("esp"), 18000);
}

static void assert_verdicts(const char *capture, const char *expected)
{
	auto_machine const struct machine *machine = NULL;
	CLEANUP(doctor_free) struct doctor doctor = { 0 };
	auto_free char *passed = xstrdup("");

	assert_int_equal(machine_parse(capture, strlen(capture), &machine, NULL), 0);
	doctor_check_measuring(&doctor, machine);
	for (size_t i = 0; i < doctor.checks.count; i++) {
		const struct doctor_check *check = &doctor.checks.items[i];

		assert_int_equal(check->fix == NULL, check->verdict == DOCTOR_PASS);
		if (check->verdict == DOCTOR_PASS)
			xappend(&passed, "%s ", check->name);
	}
	assert_string_equal(passed, expected);
}

static void each_check_follows_the_machine_and_has_its_fix(void **state)
{
	(void)state;
	assert_verdicts("/sys/devices/cpu/type:4\n/sys/class/powercap/intel-rapl:0/name:package-0\n"
			"/dev/cpu/0/msr@0x10:0x1234\n",
			"counters rapl msrs mains noise ");
	assert_verdicts(ON_BATTERY SYSFS_CPU "/cpu0/thermal_throttle/package_throttle_count:3\n",
			"");
	assert_verdicts(ON_BATTERY SUPPLY "AC/type:Mains\n" SUPPLY "AC/online:1\n", "mains noise ");
	assert_verdicts(ON_BATTERY SUPPLY "BAT0/scope:Device\n", "mains noise ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(another_system_first_in_the_boot_order_is_refused),
		workspace_test(encryption_is_seen_below_other_layers),
		workspace_test(room_is_left_for_the_largest_kernel_and_initramfs),
		workspace_test(each_check_follows_the_machine_and_has_its_fix),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
