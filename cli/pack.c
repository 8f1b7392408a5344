/* bootvet pack */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/medium/medium.h"
#include "lib/netboot.h"

#include <inttypes.h>

static void print_json(const struct bundle *bundle, const char *path)
{
	const struct plan *plan = &bundle->plan;
	auto_free char *id = xasprintf("%016" PRIx64, bundle->id);
	json_t *slots = json_array(), *rejected = json_array();

	for (uint32_t i = 0; i < plan->slot_count; i++)
		json_array_append_new(slots,
				      json_pack("{sIso}", "slot", (json_int_t)i + 1, "variant",
						json_text(plan->variants[plan->order[i]].name)));
	for (uint32_t i = 0; i < plan->variant_count; i++)
		if (plan->variants[i].rejected)
			json_array_append_new(rejected,
					      json_pack("{soso}", "variant",
							json_text(plan->variants[i].name), "reason",
							json_text(plan->variants[i].rejected)));
	json_print(stdout,
		   json_pack("{sososssssososo}", "image", json_text(path), "sweep",
			     json_text(plan->name), "id", id, "loader", plan->loader, "slots",
			     slots, "rejected", rejected, "home", bundle_home_json(bundle)));
}

static void print_text(const struct bundle *bundle, const char *path)
{
	const struct plan *plan = &bundle->plan;

	printf("%s: %u slot%s of the sweep \"%s\", under %s on %s\n", path, plan->slot_count,
	       plan->slot_count == 1 ? "" : "s", plan->name, plan->loader,
	       bundle->target->loader.needs_efi_stub ? "UEFI" : "BIOS or UEFI");
	if (bundle->target->loader.diskless)
		printf("  serve     the folder by HTTP, with " NETBOOT_CGI " run as a CGI program\n"
		       "  allow     the web server's user to write in " NETBOOT_STATE "/\n"
		       "  boot      each machine by iPXE from the URL of " NETBOOT_ENTRY "\n");
	for (uint32_t i = 0; i < plan->variant_count; i++)
		if (plan->variants[i].rejected)
			printf("  rejected  %s\n", plan->variants[i].name);
	bundle_print_home(stdout, bundle);
}

static enum exit_status pack(const char *path, const struct pack_options *options, bool json)
{
	auto_medium struct medium *medium = packed_medium(options);
	auto_sweep struct sweep sweep = { 0 };
	auto_bundle struct bundle bundle = { 0 };

	if (!medium || sweep_read(path, &sweep) || medium_prepare(medium, &sweep, &bundle) ||
	    medium->kind->arm(medium, &bundle))
		return EXIT_ERROR;
	(json ? print_json : print_text)(&bundle, options->path);
	return bundle_has_rejected(&bundle) ? EXIT_PROBLEM : EXIT_WELL;
}

static enum exit_status pack_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	struct pack_options options = { 0 };
	bool json = false;
	const struct command_option table[] = {
		{ "output", 'o', "PATH", "the image to write, or for ipxe the folder",
		  .value = &options.path },
		{ "loader", 0, "L", "grub (the default), systemd-boot, kexec or ipxe",
		  .value = &options.loader },
		{ "cpu", 0, "CPU",
		  "check the kernels against it now: host, a -march name or a file",
		  .value = &options.cpu },
		{ "target", 0, "DIR", "what \"bootvet describe\" wrote on that machine, or host",
		  .value = &options.target },
		{ "force", 0, NULL, "replace one that holds results", .flag = &options.force },
		{ "json", 0, NULL, "print the plan as JSON", .flag = &json },
		{ 0 },
	};
	enum exit_status status;

	command_parse(command, table, argc, argv, &operands);
	if (!options.path || !*options.path) {
		fail("pack needs -o PATH, the image or the netboot folder to write");
		return EXIT_ERROR;
	}
	stop_catch();
	status = pack(operands.items[0], &options, json);
	stop_obey();
	return status;
}

static const struct command pack_command = {
	.name = "pack",
	.operands = "SWEEP -o PATH",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Write a bootable disk image, or a netboot folder, that runs a sweep",
	.example = "bootvet pack march.ini -o stick.img",
	.run = pack_main,
};
COMMAND_REGISTER(pack_command);
