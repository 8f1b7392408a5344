/* The digest that binds a signed walker to one schedule (lib/schedule.h). */
#pragma once

#include "walkers/efi/program.h"

bool is_sealed(void);
/* True for every schedule if there is no seal. */
bool seal_allows(const void *schedule, size_t size);
bool has_digest(const void *data, size_t size, const uint8_t *digest);
