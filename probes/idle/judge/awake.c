/* The findings that start with "awake-": what may keep the package awake, each with its fix. */
#include "probes/idle/judge/judge.h"

#define MOST_NAMED 5

static const struct {
	const char *id, *what, *fix;
	const char *fix_in_sweep; /* where that is another */
} kinds[BLOCKER_KINDS] = {
	[BLOCKER_HELD] = { "awake-held", "Run-time power management is off for",
			   "Write \"auto\" to each one's power/control in sysfs, or let TLP do it.",
			   "Check CONFIG_PM, and that each driver supports it." },
	[BLOCKER_ACTIVE] = { "awake-device", "These devices may suspend, and have not:",
			     "Turn the display off, stop sound and the network, and unplug USB "
			     "devices.",
			     "Check that each got its firmware, or raise idle.settle." },
	[BLOCKER_ASPM] = { "awake-aspm", "ASPM L1 is off on the PCIe link of",
			   "Write 1 to each one's link/l1_aspm in sysfs, or turn ASPM on in the "
			   "firmware's setup. Some devices fail with it.",
			   "Add pcie_aspm.policy=powersave to cmdline, or turn ASPM on in the "
			   "firmware's setup. Some devices fail with it." },
	[BLOCKER_APST] = { "awake-apst", "APST is off, so these NVMe disks never sleep:",
			   "Take nvme_core.default_ps_max_latency_us=0 off the command line, "
			   "unless the disk fails without it.",
			   NULL },
	[BLOCKER_SATA] = { "awake-sata", "The SATA link never sleeps on",
			   "Boot with ahci.mobile_lpm_policy=3, unless a disk fails with it.",
			   NULL },
	[BLOCKER_LTR] = { "awake-ltr", "By pmc_core, these tolerate too little latency:",
			  "Suspend the device, or as a test write its row's number in "
			  "/sys/kernel/debug/pmc_core/ltr_show to ltr_ignore there.",
			  "Give the device its driver, or turn it off in the firmware's setup." },
	[BLOCKER_S0IX] = { "awake-s0ix", "By pmc_core, these conditions of S0ix were not met:",
			   "Give each one's device its driver, or turn it off in the firmware's "
			   "setup.",
			   NULL },
	[BLOCKER_WAKEUP] = { "awake-wakeups", "These wake-up sources keep firing:",
			     "Unplug the device or update the firmware. As a test, acpi_mask_gpe= "
			     "silences a GPE.",
			     NULL },
	[BLOCKER_PROCESS] = { "awake-process",
			      "These processes were busy:", "Stop them, and measure again.",
			      "Look for the driver or the option that starts them." },
};

void judge_awake(struct idle_judge *judge)
{
	for (enum blocker_kind kind = 0; kind < BLOCKER_KINDS; kind++) {
		const struct strlist *names = &judge->setup->blockers[kind];
		struct idle_finding *finding;

		if (!names->count)
			continue;
		finding = judge_find(judge, SEVERITY_NOTE, kinds[kind].id, "%s", kinds[kind].what);
		for (size_t i = 0; i < names->count && i < MOST_NAMED; i++)
			say(finding, "%s %s", i ? "," : "", names->items[i]);
		if (names->count > MOST_NAMED)
			say(finding, " and %zu more", names->count - MOST_NAMED);
		say(finding, ". %s",
		    judge->study->in_sweep && kinds[kind].fix_in_sweep ? kinds[kind].fix_in_sweep
								       : kinds[kind].fix);
	}
}
