/*
 * The web server of "bootvet run --loader ipxe". QEMU starts it for each connection of its guest,
 * so no server listens on the host. It answers the one request on its standard input from the
 * netboot folder that the environment names.
 */
#include "lib/netboot.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#define LONGEST_LINE 1024
#define FOUND "HTTP/1.0 200 OK\r\n"

static bool read_request(char first[LONGEST_LINE])
{
	char header[LONGEST_LINE] = "";

	if (!fgets(first, LONGEST_LINE, stdin))
		return false;
	while (!streq(header, "\r\n"))
		if (!fgets(header, sizeof(header), stdin))
			return false;
	return true;
}

/* Even its refusals are scripts, so its status need not be read. */
static int run_cgi(const char *query)
{
	setenv("REQUEST_METHOD", "GET", 1);
	setenv("QUERY_STRING", query ? query : "", 1);
	/* Standard error is the connection too. */
	dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
	dprintf(STDOUT_FILENO, FOUND);
	execl(NETBOOT_CGI, NETBOOT_CGI, NULL);
	return 1;
}

static int send_file(const char *path)
{
	auto_close int fd = *path == '/' || strstr(path, "..") ? -1 : open(path, O_RDONLY);
	struct stat status;
	ssize_t sent;

	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode)) {
		dprintf(STDOUT_FILENO, "HTTP/1.0 404 Not Found\r\nContent-Length: 0\r\n\r\n");
		return 1;
	}
	dprintf(STDOUT_FILENO, FOUND "Content-Length: %lld\r\n\r\n", (long long)status.st_size);
	while ((sent = sendfile(STDOUT_FILENO, fd, NULL, GIB)) > 0)
		;
	return sent < 0;
}

int main(void)
{
	const char *folder = getenv(NETBOOT_FOLDER_VARIABLE), *path;
	char line[LONGEST_LINE], *query = line + strlen("GET /");

	if (!folder || chdir(folder)) {
		fputs("This is a part of \"bootvet run --loader ipxe\". QEMU runs it.\n", stderr);
		return 2;
	}
	if (!read_request(line) || !starts_with(line, "GET /"))
		return 1;
	query[strcspn(query, " \r\n")] = '\0';
	path = strsep(&query, "?");
	return streq(path, NETBOOT_CGI) ? run_cgi(query) : send_file(path);
}
