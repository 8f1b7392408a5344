/*
 * usage: patch-code
 *
 * For two seconds, one process rewrites the number that a function returns while another calls it,
 * as a kernel or a JVM patches itself. Fails if a call returns an older number than was announced.
 */
#include <cpuid.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define SECONDS 2

/* Three NOPs align the operand of "mov $NUMBER, %eax", which a RET follows. */
static const uint8_t function[] = { 0x90, 0x90, 0x90, 0xb8, 0, 0, 0, 0, 0xc3 };

struct shared {
	union {
		uint8_t code[PAGE];
		struct {
			uint32_t opcodes;
			_Atomic uint32_t operand;
		};
	};
	_Atomic uint32_t announced;
};

static void patch_for_ever(struct shared *shared)
{
	for (uint32_t number = 1;; number++) {
		shared->operand = number;
		shared->announced = number;
		/* Pauses of many lengths let a write meet every moment of a call. */
		for (volatile uint32_t pause = number * 613 % 3000; pause; pause--)
			continue;
	}
}

static int is_stale(struct shared *shared)
{
	uint32_t announced = shared->announced, eax, ebx, ecx, edx;

	/* Intel's manual, volume 3, "Handling Self- and Cross-Modifying Code", asks for this. */
	__cpuid(0, eax, ebx, ecx, edx);
	return ((uint32_t(*)(void))(void *)shared->code)() < announced;
}

int main(void)
{
	struct shared *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE | PROT_EXEC,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	time_t end = time(NULL) + SECONDS;
	long stale = 0;
	pid_t writer;

	if (shared == MAP_FAILED)
		return 2;
	memcpy(shared->code, function, sizeof(function));
	writer = fork();
	if (writer < 0)
		return 2;
	if (writer == 0)
		patch_for_ever(shared);
	while (time(NULL) <= end)
		for (int call = 0; call < 1000; call++)
			stale += is_stale(shared);
	kill(writer, SIGKILL);
	printf("%ld calls ran old code, after %u patches\n", stale, shared->announced);
	return stale || !shared->announced;
}
