#include "lib/clock.h"
#include "qemu/qemu.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define QEMU "qemu-system-x86_64"
#define ANSWER_TIMEOUT (60 * NS_PER_S)
#define RFLAGS_IF 0x200

enum channel {
	SERIAL,
	MONITOR,
	ERRORS,
	CHANNELS
};

#define auto_json CLEANUP(json_decrefp)

/*
 * With a thread for each emulated CPU, one CPU can go on running code that another has patched, as
 * kernels and JVMs do. QEMU 7.2, 10.0 and 11.1 all show that, so the CPUs take turns.
 */
static const char *accelerator(const struct vm_options *options)
{
	if (options->kvm)
		return "kvm";
	return options->cpus > 1 ? "tcg,thread=single" : "tcg";
}

__attribute__((noreturn)) static void become_qemu(const struct vm_options *options,
						  const int ends[CHANNELS], pid_t parent)
{
	struct strlist argv = { 0 };
	char fixed[512];
	int err;

	/* Its own process group keeps Ctrl-C from it: we stop it ourselves, and so know why. */
	setpgid(0, 0);
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
		_exit(127);
	dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
	dup2(ends[ERRORS], STDOUT_FILENO);
	dup2(ends[ERRORS], STDERR_FILENO);

	/* -S holds the guest until the monitor is ready, so that no event is missed. */
	snprintf(fixed, sizeof(fixed),
		 QEMU
		 " -S -no-reboot -nodefaults -no-user-config -display none -machine q35"
		 " -accel %s -m %u -smp %u -chardev socket,id=serial,fd=%d -serial chardev:serial"
		 " -chardev socket,id=monitor,fd=%d -qmp chardev:monitor -cpu",
		 accelerator(options), options->memory_mib, options->cpus, dup(ends[SERIAL]),
		 dup(ends[MONITOR]));
	err = strlist_split(&argv, fixed, " ");
	if (!err)
		err = strlist_add(&argv, options->cpu);
	for (size_t i = 0; !err && options->arguments && i < options->arguments->count; i++)
		err = strlist_add(&argv, options->arguments->items[i]);
	if (!err)
		execvp(QEMU, argv.items);
	fprintf(stderr, "can't run " QEMU ": %s; install qemu-system-x86\n", strerror(errno));
	_exit(127);
}

static void shut(int *fd)
{
	close_fd(fd);
	*fd = -1;
}

static void shut_monitor(struct vm *vm)
{
	suspend_watch(vm->monitor, false);
	shut(&vm->monitor);
}

static void keep_error(struct vm *vm, const char *line)
{
	size_t used = strlen(vm->errors);

	if (used + strlen(line) + 2 > sizeof(vm->errors))
		return;
	snprintf(vm->errors + used, sizeof(vm->errors) - used, "%s%s", used ? "\n" : "", line);
}

static void end_error_line(struct vm *vm)
{
	vm->error_line[vm->error_length] = '\0';
	if (vm->error_length && !strstr(vm->error_line, "warning:"))
		keep_error(vm, vm->error_line);
	vm->error_length = 0;
}

/* QEMU writes one line in several pieces. */
static void read_errors(struct vm *vm)
{
	char text[65536];
	ssize_t got = read(vm->stderr_fd, text, sizeof(text));

	if (got == 0 || (got < 0 && errno != EINTR)) {
		end_error_line(vm);
		shut(&vm->stderr_fd);
	}
	for (ssize_t i = 0; i < got; i++) {
		if (text[i] == '\n')
			end_error_line(vm);
		else if (vm->error_length < sizeof(vm->error_line) - 1)
			vm->error_line[vm->error_length++] = text[i];
	}
}

static void read_replies(struct vm *vm)
{
	char *grown = realloc(vm->replies, vm->replies_size + 4096);
	ssize_t got = grown ? read(vm->monitor, grown + vm->replies_size, 4096) : 0;

	if (grown)
		vm->replies = grown;
	if (got > 0)
		vm->replies_size += (size_t)got;
	else if (got == 0 || errno != EINTR)
		shut_monitor(vm);
}

static void note_event(struct vm *vm, const char *event, const char *reason)
{
	if (vm->end != VM_QUIET)
		return;
	if (streq(event, "SHUTDOWN")) {
		if (streq(reason, "guest-reset"))
			vm->end = VM_RESET;
		else
			vm->end = starts_with(reason, "guest-") ? VM_POWER_OFF : VM_KILLED;
	} else if (streq(event, "STOP") && !suspend_explains_stop(vm->monitor)) {
		/* KVM met an instruction that it can't run, or the disk is full. */
		vm->end = VM_FAILED;
		keep_error(vm, "QEMU stopped the guest");
		kill(vm->pid, SIGKILL);
	}
}

/* Takes in the events that have arrived, up to the first answer to a command, which it returns. */
static json_t *next_answer(struct vm *vm)
{
	char *end;

	while (vm->replies_size && (end = memchr(vm->replies, '\n', vm->replies_size))) {
		size_t length = (size_t)(end - vm->replies) + 1;
		auto_json json_t *message = json_loadb(vm->replies, length, 0, NULL);
		const char *event = NULL, *reason = "";

		vm->replies_size -= length;
		memmove(vm->replies, vm->replies + length, vm->replies_size);
		if (json_object_get(message, "id"))
			continue;
		if (json_object_get(message, "return") || json_object_get(message, "error"))
			return json_incref(message);
		if (!json_unpack(message, "{ss s?{s?s}}", "event", &event, "data", "reason",
				 &reason))
			note_event(vm, event, reason);
	}
	return NULL;
}

/* Sends a command of QEMU's machine protocol, and releases it. NULL if no answer came. */
static json_t *ask(struct vm *vm, json_t *command)
{
	auto_free char *text = json_dumps(command, JSON_COMPACT);
	uint64_t deadline = now_ns() + ANSWER_TIMEOUT;
	json_t *answer;

	json_decref(command);
	if (!text || vm->monitor < 0 || send(vm->monitor, text, strlen(text), MSG_NOSIGNAL) < 0)
		return NULL;
	while (!(answer = next_answer(vm)) && vm->monitor >= 0 && ms_until(deadline)) {
		struct pollfd fds[] = { { vm->monitor, POLLIN, 0 }, { vm->stderr_fd, POLLIN, 0 } };

		if (poll(fds, ARRAY_SIZE(fds), ms_until(deadline)) <= 0)
			continue;
		if (fds[0].revents)
			read_replies(vm);
		if (fds[1].revents)
			read_errors(vm);
	}
	return answer;
}

static bool execute(struct vm *vm, const char *command)
{
	auto_json json_t *answer = ask(vm, json_pack("{ss}", "execute", command));

	return json_object_get(answer, "return") != NULL;
}

/* Returns QEMU's wait status. */
static int reap(struct vm *vm)
{
	int status = 0;

	while (vm->pid > 0 && waitpid(vm->pid, &status, 0) < 0 && errno == EINTR)
		;
	vm->pid = 0;
	return status;
}

int vm_start(struct vm *vm, const struct vm_options *options)
{
	int *const ours[CHANNELS] = { &vm->serial, &vm->monitor, &vm->stderr_fd };
	int theirs[CHANNELS] = { -1, -1, -1 }, err = 0;
	pid_t parent = getpid();

	*vm = (struct vm){ .serial = -1, .monitor = -1, .stderr_fd = -1, .end = VM_QUIET };
	for (size_t i = 0; i < CHANNELS && !err; i++) {
		int pair[2] = { -1, -1 };

		if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair))
			err = -errno;
		*ours[i] = pair[0];
		theirs[i] = pair[1];
	}
	if (!err && (vm->pid = fork()) == 0)
		become_qemu(options, theirs, parent);
	if (vm->pid < 0)
		err = -errno;
	for (size_t i = 0; i < CHANNELS; i++)
		shut(&theirs[i]);

	if (err)
		keep_error(vm, strerror(-err));
	else if (!execute(vm, "qmp_capabilities") || (!execute(vm, "cont") && vm->end == VM_QUIET))
		err = -EIO;
	if (err)
		vm_stop(vm);
	else
		suspend_watch(vm->monitor, true);
	if (err && !vm->errors[0])
		keep_error(vm, "QEMU did not answer");
	return err;
}

enum vm_event vm_wait(struct vm *vm, uint64_t deadline)
{
	int status;

	json_decref(next_answer(vm));
	while (vm->serial >= 0 || vm->monitor >= 0 || vm->stderr_fd >= 0) {
		struct pollfd fds[CHANNELS] = { { vm->serial, POLLIN, 0 },
						{ vm->monitor, POLLIN, 0 },
						{ vm->stderr_fd, POLLIN, 0 } };
		int ready = poll(fds, CHANNELS, ms_until(deadline));

		if (ready <= 0)
			return ready ? VM_SIGNAL : VM_QUIET;
		if (fds[ERRORS].revents)
			read_errors(vm);
		if (fds[MONITOR].revents) {
			read_replies(vm);
			json_decref(next_answer(vm));
		}
		if (fds[SERIAL].revents) {
			ssize_t got = read(vm->serial, vm->output, sizeof(vm->output));

			if (got > 0) {
				vm->output_size = (size_t)got;
				return VM_OUTPUT;
			}
			shut(&vm->serial);
		}
	}
	status = reap(vm);
	if (vm->end == VM_QUIET)
		vm->end =
			WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? VM_KILLED : VM_FAILED;
	return vm->end;
}

char *vm_monitor(struct vm *vm, const char *command)
{
	auto_json json_t *answer =
		ask(vm, json_pack("{ss s{ss}}", "execute", "human-monitor-command", "arguments",
				  "command-line", command));
	const char *text = json_string_value(json_object_get(answer, "return"));

	return text ? strdup(text) : NULL;
}

bool vm_is_dead(struct vm *vm)
{
	auto_free char *registers = vm_monitor(vm, "info registers -a");

	if (!registers || !strstr(registers, "HLT=1") || strstr(registers, "HLT=0"))
		return false;
	/* The flags are "RFL=" in long mode and "EFL=" before it. */
	for (const char *at = registers; (at = strstr(at, "FL=")); at++)
		if (strtoul(at + 3, NULL, 16) & RFLAGS_IF)
			return false;
	return true;
}

void vm_stop(struct vm *vm)
{
	if (vm->pid > 0)
		kill(vm->pid, SIGKILL);
	reap(vm);
	while (vm->stderr_fd >= 0)
		read_errors(vm);
	shut(&vm->serial);
	shut_monitor(vm);
	free(vm->replies);
	vm->replies = NULL;
	vm->replies_size = 0;
}
