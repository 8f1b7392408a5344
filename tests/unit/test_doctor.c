/* What doctor and install make of a machine: its disks, power and counters. */
#include "host/doctor/doctor.h"
#include "host/target/target.h"
#include "tests/unit/workspace.h"

#define SUPPLY "/sys/class/power_supply/"
#define ON_BATTERY SUPPLY "BAT0/type:Battery\n" SUPPLY "BAT0/status:Discharging\n"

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
		workspace_test(encryption_is_seen_below_other_layers),
		workspace_test(room_is_left_for_the_largest_kernel_and_initramfs),
		workspace_test(each_check_follows_the_machine_and_has_its_fix),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
