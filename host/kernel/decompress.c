#include "host/base/base.h"
#include "host/kernel/kernel.h"

#include <sys/stat.h>

int decompress_quietly(struct bytes packed, size_t limit, struct blob *unpacked)
{
	struct codec_output output = { .limit = limit, .input_size = packed.size };
	const struct codec *codec = codec_detect(packed);
	int result;

	if (!codec)
		return -ENOTSUP;
	/* Parallel compressors write several streams, one after another. */
	do
		result = codec->unpack(&packed, &output);
	while (!result && codec_detect(packed) == codec);
	if (!result && output.blob.size > output.limit)
		result = -EFBIG;
	if (result) {
		blob_free(&output.blob);
		return result;
	}
	output.blob.data = xreallocarray(output.blob.data, output.blob.size, 1);
	blob_move(unpacked, &output.blob);
	return 0;
}

int refuse_too_large(const char *name, size_t limit)
{
	return fail("%s holds more than %zu %s, which is too large; is it the right file?", name,
		    limit >= MIB ? limit >> 20 : limit, limit >= MIB ? "MiB" : "bytes");
}

int decompress_explain(const char *name, struct bytes packed, size_t limit, int error)
{
	const struct codec *codec = codec_detect(packed);

	if (!codec)
		return fail("%s is packed in a way that bootvet doesn't know; unpack it first",
			    name);
	if (error == -ENOTSUP)
		return fail("%s: can't unpack %s here%s", name, codec->name,
			    streq(codec->name, "lzo") ? "; install lzop" : "");
	if (error == -E2BIG)
		return fail(BOMB_MESSAGE, name);
	if (error == -ENOMEM)
		return fail(
			"%s is damaged, or needs more memory to unpack than is free or than the "
			"%d MiB that it may have; pack it with a smaller dictionary",
			name, 1 << (CODEC_WINDOW_BITS - 20));
	if (error == -EFBIG)
		return refuse_too_large(name, limit);
	return fail("%s is %s; copy or build it again", name,
		    error == -ENODATA ? "truncated: its compressed data ends early"
				      : "damaged: its compressed data doesn't check out");
}

int decompress_blob(const char *name, size_t limit, struct blob *blob)
{
	int error;

	if (!codec_detect(blob_bytes(blob)))
		return blob->size > limit ? refuse_too_large(name, limit) : 0;
	error = decompress_quietly(blob_bytes(blob), limit, blob);
	return error ? decompress_explain(name, blob_bytes(blob), limit, error) : 0;
}

int decompress_file(const char *path, size_t limit, void **data, size_t *size)
{
	auto_blob struct blob blob = { 0 };
	struct stat status;
	bool empty = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;

	if (!empty && (blob_map(path, &blob) || decompress_blob(path, limit, &blob)))
		return failure();
	*size = blob.size;
	*data = xcalloc(blob.size + 1, 1);
	if (blob.data)
		memcpy(*data, blob.data, blob.size);
	return 0;
}
