#include "host/base/base.h"
#include "lib/macro.h"

#include <signal.h>

static volatile sig_atomic_t caught;

static void note_signal(int number)
{
	caught = number;
}

void stop_catch(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGPIPE };
	const struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		struct sigaction before = { 0 };

		/*
		 * SIGHUP stays ignored under nohup, but not SIGINT in a shell's background job.
		 */
		sigaction(numbers[i], NULL, &before);
		if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
	}
}

bool stop_asked(void)
{
	return caught != 0;
}

void stop_obey(void)
{
	if (!caught)
		return;
	fflush(NULL);
	signal(caught, SIG_DFL);
	raise(caught);
}
