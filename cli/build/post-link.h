/* The key "post_link": a command that rewrites vmlinux before it is packed, such as BOLT. */
#pragma once

#include "cli/build/build.h"

/* What newer trees link. They take both vmlinux and its table of relocations from it. */
#define POST_LINK_UNSTRIPPED "vmlinux.unstripped"

/* Makes the bzImage by way of that command. also is one more target for make, or NULL. */
int post_link_make_image(struct build *build, const char *also);
