/* The kernel's own hash and disk cipher, whichever drivers it picks for them. */
#include "lib/crc32.h"
#include "lib/io.h"
#include "probes/loads/frame/private.h"

#include <errno.h>
#include <linux/if_alg.h>
#include <sys/socket.h>

#define MOST_BYTES (64 * KIB)
#define IV_BYTES 16

struct algorithm {
	struct sockaddr_alg address;
	const char *symbols;
	uint32_t key_bytes; /* 0 for a hash; the key is the start of the input */
	size_t output_bytes;
	uint32_t output_crc; /* of what OpenSSL makes of the same input */
};

static const struct algorithm sha256 = {
	.address = { .salg_family = AF_ALG, .salg_type = "hash", .salg_name = "sha256" },
	.symbols = "CONFIG_CRYPTO_USER_API_HASH or CONFIG_CRYPTO_SHA256",
	.output_bytes = 32,
	.output_crc = 0x52385dff,
};

static const struct algorithm aes_xts = {
	.address = { .salg_family = AF_ALG, .salg_type = "skcipher", .salg_name = "xts(aes)" },
	.symbols = "CONFIG_CRYPTO_USER_API_SKCIPHER, CONFIG_CRYPTO_XTS or CONFIG_CRYPTO_AES",
	.key_bytes = 64,
	.output_bytes = 16 * KIB,
	.output_crc = 0x2f85e839,
};

static uint64_t *input;
static uint8_t output[MOST_BYTES];
static int session;
/* The control messages that go with each block; a hash needs none. */
static _Alignas(size_t) uint8_t control[128];
static size_t control_bytes;

/* Its data is one word, then zeros. */
static void add_control(int type, uint32_t word, size_t zeros)
{
	struct cmsghdr header = { .cmsg_len = (socklen_t)CMSG_LEN(sizeof(word) + zeros),
				  .cmsg_level = SOL_ALG,
				  .cmsg_type = type };

	memcpy(control + control_bytes, &header, sizeof(header));
	memcpy(control + control_bytes + CMSG_LEN(0), &word, sizeof(word));
	control_bytes += CMSG_SPACE(sizeof(word) + zeros);
}

/* From Linux 7.3, a sysctl can hide algorithms that the kernel has. */
static bool is_restricted(void)
{
	char level[8];

	return !read_value("/proc/sys/crypto/af_alg_restrict", level, sizeof(level)) &&
	       !streq(level, "0");
}

static int prepare(struct load_run *run)
{
	const struct algorithm *algorithm = run->part->data;
	auto_close int fd = socket(AF_ALG, SOCK_SEQPACKET, 0);
	int err;

	if (fd < 0 || bind(fd, (const struct sockaddr *)&algorithm->address,
			   sizeof(algorithm->address)) < 0) {
		if (errno == ENOENT || errno == EAFNOSUPPORT || errno == ENOSYS)
			return probe_skip(
				run->context, "the kernel lacks %s%s", algorithm->symbols,
				is_restricted()
					? ", or the sysctl crypto.af_alg_restrict forbids it"
					: "");
		return load_error(run, "opening an AF_ALG socket");
	}
	err = pattern_memory(run, &input);
	if (err)
		return err;
	if (algorithm->key_bytes) {
		if (setsockopt(fd, SOL_ALG, ALG_SET_KEY, input, algorithm->key_bytes) < 0)
			return load_error(run, "setting the key");
		add_control(ALG_SET_OP, ALG_OP_ENCRYPT, 0);
		add_control(ALG_SET_IV, IV_BYTES, IV_BYTES);
	}
	session = accept(fd, NULL, NULL);
	return session < 0 ? load_error(run, "accept") : 0;
}

static int work(struct load_run *run, uint64_t count)
{
	const struct algorithm *algorithm = run->part->data;
	struct iovec data = { input, run->part->bytes };
	struct msghdr message = { .msg_iov = &data,
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = (socklen_t)control_bytes };
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++) {
		if (sendmsg(session, &message, 0) != (ssize_t)data.iov_len)
			return load_error(run, "sendmsg");
		err = load_receive(run, session, output, algorithm->output_bytes);
	}
	return err;
}

static int after(struct load_run *run, uint64_t count)
{
	const struct algorithm *algorithm = run->part->data;
	uint32_t crc = crc32_of(output, algorithm->output_bytes);

	(void)count;
	memset(output, 0, algorithm->output_bytes);
	return crc == algorithm->output_crc ? 0
					    : load_wrong(run, "the output is not the known one");
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ "sha256", 2200, MOST_BYTES, .data = &sha256 },
			    { "aes-xts", 11000, 16 * KIB, .data = &aes_xts }),
	.prepare = prepare,
	.work = work,
	.after = after,
};
LOAD_REGISTER(load, .name = "crypto",
	      .summary = "SHA-256 and AES-256-XTS in the kernel, through AF_ALG",
	      .modules = "algif_hash algif_skcipher sha256_generic sha256_ssse3 aes_generic "
			 "aesni_intel ecb xts");
