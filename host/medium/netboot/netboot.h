/* A netboot folder. Packing it again touches only bootvet's own files in it. */
#pragma once

#include "host/medium/packed.h"

/* Its progress has the cursor of the machine of that name, which may be NULL. */
struct medium *netboot_medium(const struct loader *loader, const struct pack_options *options,
			      const char *machine);
