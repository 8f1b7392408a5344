#include "lib/netconsole.h"
#include "host/base/base.h"
#include "host/bundle/private.h"
#include "host/kernel/kernel.h"
#include "lib/cmdline.h"

/* r8169 asks for the driver of its PHY only once it runs. */
#define NETWORK_MODULES \
	"virtio_pci virtio_net e1000 e1000e igb igc ixgbe i40e r8169 realtek tg3 bnx2 bnxt_en " \
	"atlantic alx"

const char *netconsole_receiver(const struct bundle *bundle)
{
	return bundle->target->place == TARGET_QEMU ? "" : bundle->sweep->keys.netconsole;
}

static const char *read_own_words(const struct variant *variant, struct netconsole *netconsole)
{
	auto_strlist struct strlist words = { 0 };

	cmdline_words(variant->keys.cmdline, &words);
	return netconsole_parse(&words, netconsole);
}

bool wants_netconsole(const struct bundle *bundle, const struct variant *variant)
{
	struct netconsole own;

	read_own_words(variant, &own);
	return bundle->target->loader.diskless && (own.port || *netconsole_receiver(bundle));
}

int netconsole_check(const struct bundle *bundle, const struct candidate *candidate)
{
	const struct sweep *sweep = bundle->sweep;
	const struct variant *variant = candidate->variant;
	const char *problem = read_own_words(variant, &(struct netconsole){ 0 });

	if (!bundle->target->loader.diskless && variant == sweep->variants &&
	    *netconsole_receiver(bundle)) {
		sweep_place(sweep, &sweep->section, "netconsole");
		warn("netconsole is for slots with no store, as under --loader ipxe; it has no "
		     "effect here");
	}
	if (!wants_netconsole(bundle, variant))
		return 0;
	sweep_place(sweep, &variant->section, "cmdline");
	/* A loader has yet to fill in its settings. */
	if (problem && !strstr(variant->keys.cmdline, "${"))
		return fail("%s", problem);
	if (candidate->config && !config_is_built_in(candidate->config, "CONFIG_INET"))
		warn("[variant %s] lacks CONFIG_INET, so only the serial console gets its records",
		     variant->name);
	return 0;
}

void netconsole_modules(const struct bundle *bundle, struct strlist *names)
{
	for (uint32_t i = 0; i < bundle->sweep->variant_count; i++) {
		if (wants_netconsole(bundle, &bundle->sweep->variants[i])) {
			xsplit(names, NETCONSOLE_MODULE " " NETWORK_MODULES, " ");
			return;
		}
	}
}
