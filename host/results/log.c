#include "host/base/base.h"
#include "host/results/private.h"

#include <archive.h>
#include <sys/stat.h>

#define PIECE (64 * KIB)

static void close_archive(struct archive *const *archive)
{
	archive_read_free(*archive);
}

static int too_long(const char *path)
{
	return fail("%s is longer than the %llu GiB that a log may have; split it", path,
		    LONGEST_LOG / GIB);
}

static const char *error_of(struct archive *archive)
{
	const char *text = archive_error_string(archive);

	if (archive_errno(archive) > 0 && archive_errno(archive) != EILSEQ)
		return strerror(archive_errno(archive));
	return text ? text : "it is damaged";
}

/* Only the filters that are built in: others would start programs. */
static int open_archive(struct archive *archive, int fd)
{
	struct archive_entry *entry;
	int status;

	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_format_raw(archive);
	archive_read_support_format_empty(archive);
	status = archive_read_open_fd(archive, fd, PIECE);
	return status == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : status;
}

int log_read(const struct log_reader *reader)
{
	CLEANUP(close_archive) struct archive *archive = archive_read_new();
	uint64_t total = 0;
	struct stat file;
	int status, verdict = 0;

	if (!fstat(reader->fd, &file) && (uint64_t)file.st_size > LONGEST_LOG)
		return too_long(reader->path);
	status = open_archive(archive, reader->fd);
	while (status == ARCHIVE_OK && !verdict) {
		const void *piece;
		la_int64_t offset;
		size_t size;

		status = archive_read_data_block(archive, &piece, &size, &offset);
		if (status != ARCHIVE_OK)
			break;
		total += size;
		if (total > LONGEST_LOG)
			return too_long(reader->path);
		transcript_feed(reader->transcript, piece, size);
		verdict = reader->check(reader->data, total);
	}
	if (verdict < 0)
		return verdict;
	if (status < 0 && !total)
		return fail("can't read %s: %s", reader->path, error_of(archive));
	if (status < 0)
		xaddf(reader->warnings, "%s can't be read to its end (%s); records may be missing",
		      reader->path, error_of(archive));
	transcript_finish(reader->transcript);
	return 0;
}
