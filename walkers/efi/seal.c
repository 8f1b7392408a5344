#include "walkers/efi/seal.h"

#include "lib/schedule.h"
#include "walkers/efi/sha256.h"

/* The command changes it in the file, which the compiler can't know. */
static volatile struct walk_seal seal = { WALK_SEAL_MARK, { 0 } };

bool is_sealed(void)
{
	uint8_t any = 0;

	for (size_t i = 0; i < DIGEST_SIZE; i++)
		any |= seal.digest[i];
	return any;
}

bool has_digest(const void *data, size_t size, const uint8_t *digest)
{
	uint8_t found[DIGEST_SIZE];

	sha256(data, size, found);
	return same_bytes(found, digest, DIGEST_SIZE);
}

bool seal_allows(const void *schedule, size_t size)
{
	uint8_t digest[DIGEST_SIZE];

	for (size_t i = 0; i < DIGEST_SIZE; i++)
		digest[i] = seal.digest[i];
	return !is_sealed() || has_digest(schedule, size, digest);
}
