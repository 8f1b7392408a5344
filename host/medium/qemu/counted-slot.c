/* One counted slot: QEMU starts the kernel itself, with the plugin. */
#include "host/medium/qemu/private.h"
#include "lib/io.h"
#include "probes/profile/profile.h"

#include <fcntl.h>

char *counted_file(const struct session *session, uint32_t slot, const char *ending)
{
	return xasprintf("%s/slot-%u.%s", session->bundle->scratch, slot, ending);
}

static void no_progress(void *data, uint32_t slot, const char *step)
{
	(void)data;
	(void)slot;
	(void)step;
}

static void boot(const struct session *session, uint32_t slot, int log, struct boot_events *seen)
{
	const struct bundle *bundle = session->bundle;
	auto_free char *counts = counted_file(session, slot, "counts");
	auto_diskless_slot struct diskless_slot files = { 0 };
	struct guest *guest = session->guest;

	diskless_slot(bundle, &(struct diskless_boot){ .slot = slot }, &files);
	guest_attach_plugin(guest, counts,
			    profile_is_wanted(&bundle->plan, bundle->plan.order[slot - 1]));
	xadd(&guest->arguments, "-kernel");
	xaddf(&guest->arguments, "%s/" COUNTED_FILES "/%s", bundle->scratch, files.kernel);
	xadd(&guest->arguments, "-initrd");
	xaddf(&guest->arguments, "%s/" COUNTED_FILES "/%s", bundle->scratch, files.archive);
	xadd(&guest->arguments, "-append");
	xadd(&guest->arguments, files.cmdline);
	watch_boot(&(struct watch){ .guest = guest,
				    .sweep = bundle->id,
				    .timeout = bundle->plan.timeout,
				    .log = log,
				    .on_progress = no_progress },
		   seen);
}

int counted_slot_run(const struct session *session, uint32_t slot, struct boot_events *seen)
{
	auto_free char *path = counted_file(session, slot, "log");
	auto_close int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	if (log < 0)
		return fail("can't write %s: %s", path, strerror(errno));
	boot(session, slot, log, seen);
	if (seen->end == GUEST_STOPPED || seen->end == GUEST_FAILED)
		return seen->end == GUEST_STOPPED ? -EINTR : -EIO;
	return seen->began ? counted_log_join(session, slot) : 0;
}
