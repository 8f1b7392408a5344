#include "host/base/base.h"
#include "host/kernel/kernel.h"

#define ZLIB_CONST
#include <archive.h>
#include <bzlib.h>
#include <errno.h>
#include <limits.h>
#include <lz4.h>
#include <lzma.h>
#include <sys/param.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define STEP (1 * MIB)
#define LZ4_LEGACY_MAGIC "\x02\x21\x4c\x18"
#define LZ4_LEGACY_BLOCK (8 * MIB)

static int check_growth(const struct bytes *input, const struct codec_output *output)
{
	if (output->blob.size > output->limit)
		return -EFBIG;
	return is_bomb(output->input_size - input->size, output->blob.size) ? -E2BIG : 0;
}

/* Makes room for size more bytes. */
static uint8_t *reserve(struct codec_output *output, size_t size)
{
	struct blob *blob = &output->blob;

	if (output->capacity - blob->size < size) {
		output->capacity = blob->size * 2 + size;
		blob->data = xreallocarray(blob->data, output->capacity, 1);
	}
	return blob->data + blob->size;
}

/* What a library's step does: it takes from the input, and fills the room that is left. */
struct step {
	struct bytes *input;
	uint8_t *room;
	size_t left;
};

enum {
	GO_ON = 0,
	STREAM_END = 1
};

static int pump(int (*run)(void *state, struct step *step), void *state, struct bytes *input,
		struct codec_output *output)
{
	for (;;) {
		struct step step = { input, reserve(output, STEP), STEP };
		size_t before = input->size;
		int result = check_growth(input, output);

		if (result)
			return result;
		result = run(state, &step);
		output->blob.size += STEP - step.left;
		if (result != GO_ON)
			return result == STREAM_END ? 0 : result;
		if (step.left == STEP && input->size == before)
			return -ENODATA;
	}
}

static unsigned int offered(const struct step *step)
{
	return (unsigned int)MIN(step->input->size, STEP);
}

static void advance(struct step *step, size_t taken, size_t left)
{
	*step->input = bytes_from(*step->input, taken);
	step->left = left;
}

static int step_gzip(void *state, struct step *step)
{
	z_stream *stream = state;
	int result;

	stream->next_in = step->input->data;
	stream->avail_in = offered(step);
	stream->next_out = step->room;
	stream->avail_out = STEP;
	result = inflate(stream, Z_NO_FLUSH);
	advance(step, offered(step) - stream->avail_in, stream->avail_out);
	if (result == Z_STREAM_END)
		return STREAM_END;
	return result == Z_OK || result == Z_BUF_ERROR ? GO_ON : -EBADMSG;
}

static int unpack_gzip(struct bytes *input, struct codec_output *output)
{
	z_stream stream = { 0 };
	int result;

	if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK)
		return -ENOTSUP;
	result = pump(step_gzip, &stream, input, output);
	inflateEnd(&stream);
	return result;
}

static int step_bzip2(void *state, struct step *step)
{
	bz_stream *stream = state;
	int result;

	stream->next_in = (char *)step->input->data;
	stream->avail_in = offered(step);
	stream->next_out = (char *)step->room;
	stream->avail_out = STEP;
	result = BZ2_bzDecompress(stream);
	advance(step, offered(step) - stream->avail_in, stream->avail_out);
	if (result == BZ_STREAM_END)
		return STREAM_END;
	return result == BZ_OK ? GO_ON : -EBADMSG;
}

static int unpack_bzip2(struct bytes *input, struct codec_output *output)
{
	bz_stream stream = { 0 };
	int result;

	if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK)
		return -ENOTSUP;
	result = pump(step_bzip2, &stream, input, output);
	BZ2_bzDecompressEnd(&stream);
	return result;
}

static int step_lzma(void *state, struct step *step)
{
	lzma_stream *stream = state;
	lzma_ret result;

	stream->next_in = step->input->data;
	stream->avail_in = offered(step);
	stream->next_out = step->room;
	stream->avail_out = STEP;
	result = lzma_code(stream, LZMA_RUN);
	advance(step, offered(step) - stream->avail_in, stream->avail_out);
	if (result == LZMA_STREAM_END)
		return STREAM_END;
	if (result == LZMA_MEMLIMIT_ERROR || result == LZMA_MEM_ERROR)
		return -ENOMEM;
	return result == LZMA_OK || result == LZMA_BUF_ERROR ? GO_ON : -EBADMSG;
}

/* Both xz and the older lzma. */
static int unpack_lzma(struct bytes *input, struct codec_output *output)
{
	lzma_stream stream = LZMA_STREAM_INIT;
	int result;

	if (lzma_auto_decoder(&stream, (1ULL << CODEC_WINDOW_BITS) + MIB, 0) != LZMA_OK)
		return -ENOTSUP;
	result = pump(step_lzma, &stream, input, output);
	lzma_end(&stream);
	return result;
}

static int step_zstd(void *state, struct step *step)
{
	ZSTD_inBuffer in = { step->input->data, step->input->size, 0 };
	ZSTD_outBuffer out = { step->room, STEP, 0 };
	size_t result = ZSTD_decompressStream(state, &out, &in);

	advance(step, in.pos, STEP - out.pos);
	if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge ||
	    ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
		return -ENOMEM;
	if (ZSTD_isError(result))
		return -EBADMSG;
	return result ? GO_ON : STREAM_END;
}

static int unpack_zstd(struct bytes *input, struct codec_output *output)
{
	ZSTD_DCtx *context = ZSTD_createDCtx();
	int result;

	if (!context)
		return -ENOTSUP;
	ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, CODEC_WINDOW_BITS);
	result = pump(step_zstd, context, input, output);
	ZSTD_freeDCtx(context);
	return result;
}

/* The legacy frame is blocks, each after its size. It has no end mark and no checksum. */
static int unpack_lz4(struct bytes *input, struct codec_output *output)
{
	*input = bytes_from(*input, sizeof(LZ4_LEGACY_MAGIC) - 1);
	while (input->size > 4 && !bytes_have(*input, 0, LZ4_LEGACY_MAGIC)) {
		struct bytes block = bytes_part(*input, 4, bytes_number(*input, 0, 4));
		uint8_t *room = reserve(output, LZ4_LEGACY_BLOCK);
		int written, error = check_growth(input, output);

		if (error)
			return error;
		if (!block.data || block.size > INT_MAX)
			return -ENODATA;
		written = LZ4_decompress_safe((const char *)block.data, (char *)room,
					      (int)block.size, LZ4_LEGACY_BLOCK);
		if (written < 0)
			return -EBADMSG;
		output->blob.size += (size_t)written;
		*input = bytes_from(*input, 4 + block.size);
	}
	return 0;
}

static int step_archive(void *state, struct step *step)
{
	la_ssize_t got = archive_read_data(state, step->room, STEP);

	if (got < 0)
		return -EBADMSG;
	step->left -= (size_t)got;
	return got ? GO_ON : STREAM_END;
}

/* liblzo2 is under the GPL, so most builds of libarchive run the lzop program in its place. */
static int unpack_lzo(struct bytes *input, struct codec_output *output)
{
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;
	struct bytes packed = *input;
	auto_free char *lzop = find_program("lzop");
	int result = -EBADMSG;

	*input = (struct bytes){ 0 };
	archive_read_support_format_raw(archive);
	if (archive_read_support_filter_lzop(archive) != ARCHIVE_OK && !lzop)
		result = -ENOTSUP;
	else if (archive_read_open_memory(archive, packed.data, packed.size) == ARCHIVE_OK &&
		 archive_read_next_header(archive, &entry) == ARCHIVE_OK)
		result = pump(step_archive, archive, input, output);
	archive_read_free(archive);
	return result;
}

#define MAGIC(literal) literal, sizeof(literal) - 1

static const struct codec codecs[] = {
	{ "gzip", "CONFIG_KERNEL_GZIP", MAGIC("\x1f\x8b\x08"), true, unpack_gzip },
	{ "bzip2", "CONFIG_KERNEL_BZIP2", MAGIC("BZh"), true, unpack_bzip2 },
	{ "lzma", "CONFIG_KERNEL_LZMA", MAGIC("\x5d\0\0"), false, unpack_lzma },
	{ "xz", "CONFIG_KERNEL_XZ", MAGIC("\3757zXZ\0"), true, unpack_lzma },
	{ "lzo", "CONFIG_KERNEL_LZO", MAGIC("\x89LZO\0"), true, unpack_lzo },
	{ "lz4", "CONFIG_KERNEL_LZ4", MAGIC(LZ4_LEGACY_MAGIC), false, unpack_lz4 },
	{ "zstd", "CONFIG_KERNEL_ZSTD", MAGIC("\x28\xb5\x2f\xfd"), true, unpack_zstd },
};

const struct codec *codec_detect(struct bytes data)
{
	for (size_t i = 0; i < ARRAY_SIZE(codecs); i++)
		if (bytes_equal(data, 0, codecs[i].magic, codecs[i].magic_size))
			return &codecs[i];
	return NULL;
}
