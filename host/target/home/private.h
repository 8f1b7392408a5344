/* The parts of home_read(). Each adds records, and takes the folder that the machine lies below. */
#pragma once

#include "host/target/target.h"
#include "lib/record.h"

#include <libkmod.h>

void home_read_words(struct home *home, const char *root);
/* Comes after the modules are known. */
void home_read_firmware(struct home *home, const char *root, struct kmod_ctx *kmod);
