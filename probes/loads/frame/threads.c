#include "probes/loads/frame/private.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>

#define STACK_BYTES (64 * KIB)

int threads_need_futex(struct load_run *run)
{
	uint32_t word = 0;

	return syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1) < 0 ? load_error(run, "futex") : 0;
}

int thread_start(struct load_run *run, pthread_t *thread, void *(*body)(void *), void *argument)
{
	pthread_attr_t attributes;
	int error;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	error = pthread_create(thread, &attributes, body, argument);
	pthread_attr_destroy(&attributes);
	errno = error;
	return error ? load_error(run, "pthread_create") : 0;
}

uint32_t futex_await_change(_Atomic uint32_t *word, uint32_t value)
{
	uint32_t now;

	while ((now = *word) == value)
		syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
	return now;
}

void futex_post(_Atomic uint32_t *word, uint32_t value)
{
	*word = value;
	syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}
