#include "tests/unit/workspace.h"
#include "host/base/base.h"
#include "lib/io.h"

#include <fcntl.h>

static char *folder;
static int real_stderr = -1;

int workspace_enter(void **state)
{
	auto_close int messages = -1;

	(void)state;
	folder = temporary_create();
	if (!folder || chdir(folder))
		return -1;
	messages = open("messages", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
	real_stderr = dup(STDERR_FILENO);
	return dup2(messages, STDERR_FILENO) < 0;
}

int workspace_leave(void **state)
{
	(void)state;
	dup2(real_stderr, STDERR_FILENO);
	close(real_stderr);
	temporary_remove(&folder);
	return chdir("/");
}

const char *workspace_messages(void)
{
	static char text[4096];

	assert_int_equal(read_value("messages", text, sizeof(text)), 0);
	assert_int_equal(truncate("messages", 0), 0);
	return text;
}

void workspace_write(const char *path, const char *text)
{
	assert_int_equal(put_text(path, text), 0);
}

void workspace_assert_holds(const char *text, const char *part)
{
	if (!text || !strstr(text, part))
		assert_string_equal(text ? text : "(null)", part);
}
