/* What arming this machine will write, and how long its sweep will take. */
#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"

#include <inttypes.h>

static double likely_seconds(const struct setup *setup)
{
	const struct sweep *sweep = setup->bundle->sweep;
	const struct plan *plan = &setup->bundle->plan;
	double total = 0;

	for (uint32_t i = 0; i < plan->slot_count; i++)
		total += slot_likely_seconds(sweep, &sweep->variants[plan->order[i]]);
	return total;
}

static double longest_seconds(const struct setup *setup)
{
	const struct plan *plan = &setup->bundle->plan;

	return (double)plan->slot_count *
	       (REBOOT_SECONDS + setup->bundle->sweep->keys.menu_wait + plan->timeout);
}

void machine_print_summary(FILE *out, const struct medium *medium)
{
	const struct setup *setup = (const struct setup *)medium;
	const struct plan *plan = &setup->bundle->plan;
	const struct ledger *ledger = &setup->ledger;
	auto_free char *likely = duration_text(likely_seconds(setup));
	auto_free char *longest = duration_text(longest_seconds(setup));
	auto_free char *hook = setup->hook->describe(ledger);
	auto_free char *hangs = watchdog_explain(setup->bundle);

	fprintf(out, "The sweep \"%s\": %u slot%s, ", plan->name, plan->slot_count,
		plan->slot_count == 1 ? "" : "s");
	if (setup->hook == &boot_next_hook)
		fputs("started by the UEFI firmware itself\n", out);
	else
		fprintf(out, "under %s on %s\n", ledger->loader,
			firmware_is_uefi() ? "UEFI" : "BIOS");
	if (setup->rival)
		fprintf(out,
			"  home      this system; after a power cut the firmware may boot \"%s\"\n",
			setup->rival);
	if (setup->signer.key)
		fprintf(out, "  signed    with %s%s, for these kernels and command lines only\n",
			setup->signer.key, setup->signer.shim ? ", behind shim" : "");
	fprintf(out, "  time      about %s%s; %s if every slot runs into its timeout\n", likely,
		setup->bundle->sweep->payload_count ? ", and more for your own loads" : "",
		longest);
	bundle_print_home(out, setup->bundle);
	for (uint32_t i = 0; i < plan->variant_count; i++)
		if (plan->variants[i].rejected)
			fprintf(out, "  rejected  %s\n", plan->variants[i].name);
	fprintf(out, "\nIt writes\n  kernels   %s: %llu MiB, of %llu free\n", ledger->folder,
		setup->file_bytes / MIB + 1, setup->boot.free_bytes / MIB);
	fprintf(out, "  store     %s: %llu MiB, %s\n", ledger->store, setup->store_bytes / MIB,
		ledger->store_uuid ? "whose sectors the slots write"
				   : "which uninstall puts back as they are now");
	for (enum payload_use use = USE_PAYLOADS; use <= USE_SCRATCH; use++)
		if (setup_payload_partition(setup, use))
			fprintf(out, "  %-9s %s: written over for good\n", payload_use_name(use),
				setup_payload_partition(setup, use));
	if (ledger->ban)
		fprintf(out, "  sleep     %s: no hibernation while it is armed\n", ledger->ban);
	fprintf(out, "  loader    %s\n  ledger    " LEDGER_PATH "\n\n%s", hook, hangs);
	if (firmware_secure_boot())
		fputs("Under Secure Boot, a kernel may lock itself down. Its slots then can't load "
		      "unsigned\n"
		      "modules, write MSRs or read most of debugfs, which names what keeps the "
		      "package awake.\n",
		      out);
	if (!setup->skips)
		fputs("The store is not on the loader's disk, so a dead variant is tried in all "
		      "its slots.\n",
		      out);
}

static json_t *variants_json(const struct bundle *bundle)
{
	json_t *variants = json_array();

	for (uint32_t i = 0; i < bundle->sweep->variant_count; i++) {
		const struct candidate *candidate = &bundle->candidates[i];

		json_array_append_new(
			variants,
			json_pack("{sososbsb}", "variant", json_text(candidate->variant->name),
				  "rejected", json_text(candidate->rejected), "watchdog",
				  watchdog_has_driver(bundle, candidate), "watchdog_from_loader",
				  !candidate->rejected && watchdog_loader_arms(bundle, candidate)));
	}
	return variants;
}

void machine_print_summary_json(const struct medium *medium, bool installed)
{
	const struct setup *setup = (const struct setup *)medium;
	const struct ledger *ledger = &setup->ledger;
	auto_free char *id = xasprintf("%016" PRIx64, ledger->sweep);

	json_print(stdout,
		   json_pack("{sb so ss ss sI so sf sf so sI so sI so so so}", "installed",
			     installed, "sweep", json_text(ledger->name), "id", id, "loader",
			     ledger->loader, "slot_count", (json_int_t)ledger->slots, "variants",
			     variants_json(setup->bundle), "seconds", likely_seconds(setup),
			     "longest_seconds", longest_seconds(setup), "folder",
			     json_text(ledger->folder), "folder_bytes",
			     (json_int_t)setup->file_bytes, "store", json_text(ledger->store),
			     "store_bytes", (json_int_t)setup->store_bytes, "hook",
			     json_text(ledger->hook), "signed_with", json_text(setup->signer.key),
			     "home", bundle_home_json(setup->bundle)));
}
