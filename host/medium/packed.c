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

struct medium *packed_medium(const struct pack_options *options)
{
	const struct loader *loader = loader_find(options->loader);

	if (!loader)
		return NULL;
	return loader->traits.diskless ? netboot_medium(loader, options, NULL)
				       : image_medium(loader, options);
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
