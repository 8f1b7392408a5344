#include "host/report/formats/private.h"

#include <math.h>

static bool is_flat(const struct stream *stream)
{
	return stream->flat_depth && stream->depth >= stream->flat_depth;
}

static void new_line(const struct stream *stream)
{
	fputc_unlocked('\n', stream->out);
	for (int i = 0; i < stream->depth; i++)
		fputs_unlocked("  ", stream->out);
}

static void start_member(struct stream *stream, const char *key)
{
	if (stream->has_member)
		fputs_unlocked(is_flat(stream) ? ", " : ",", stream->out);
	if (stream->depth && !is_flat(stream))
		new_line(stream);
	stream->has_member = true;
	if (!key)
		return;
	fputc_unlocked('"', stream->out);
	fputs_unlocked(key, stream->out);
	fputs_unlocked("\": ", stream->out);
}

void stream_open(struct stream *stream, const char *key, char bracket)
{
	start_member(stream, key);
	fputc_unlocked(bracket, stream->out);
	stream->depth++;
	stream->has_member = false;
}

void stream_open_flat(struct stream *stream, const char *key, char bracket)
{
	stream_open(stream, key, bracket);
	if (!stream->flat_depth)
		stream->flat_depth = stream->depth;
}

void stream_close(struct stream *stream, char bracket)
{
	bool own_line = stream->has_member && !is_flat(stream);

	if (stream->flat_depth == stream->depth)
		stream->flat_depth = 0;
	stream->depth--;
	if (own_line)
		new_line(stream);
	fputc_unlocked(bracket, stream->out);
	stream->has_member = true;
	if (!stream->depth)
		fputc_unlocked('\n', stream->out);
}

void stream_tree(struct stream *stream, const char *key, json_t *tree)
{
	start_member(stream, key);
	json_dumpf(tree, stream->out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
	json_decref(tree);
}

static bool needs_encoding(const char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\')
			return true;
	return false;
}

void stream_text(struct stream *stream, const char *key, const char *text)
{
	if (text && needs_encoding(text)) {
		stream_tree(stream, key, json_text(text));
		return;
	}
	start_member(stream, key);
	if (!text) {
		fputs_unlocked("null", stream->out);
		return;
	}
	fputc_unlocked('"', stream->out);
	fputs_unlocked(text, stream->out);
	fputc_unlocked('"', stream->out);
}

void stream_number(struct stream *stream, const char *key, double value)
{
	char number[32] = "null";

	start_member(stream, key);
	if (isfinite(value))
		strfromd(number, sizeof(number), "%.12g", value == 0 ? 0 : value);
	fputs_unlocked(number, stream->out);
}

void stream_bool(struct stream *stream, const char *key, bool value)
{
	start_member(stream, key);
	fputs_unlocked(value ? "true" : "false", stream->out);
}

void stream_texts(struct stream *stream, const char *key, const struct strlist *texts)
{
	stream_open(stream, key, '[');
	for (size_t i = 0; i < texts->count; i++)
		stream_text(stream, NULL, texts->items[i]);
	stream_close(stream, ']');
}
