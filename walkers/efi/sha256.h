/* SHA-256, as FIPS 180-4 defines it. Firmware need not offer one. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void sha256(const void *data, size_t size, uint8_t digest[32]);
