/* The lines are those of do_interrupt_all() and its callers, in QEMU's target/i386/tcg/. */
#include "lib/macro.h"
#include "qemu/qemu.h"

/* A kernel that takes this many interrupts after a trap has recovered: a dying one takes few. */
#define INTERRUPTS_OF_A_SURVIVOR 100

static bool survived(const struct trace *trace, const struct trap *trap)
{
	return trace->interrupts - trap->interrupts >= INTERRUPTS_OF_A_SURVIVOR;
}

/* Where the table is full, the last entry gives way: the latest trap is the likeliest killer. */
static struct trap *trap_at(struct trace *trace, uint64_t address)
{
	for (size_t i = 0; i < trace->trap_count; i++)
		if (trace->traps[i].address == address)
			return &trace->traps[i];
	if (trace->trap_count < TRACE_MAX_TRAPS)
		trace->trap_count++;
	trace->traps[trace->trap_count - 1] = (struct trap){ .address = address };
	return &trace->traps[trace->trap_count - 1];
}

/* "     0: v=06 e=0000 i=0 cpl=0 IP=0010:00000000010000f1 pc=00000000010000f1 SP=..." */
static void read_line(struct trace *trace, const char *line)
{
	const char *vector = strstr(line, ": v="), *pc = strstr(line, " pc=");
	struct trap *trap;
	bool user;

	if (starts_with(line, "Servicing hardware INT="))
		trace->interrupts++;
	if (!vector || !pc)
		return;
	user = strstr(line, " cpl=3 ");
	trace->user_mode |= user;
	/* "i=1" is the INT instruction. */
	if (!starts_with(vector, ": v=06 ") || !strstr(line, " i=0 "))
		return;
	trap = trap_at(trace, strtoull(pc + strlen(" pc="), NULL, 16));
	trap->count++;
	trap->interrupts = trace->interrupts;
	trap->user = user;
}

void trace_feed(struct trace *trace, const char *text, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (text[i] == '\n') {
			trace->line[trace->line_length] = '\0';
			read_line(trace, trace->line);
			trace->line_length = 0;
		} else if (trace->line_length < sizeof(trace->line) - 1) {
			trace->line[trace->line_length++] = text[i];
		}
	}
}

bool trap_is_deliberate(const struct trap *trap)
{
	static const uint8_t ud2 = 0x0b, ud1 = 0xb9, ud0 = 0xff, udb = 0xd6, address_size = 0x67;
	const uint8_t *code = trap->code, *end = code + trap->code_size;

	/* Linux puts these prefixes before UD1 (decode_bug() in arch/x86/kernel/traps.c). */
	while (code < end && (*code == address_size || (*code & 0xf0) == 0x40))
		code++;
	if (end - code < 2)
		return false;
	return code[0] == udb ||
	       (code[0] == 0x0f && (code[1] == ud2 || code[1] == ud1 || code[1] == ud0));
}

const struct trap *trace_fatal_trap(const struct trace *trace)
{
	for (size_t i = 0; i < trace->trap_count; i++)
		if (!trap_is_deliberate(&trace->traps[i]) && !survived(trace, &trace->traps[i]))
			return &trace->traps[i];
	return NULL;
}
