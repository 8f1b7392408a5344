/* Reading home, missing its devices in a slot, and a slot's conditions. */
#include "host/target/target.h"
#include "probes/devices/devices.h"
#include "tests/unit/workspace.h"

#define PCI "sys/bus/pci/devices/"

static void add_device(const char *name, const char *alias, const char *module)
{
	auto_free char *uevent = xasprintf(PCI "%s/uevent", name);
	auto_free char *text = xasprintf("DRIVER=%s\nMODALIAS=%s\n", module, alias);
	auto_free char *folder = xasprintf("sys/module/%s", module);
	auto_free char *link = xasprintf(PCI "%s/driver/module", name), *parent = folder_of(link);
	auto_free char *whole = NULL;

	assert_int_equal(put_text(uevent, text) || make_folders(folder) || make_folders(parent), 0);
	whole = realpath(folder, NULL);
	assert_int_equal(symlink(whole, link), 0);
}

static void assert_home(const char *type, const char *key, const char *expected)
{
	CLEANUP(home_free) struct home home = { 0 };
	auto_strlist struct strlist values = { 0 };
	auto_free char *root = realpath(".", NULL), *text = NULL;

	home_read(&home, root);
	home_list(&home, type, key, &values);
	text = xjoin(&values, " ");
	assert_string_equal(text, expected);
}

static void words_for_the_hardware_stay_and_those_for_the_disks_go(void **state)
{
	(void)state;
	put_text("proc/cmdline", "BOOT_IMAGE=/vmlinuz root=UUID=1 ro rootflags=subvol=@ "
				 "resume=/dev/a resume_offset=9 cryptdevice=a:b rd.luks.key=secret "
				 "dm-mod.create=x quiet nowatchdog panic=0 console=tty1 "
				 "\"acpi_osi=Windows 2020\" hugepages=2 hugepagesz=1G hugepages=2 "
				 "cryptomgr.notests rodata=on bootvet.shell -- single nosmt\n");
	put_text("etc/modprobe.d/a.conf", "options i915 enable_psr=0 vbt_firmware=\"a b\"\n"
					  "options absent x=1\nblacklist nouveau\n");
	make_folders("sys/module/i915");
	assert_home(
		"word", "text",
		"i915.enable_psr=0 i915.vbt_firmware=\"a b\" acpi_osi=\"Windows 2020\" hugepages=2 "
		"hugepagesz=1G hugepages=2 cryptomgr.notests rodata=on");
}

static void drivers_come_with_their_other_halves(void **state)
{
	(void)state;
	add_device("0000:00:14.3", "pci:wifi", "iwlwifi");
	add_device("0000:01:00.0", "pci:gpu", "nvidia");
	put_text(PCI "0000:00:00.0/uevent", "MODALIAS=pci:bridge\n");
	put_text("sys/module/iwlwifi/holders/iwlmvm", "");
	put_text("sys/module/nvidia/taint", "POE\n");
	assert_home("module", "name", "iwlwifi iwlmvm nvidia");
	assert_home("device", "alias", "pci:wifi pci:gpu");
	assert_home("device", "out_of_tree", "1");
}

static void the_log_picks_the_firmware_in_all_of_its_versions(void **state)
{
	static const char declared[] = "i915.firmware=i915/tgl_dmc_ver2_12.bin\0"
				       "i915.firmware=i915/dg2_dmc_ver2_08.bin\0"
				       "r8169.firmware=rtl_nic/rtl8168h-2.fw\0";
	static const char log[] = "6,0,0,-;Linux\n6,1,0,-;i915: Finished loading DMC firmware "
				  "i915/tgl_dmc_ver2_12.bin (v2)\n"
				  "6,2,0,-;iwlwifi: loaded firmware version 89.1 "
				  "so-a0-gf-a0-89.ucode op_mode iwlmvm\n"
				  "6,3,0,-;sof:  Topology file:     intel/sof-tplg/hda.tplg\n";
	auto_strlist struct strlist files = { 0 };

	(void)state;
	xsplit(&files,
	       "i915/tgl_dmc_ver2_12.bin.zst i915/tgl_dmc.bin i915/dg2_dmc_ver2_08.bin other.bin "
	       "iwlwifi-so-a0-gf-a0-89.ucode iwlwifi-so-a0-gf-a0-c99.ucode "
	       "iwlwifi-so-a0-gf-a0.pnvm iwlwifi-so-a0-gf4-a0-89.ucode rtl_nic/rtl8168h-2.fw "
	       "rtl_nic/rtl8125a-3.fw intel/tplg-2/hda.tplg",
	       " ");
	for (size_t i = 0; i < files.count; i++) {
		auto_free char *path = xasprintf("lib/firmware/%s", files.items[i]);

		put_text(path, "x");
	}
	assert_int_equal(symlink("tplg-2", "lib/firmware/intel/sof-tplg"), 0);
	put_text("proc/sys/kernel/osrelease", "6.12\n");
	put_file("lib/modules/6.12/modules.builtin.modinfo", declared, sizeof(declared) - 1);
	put_text("lib/modules/6.12/modules.builtin", "kernel/i915.ko\nkernel/r8169.ko\n");
	put_text("lib/modules/6.12/modules.order", "");
	assert_int_equal(tool_run((const char *[]){ "depmod", "-b", ".", "6.12", NULL }), 0);
	add_device("0000:00:02.0", "pci:gpu", "i915");
	add_device("0000:02:00.0", "pci:net", "r8169");
	put_text("dev/kmsg", log);
	assert_home("firmware", "file",
		    "i915/tgl_dmc.bin i915/tgl_dmc_ver2_12.bin.zst iwlwifi-so-a0-gf-a0-89.ucode "
		    "iwlwifi-so-a0-gf-a0-c99.ucode iwlwifi-so-a0-gf-a0.pnvm rtl_nic/rtl8168h-2.fw "
		    "intel/sof-tplg/hda.tplg");
	/* A log that has lost its start tells nothing. */
	put_text("dev/kmsg", strchr(log, '\n') + 1);
	assert_home("firmware", "file",
		    "i915/dg2_dmc_ver2_08.bin i915/tgl_dmc.bin i915/tgl_dmc_ver2_12.bin.zst "
		    "rtl_nic/rtl8168h-2.fw");
}

static void collect(struct probe_context *context, const struct record *record)
{
	xadd(context->data, record->text);
}

static void only_a_driver_that_the_kernel_could_have_fails_it(void **state)
{
	auto_strlist struct strlist home = { 0 }, present = { 0 }, records = { 0 };

	(void)state;
	xsplit(&home,
	       "device bus=acpi name=BAT0 alias=acpi:PNP0C0A: driver=battery\n"
	       "device bus=pci name=wifi alias=pci:w driver=iwlwifi module=iwlwifi\n"
	       "device bus=serio name=serio0 alias=serio:k driver=atkbd\n"
	       "device bus=pci name=gpu alias=pci:g driver=nvidia out_of_tree=1\n"
	       "device bus=usb name=1-1 alias=usb:m driver=usbhid\n",
	       "\n");
	xsplit(&present,
	       "device bus=acpi alias=acpi:PNP0C0A:\ndevice bus=platform alias=acpi:PNP0C0A: "
	       "driver=b\n"
	       "device bus=pci alias=pci:w\ndevice bus=pci alias=pci:g\n",
	       "\n");
	devices_judge(&(struct probe_context){ .emit = collect, .data = &records }, &home,
		      &present);
	assert_int_equal(records.count, 4);
	assert_string_equal(records.items[0], "devices driven=1 driverless=3 absent=1");
	workspace_assert_holds(records.items[1], "id=driver-lost severity=fail");
	workspace_assert_holds(records.items[1], "pci+wifi+(iwlwifi),+serio+serio0+(atkbd).");
	workspace_assert_holds(records.items[2], "id=driver-out-of-tree severity=warn");
	workspace_assert_holds(records.items[3], "id=device-absent severity=note");
}

static void conditions_hold_the_lower_of_two_power_limits(void **state)
{
	static const char capture[] =
		"/sys/devices/system/cpu/cpufreq/policy0/scaling_driver:intel_pstate\n"
		"/sys/devices/system/cpu/cpufreq/policy0/scaling_governor:powersave\n"
		"/sys/devices/system/cpu/cpufreq/policy0/energy_performance_preference:power\n"
		"/sys/devices/system/cpu/intel_pstate/no_turbo:1\n"
		"/sys/class/powercap/intel-rapl:0/constraint_0_power_limit_uw:200000000\n"
		"/sys/class/powercap/intel-rapl:0/constraint_1_power_limit_uw:64000000\n"
		"/sys/class/powercap/intel-rapl-mmio:0/constraint_0_power_limit_uw:15000000\n"
		"/sys/class/power_supply/BAT0/type:Battery\n"
		"/sys/class/power_supply/BAT0/status:Discharging\n"
		"/sys/devices/system/clocksource/clocksource0/current_clocksource:tsc\n";
	auto_machine const struct machine *machine = NULL;
	struct record record;

	(void)state;
	assert_int_equal(machine_parse(capture, strlen(capture), &machine, NULL), 0);
	conditions_read(machine, &record);
	assert_string_equal(
		record.text,
		"conditions cpufreq=intel_pstate governor=powersave epp=power turbo=off "
		"pl1_watts=15 pl2_watts=64 supply=battery clocksource=tsc");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(words_for_the_hardware_stay_and_those_for_the_disks_go),
		workspace_test(drivers_come_with_their_other_halves),
		workspace_test(the_log_picks_the_firmware_in_all_of_its_versions),
		workspace_test(only_a_driver_that_the_kernel_could_have_fails_it),
		workspace_test(conditions_hold_the_lower_of_two_power_limits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
