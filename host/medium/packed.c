#include "host/medium/packed.h"
#include "host/base/base.h"
#include "host/medium/image/private.h"
#include "host/medium/netboot/netboot.h"

struct medium *packed_new(const struct medium_kind *kind, size_t size, const struct loader *loader,
			  const struct pack_options *options)
{
	struct packed *packed = xcalloc(1, size);

	packed->medium =
		(struct medium){ kind, .target = { .cpu = options->cpu,
						   .loader = loader->traits,
						   .loader_arms = !loader->traits.diskless } };
	packed->loader = loader;
	packed->path = xstrdup(options->path);
	packed->force = options->force;
	packed->fd = -1;
	return &packed->medium;
}

static int describe_target(struct target *target, const struct pack_options *options)
{
	if (!streq(options->target, "host"))
		return target_read_description(target, options->target);
	target_read_machine(target, "");
	target->place = TARGET_ELSEWHERE;
	if (options->cpu)
		target->cpu = options->cpu;
	return 0;
}

struct medium *packed_medium(const struct pack_options *options)
{
	const struct loader *loader = loader_find(options->loader);
	struct medium *medium;

	if (!loader)
		return NULL;
	medium = loader->traits.diskless ? netboot_medium(loader, options, NULL)
					 : image_medium(loader, options);
	if (medium && options->target && describe_target(&medium->target, options)) {
		medium_free(&medium);
		return NULL;
	}
	return medium;
}

int packed_claim(struct packed *packed)
{
	struct progress progress;
	int err = packed->medium.kind->progress(&packed->medium, &progress);

	if (!err && progress.used && !packed->force)
		return fail("%s holds the results of a sweep; choose another -o, or add --force to "
			    "discard them",
			    packed->path);
	return err;
}

void packed_close(struct medium *medium)
{
	struct packed *packed = (struct packed *)medium;

	close_fd(&packed->fd);
	free(packed->path);
}
