#include "lib/clock.h"
#include "qemu/qemu.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>

/*
 * nokaslr keeps addresses as linked. An oops is to end the boot. no_timer_check keeps a busy host
 * from causing a panic.
 */
#define CMDLINE "console=ttyS0 earlyprintk=serial nokaslr oops=panic panic=-1 no_timer_check"

#define CONSOLE_BYTES (1 * MIB)
#define LOOK_EVERY (500 * NS_PER_MS)
#define TRAPS_OF_A_LOOP 100
/* Where physical address 0 would be in the mapping of the kernel's text (__START_KERNEL_map). */
#define KERNEL_MAP UINT64_C(0xffffffff80000000)

static int make_arguments(const struct direct_boot *boot, const struct boot_options *options,
			  struct strlist *arguments)
{
	auto_free char *cmdline = NULL;
	char log[64];
	int err = 0;

	if (asprintf(&cmdline, CMDLINE " %s", options->cmdline ? options->cmdline : "") < 0)
		return -ENOMEM;
	snprintf(log, sizeof(log), "/proc/%d/fd/%d", getpid(), boot->log);

	/* -no-shutdown keeps the guest's memory there to be read after a triple fault. */
	const char *const words[] = {
		"-no-shutdown",	 "-d",	    "int",	     "-D",	log,	"-kernel",
		options->kernel, "-initrd", options->initrd, "-append", cmdline
	};

	for (size_t i = 0; i < ARRAY_SIZE(words) && !err; i++)
		err = strlist_add(arguments, words[i]);
	return err;
}

void boot_start(struct direct_boot *boot, const struct boot_options *options)
{
	auto_strlist struct strlist arguments = { 0 };
	const struct vm_options vm_options = {
		.cpu = options->cpu,
		.memory_mib = options->memory_mib,
		.cpus = 1,
		.arguments = &arguments,
	};
	int err;

	*boot = (struct direct_boot){ .goal = options->goal,
				      .console = calloc(1, CONSOLE_BYTES + 1) };
	/* A file with no name leaves nothing behind, and unlike a pipe never makes QEMU wait. */
	boot->log = memfd_create("qemu-log", MFD_CLOEXEC);
	err = boot->log < 0 || !boot->console ? -errno : make_arguments(boot, options, &arguments);
	if (err)
		snprintf(boot->vm.errors, sizeof(boot->vm.errors), "%s", strerror(-err));
	else
		err = vm_start(&boot->vm, &vm_options);
	if (err) {
		boot->end = BOOT_FAILED;
		close_fd(&boot->log);
	}
	boot->start = now_ns();
	boot->deadline = boot->start - suspended_ns() + options->timeout * NS_PER_S;
	boot->next_look = boot->start + LOOK_EVERY;
}

/* The monitor answers "ADDRESS: 0xc4 0xe2 ..." on some lines, or says that it can't. */
static void fetch_with(struct vm *vm, const char *command, uint64_t address, struct trap *trap)
{
	auto_free char *answer = NULL;
	char line[64];

	snprintf(line, sizeof(line), "%s /%zuxb 0x%" PRIx64, command, sizeof(trap->code), address);
	answer = vm_monitor(vm, line);
	for (char *at = answer;
	     at && trap->code_size < sizeof(trap->code) && (at = strstr(at, " 0x"));)
		trap->code[trap->code_size++] = (uint8_t)strtoul(at, &at, 16);
}

/* The page tables may have changed since the trap, so the physical address is the second try. */
static void fetch_code(struct vm *vm, struct trap *trap)
{
	uint64_t physical =
		trap->address >= KERNEL_MAP ? trap->address - KERNEL_MAP : trap->address;

	fetch_with(vm, "x", trap->address, trap);
	if (!trap->code_size && !trap->user && physical < GIB)
		fetch_with(vm, "xp", physical, trap);
}

static void read_log(struct direct_boot *boot)
{
	off_t end = lseek(boot->log, 0, SEEK_END);
	char text[65536];
	ssize_t got;

	while ((off_t)boot->log_offset < end &&
	       (got = pread(boot->log, text, sizeof(text), (off_t)boot->log_offset)) > 0) {
		trace_feed(&boot->trace, text, (size_t)got);
		boot->log_offset += (uint64_t)got;
	}
	/* A guest in a loop logs megabytes a second. */
	fallocate(boot->log, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
		  (off_t)boot->log_offset);
	for (size_t i = 0; i < boot->trace.trap_count; i++)
		if (!boot->trace.traps[i].code_size)
			fetch_code(&boot->vm, &boot->trace.traps[i]);
}

static enum boot_end judge_line(const struct direct_boot *boot, const char *line)
{
	if (strstr(line, boot->goal))
		return BOOT_REACHED;
	if (strstr(line, BOOT_PANIC_TEXT))
		return BOOT_PANICKED;
	return strstr(line, BOOT_REFUSAL_TEXT) ? BOOT_REFUSED : BOOT_RUNNING;
}

static void take_byte(struct direct_boot *boot, char byte)
{
	const char *before;

	if (boot->console_size == CONSOLE_BYTES) {
		boot->console_size /= 2;
		memmove(boot->console, boot->console + boot->console_size, boot->console_size + 1);
	}
	if (byte == '\n' && !boot->end) {
		before = memrchr(boot->console, '\n', boot->console_size);
		boot->end = judge_line(boot, before ? before : boot->console);
	}
	if (byte == '\n' || isprint((unsigned char)byte))
		boot->console[boot->console_size++] = byte;
	boot->console[boot->console_size] = '\0';
}

static enum boot_end judge_guest(struct direct_boot *boot)
{
	const struct trap *trap = trace_fatal_trap(&boot->trace);

	if (boot->vm.end == VM_RESET)
		return BOOT_RESET;
	if (boot->vm.end == VM_POWER_OFF)
		return BOOT_POWERED_OFF;
	if (boot->vm.end != VM_QUIET)
		return BOOT_FAILED;
	if (trap && trap->count >= TRAPS_OF_A_LOOP)
		return BOOT_LOOPING;
	if (now_ns() < boot->next_look)
		return BOOT_RUNNING;
	boot->next_look = now_ns() + LOOK_EVERY;
	if (vm_is_dead(&boot->vm))
		return BOOT_HALTED;
	return now_ns() - suspended_ns() < boot->deadline ? BOOT_RUNNING : BOOT_TIMED_OUT;
}

/* Reads the console until that time, and then what is waiting, which has a bound. */
static void read_console(struct direct_boot *boot, uint64_t until)
{
	uint64_t latest = until + LOOK_EVERY;

	while (!boot->end && now_ns() < latest && vm_wait(&boot->vm, until) == VM_OUTPUT)
		for (size_t i = 0; i < boot->vm.output_size; i++)
			take_byte(boot, boot->vm.output[i]);
}

void boot_watch(struct direct_boot *boot, uint64_t until)
{
	enum boot_end end;

	if (boot->end)
		return;
	read_console(boot, until);
	read_log(boot);
	end = boot->end ? boot->end : judge_guest(boot);
	if (!end)
		return;
	/* The guest may have said its last between those two looks, and that comes first. */
	read_console(boot, now_ns());
	read_log(boot);
	if (!boot->end)
		boot->end = end;
	boot->seconds = seconds_since(boot->start);
	vm_stop(&boot->vm);
	close_fd(&boot->log);
}

void boot_free(struct direct_boot *boot)
{
	if (boot->start && !boot->end) {
		vm_stop(&boot->vm);
		close_fd(&boot->log);
	}
	free(boot->console);
	*boot = (struct direct_boot){ 0 };
}

char *boot_console_line(const struct direct_boot *boot, const char *text)
{
	const char *last = NULL;

	for (const char *at = boot->console; at && (at = strstr(at, text)); at++)
		last = at;
	return last ? strndup(last, strcspn(last, "\n")) : NULL;
}

char *boot_last_line(const struct direct_boot *boot)
{
	size_t end = boot->console_size, start;

	while (end && isspace((unsigned char)boot->console[end - 1]))
		end--;
	for (start = end; start && boot->console[start - 1] != '\n';)
		start--;
	return end ? strndup(boot->console + start, end - start) : NULL;
}
