#include "lib/clock.h"
#include "lib/macro.h"
#include "probes/cpu/private.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#define ROUNDS 16
#define LINGER_NS (NS_PER_S / 40)
#define BUFFER_BYTES (16 * KIB)
#define GETRANDOM_DONT_WAIT 0x4 /* GRND_INSECURE */

struct registers {
	uint8_t vectors[32][64];
	uint16_t masks[8];
};

/* Loads the registers from "in", makes a system call, and stores them to "out". */
typedef void carrier_function(const struct registers *in, struct registers *out,
			      const long call[static 4]);

#define CARRIER(name, numbers, move, load_more, store_more) \
	carrier_function vectors_carry_##name; \
	__asm__(".pushsection .text\n" \
		".globl vectors_carry_" #name "\n" \
		"vectors_carry_" #name ":\n" \
		".irp n," numbers "\n" move " 64*\\n(%rdi), %" #name "\\n\n.endr\n" load_more \
		"mov %rsi, %r8; mov (%rdx), %rax; mov 8(%rdx), %rdi; mov 16(%rdx), %rsi\n" \
		"mov 24(%rdx), %rdx; syscall\n" \
		".irp n," numbers "\n" move " %" #name "\\n, 64*\\n(%r8)\n.endr\n" store_more \
		"ret\n" \
		".popsection")

#define LOW "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
#define HIGH "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define EACH_MASK(text) ".irp n,0,1,2,3,4,5,6,7\n" text "\n.endr\n"

CARRIER(xmm, LOW, "movdqu", "", "");
CARRIER(ymm, LOW, "vmovdqu", "", "vzeroupper\n");
CARRIER(zmm, LOW "," HIGH, "vmovdqu64", EACH_MASK("kmovw 2048+2*\\n(%rdi), %k\\n"),
	EACH_MASK("kmovw %k\\n, 2048+2*\\n(%r8)") "vzeroupper\n");

struct width {
	const char *name;
	carrier_function *carry;
	unsigned int count, bytes, masks;
};

struct trial {
	const struct width *width;
	struct registers pattern;
	struct vector_damage *damage;
};

static const struct width *widest(struct feature_set offered)
{
	static const struct width xmm = { "xmm", vectors_carry_xmm, 16, 16, 0 };
	static const struct width ymm = { "ymm", vectors_carry_ymm, 16, 32, 0 };
	static const struct width zmm = { "zmm", vectors_carry_zmm, 32, 64, 8 };

	if (feature_set_has(offered, FEATURE_AVX512F))
		return &zmm;
	return feature_set_has(offered, FEATURE_AVX) ? &ymm : &xmm;
}

/* No byte is zero, and no two registers are alike. */
static void fill(struct registers *registers, size_t seed)
{
	uint8_t *bytes = (uint8_t *)registers;

	for (size_t i = 0; i < sizeof(*registers); i++)
		bytes[i] = (uint8_t)((i + seed) % 251 + 1);
}

static void blame(struct trial *trial, const char *event, const char *kind, unsigned int number)
{
	struct vector_damage *damage = trial->damage;

	if (damage->register_name[0])
		return;
	snprintf(damage->register_name, sizeof(damage->register_name), "%s%u", kind, number % 32);
	snprintf(damage->event, sizeof(damage->event), "%s", event);
}

/* The call's own result doesn't matter: one that fails has been through the kernel too. */
static void carry_through(struct trial *trial, const char *event, const long call[static 4])
{
	const struct width *width = trial->width;
	struct registers after = { 0 };

	width->carry(&trial->pattern, &after, call);
	for (unsigned int i = 0; i < width->count; i++)
		if (memcmp(after.vectors[i], trial->pattern.vectors[i], width->bytes) != 0)
			blame(trial, event, width->name, i);
	for (unsigned int i = 0; i < width->masks; i++)
		if (after.masks[i] != trial->pattern.masks[i])
			blame(trial, event, "k", i);
}

/* These reach the kernel's code for clearing, copying, formatting, ciphers and timers. */
static int try_system_calls(struct trial *trial)
{
	static const struct timespec moment = { .tv_nsec = 100000 };
	auto_close int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
	void *fresh = mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);
	long buffer = (long)fresh;

	if (fresh == MAP_FAILED)
		return -errno;
	carry_through(trial, "getppid()", (const long[4]){ SYS_getppid });
	carry_through(trial, "uname() with a page fault", (const long[4]){ SYS_uname, buffer });
	carry_through(trial, "read()", (const long[4]){ SYS_read, file, buffer, BUFFER_BYTES });
	carry_through(trial, "getrandom()",
		      (const long[4]){ SYS_getrandom, buffer, BUFFER_BYTES, GETRANDOM_DONT_WAIT });
	carry_through(trial, "nanosleep()", (const long[4]){ SYS_nanosleep, (long)&moment });
	munmap(fresh, BUFFER_BYTES);
	return 0;
}

/* Answers each byte, with other values in its registers while it does. */
__attribute__((noreturn)) static void be_partner(const struct width *width, int in, int out)
{
	struct registers pattern, after;
	char byte;

	fill(&pattern, 101);
	while (read(in, &byte, 1) == 1)
		width->carry(&pattern, &after, (const long[4]){ SYS_write, out, (long)&byte, 1 });
	_exit(0);
}

static int try_context_switches(struct trial *trial, const int there[2], const int back[2])
{
	pid_t partner = fork();
	char byte = 0;

	if (partner < 0)
		return -errno;
	if (partner == 0) {
		close(there[1]);
		be_partner(trial->width, there[0], back[1]);
	}
	/* On one CPU, the partner runs during one call or the other. */
	for (unsigned int i = 0; i < ROUNDS; i++) {
		carry_through(trial, "a context switch",
			      (const long[4]){ SYS_write, there[1], (long)&byte, 1 });
		carry_through(trial, "a context switch",
			      (const long[4]){ SYS_read, back[0], (long)&byte, 1 });
	}
	kill(partner, SIGKILL);
	waitpid(partner, NULL, 0);
	return 0;
}

static void close_pipe(int (*ends)[2])
{
	close_fd(&(*ends)[0]);
	close_fd(&(*ends)[1]);
}

static int try_on_one_cpu(struct trial *trial)
{
	CLEANUP(close_pipe) int there[2] = { -1, -1 };
	CLEANUP(close_pipe) int back[2] = { -1, -1 };
	int cpu = sched_getcpu(), err;
	cpu_set_t before, only;
	bool pinned;

	if (pipe2(there, O_CLOEXEC) || pipe2(back, O_CLOEXEC))
		return -errno;
	CPU_ZERO(&only);
	if (cpu >= 0 && cpu < CPU_SETSIZE)
		CPU_SET((size_t)cpu, &only);
	pinned = !sched_getaffinity(0, sizeof(before), &before) &&
		 !sched_setaffinity(0, sizeof(only), &only);
	err = try_context_switches(trial, there, back);
	if (pinned)
		sched_setaffinity(0, sizeof(before), &before);
	return err;
}

int vectors_check(struct feature_set offered, struct vector_damage *damage)
{
	struct trial trial = { .width = widest(offered), .damage = damage };
	int err = 0;

	*damage = (struct vector_damage){ 0 };
	fill(&trial.pattern, 0);
	for (unsigned int i = 0; i < ROUNDS && !err; i++)
		err = try_system_calls(&trial);
	return err ? err : try_on_one_cpu(&trial);
}

void vectors_linger(struct feature_set offered, struct vector_damage *damage)
{
	struct trial trial = { .width = widest(offered), .damage = damage };
	const uint64_t end = now_ns() + LINGER_NS;

	fill(&trial.pattern, 0);
	while (now_ns() < end)
		carry_through(&trial, "an interrupt", (const long[4]){ SYS_getpid });
}
