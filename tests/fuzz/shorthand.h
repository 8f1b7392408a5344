/*
 * Logs and stores in a short form that survives mutation. Other bytes stand for themselves.
 *
 *	*?		the right checksum of the frame that it ends
 *	<aside>		the rest of this line tears the frame, and is left out of its checksum
 *	<sector>	zeros up to the next multiple of 512 bytes
 *	<block>		the same for 4096
 *
 * The checksums of a GPT are filled in where they are zero.
 */
#pragma once

#include "host/kernel/kernel.h"

void shorthand_expand(struct bytes input, struct blob *file);
