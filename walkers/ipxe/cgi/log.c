#include "walkers/ipxe/cgi/log.h"

#include "lib/clock.h"
#include "lib/io.h"
#include "lib/netboot.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>

/* Well inside the time for which iPXE waits, so that it gets an answer. */
#define LOCK_PATIENCE (10 * NS_PER_S)
#define LOCK_INTERVAL (5 * NS_PER_MS)

static int lock(int fd)
{
	uint64_t deadline = now_ns() + LOCK_PATIENCE;

	while (flock(fd, LOCK_EX | LOCK_NB)) {
		if (errno != EWOULDBLOCK)
			return -errno;
		if (!ms_until(deadline))
			return -EBUSY;
		sleep_ns(LOCK_INTERVAL);
	}
	return 0;
}

int log_open(struct log *log, const char *machine, bool create)
{
	char path[PATH_MAX];
	struct stat status;
	int err;

	snprintf(path, sizeof(path), NETBOOT_LOG, machine);
	*log = (struct log){ .fd = open(path, O_RDWR | O_NOFOLLOW | (create ? O_CREAT : 0), 0666) };
	if (log->fd < 0 || fstat(log->fd, &status))
		return -errno;
	err = S_ISREG(status.st_mode) ? lock(log->fd) : -EINVAL;
	return err ? err : read_stream(log->fd, NETBOOT_LARGEST_FILE, &log->text, &log->size);
}

/* A new file lasts only if its folder does. */
static int flush(const struct log *log)
{
	auto_close int folder = open(NETBOOT_STATE, O_RDONLY | O_DIRECTORY);

	return folder < 0 || fsync(log->fd) || fsync(folder) ? -errno : 0;
}

int log_append(const struct log *log, const char *preface, const char *line)
{
	bool unfinished = log->size && log->text[log->size - 1] != '\n';
	auto_free char *text = NULL;
	int err, length = asprintf(&text, "%s%s%s", unfinished ? "\n" : "", preface, line);

	if (length < 0)
		return -ENOMEM;
	err = pwrite_all(log->fd, text, (size_t)length, log->size);
	if (!err)
		err = flush(log);
	/* The slot is not handed out, so it must not stand as tried. */
	if (err && ftruncate(log->fd, (off_t)log->size))
		return -errno;
	return err;
}

void log_close(struct log *log)
{
	close_fd(&log->fd);
	free(log->text);
}
