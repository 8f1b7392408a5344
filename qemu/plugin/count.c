/*
 * A QEMU plugin that counts the instructions of kernel mode, by block and by call stack, between
 * the signals of lib/count.h. Its arguments are out=FILE, and then branches=on if those are wanted.
 * In the file each window is these lines, with all numbers in hexadecimal:
 *
 *	node ID PARENT CALL_SITE
 *	block NODE ADDRESS BYTES INSTRUCTIONS_RUN
 *	range FIRST LAST COUNT
 *	branch FROM TO COUNT
 *	window TAG CACHE_MISSES TLB_MISSES
 */
#include "lib/count.h"
#include "qemu/plugin/api.h"
#include "qemu/plugin/private.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_INSTRUCTION 15
#define SAVED_REGISTER_BYTES (15 * sizeof(uint64_t))
#define BLOCKS_AT_ONCE 4096
#define OUT_ARGUMENT "out="

struct instruction {
	struct qemu_plugin_insn *handle;
	uint8_t bytes[LONGEST_INSTRUCTION + 2];
	const uint8_t *opcode;
	bool has_rep;
};

int qemu_plugin_version = 1;

static enum {
	BOOTING,
	WAITING,
	FOLLOWING,
	COUNTING
} state;
static int version;
static bool wants_branches;
static FILE *out;
static struct block *newest;
static const struct block *last_run = &(struct block){ 0 };
static const struct block *jumping; /* the latest block, until its call or return is taken */
static struct hash_table strings;   /* the blocks of string instructions, by their ends */
static uint64_t *elements = &(uint64_t){ 0 }; /* that those have taken since the latest callback */
static struct misses misses;
static uint32_t tag = COUNT_BOOT_TAG;

/* QEMU refuses a plugin whose version is below its oldest, and the host has asked which that is. */
__attribute__((constructor)) static void declare_version(void)
{
	const char *wanted = getenv(COUNT_VERSION_VARIABLE);

	if (wanted)
		qemu_plugin_version = (int)strtol(wanted, NULL, 10);
}

__attribute__((noinline)) static void count_any_block(const struct block *block)
{
	caches_fetch(block->address, block->bytes, &misses);
	if (wants_branches)
		branches_enter(block->address, block->last, block->bytes);
}

static void take_visit(struct visit *visit)
{
	latest_visit = visit;
	if (state != COUNTING)
		return;
	visit->runs++;
	if (wants_branches || !caches_hit(visit->lines))
		count_any_block(visit->block);
}

__attribute__((noinline)) static void follow_any_block(const struct block *block)
{
	if (block->saves_registers)
		stack_move_return(SAVED_REGISTER_BYTES);
	take_visit(visit_find(block));
}

/* Most of the plugin's time goes here. The usual case calls nothing, so it saves no registers. */
static void follow_block(const struct block *block)
{
	struct visit *visit = visit_guess(block);

	jumping = block;
	if (visit)
		take_visit(visit);
	else
		follow_any_block(block);
}

static void run_block(struct block *block)
{
	last_run = block;
	if (state >= FOLLOWING)
		follow_block(block);
	else
		block->boot_runs++;
}

/*
 * QEMU runs a string instruction with REP as a block of its own for each element, and a CPU retires
 * it once. Clearing a page takes 4096 such blocks, so they only add to a counter, with no callback.
 * The instruction is counted at the block after it, unless it ended the block before it.
 */
__attribute__((noinline)) static void run_after_string(struct block *block)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	struct block *string = (struct block *)*table_at(&strings, 0, block->address);

	*elements = 0;
	if (string && last_run->last != string->address)
		run_block(string);
	run_block(block);
}

__attribute__((flatten)) static void on_block(unsigned int cpu, void *data)
{
	(void)cpu;
	if (*elements)
		run_after_string(data);
	else
		run_block(data);
}

static void on_user_block(unsigned int cpu, void *data)
{
	(void)cpu;
	(void)data;
	current_node = COUNT_NODE_USER;
	branches_break();
}

/* QEMU 7.2 leaves a jump's callback armed, and calls it for later accesses too. */
static void on_call(unsigned int cpu, uint32_t access, uint64_t address, void *data)
{
	const struct block *block = data;

	(void)cpu;
	if (jumping != block || !qemu_plugin_mem_is_store(access))
		return;
	jumping = NULL;
	stack_call(visit_callee(latest_visit), address);
}

static void on_return(unsigned int cpu, uint32_t access, uint64_t address, void *data)
{
	(void)cpu;
	(void)access;
	if (jumping != data)
		return;
	jumping = NULL;
	stack_return(address);
}

static void close_window(void)
{
	visits_print_nodes(out);
	for (const struct block *block = newest; state == BOOTING && block; block = block->older)
		if (block->boot_runs)
			fprintf(out, "block %x %" PRIx64 " %x %" PRIx64 "\n", COUNT_NODE_USER,
				block->address, block->bytes,
				block->boot_runs * block->instructions);
	visits_drain(out);
	branches_print(out);
	fprintf(out, "window %x %" PRIx64 " %" PRIx64 "\n", tag, misses.cache, misses.tlb);
	fflush(out);
}

static void on_signal(unsigned int cpu, void *data)
{
	enum count_signal signal = *(const enum count_signal *)data;

	(void)cpu;
	if (state == BOOTING) {
		if (signal == COUNT_BOOTED) {
			close_window();
			state = WAITING;
		}
	} else if (signal == COUNT_OPEN) {
		visits_drain(NULL);
		branches_clear();
		misses = (struct misses){ 0 };
		state = FOLLOWING;
	} else if (signal == COUNT_START || signal == COUNT_STOP) {
		state = signal == COUNT_START ? COUNTING : FOLLOWING;
	} else if (signal == COUNT_ZERO || signal == COUNT_ONE) {
		tag = tag << 1 | (signal == COUNT_ONE);
	} else if (signal == COUNT_CLOSE) {
		close_window();
	}
}

static void read_instruction(struct qemu_plugin_tb *tb, size_t index, struct instruction *read)
{
	static const char prefixes[] = "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3";
	const void *bytes;
	size_t size;

	*read = (struct instruction){ .handle = qemu_plugin_tb_get_insn(tb, index) };
	size = qemu_plugin_insn_size(read->handle);
	size = size < LONGEST_INSTRUCTION ? size : LONGEST_INSTRUCTION;
	bytes = qemu_plugin_insn_data(read->handle, read->bytes, size);
	if (version < API_COPIES_BYTES)
		memcpy(read->bytes, bytes, size);
	read->opcode = read->bytes;
	while (*read->opcode && (strchr(prefixes, *read->opcode) || *read->opcode >> 4 == 4))
		read->has_rep |= (*read->opcode++ | 1) == 0xf3;
}

static bool is_repeated(const struct instruction *instruction)
{
	uint8_t code = *instruction->opcode & 0xfe;

	/* INS, OUTS, MOVS, CMPS, STOS, LODS and SCAS */
	return instruction->has_rep && code && strchr("\x6c\x6e\xa4\xa6\xaa\xac\xae", code);
}

/*
 * PUSH_REGS in arch/x86/entry/calling.h, as error_entry() starts with it: it swaps its return
 * address for a register, and pushes it again below the others.
 */
static bool saves_registers(struct qemu_plugin_tb *tb, size_t count)
{
	static const char *const code[] = { "\x56", "\x48\x8b\x74\x24\x08",
					    "\x48\x89\x7c\x24\x08" };
	struct instruction instruction;
	size_t matched = 0;

	/* An ENDBR may stand first. */
	for (size_t i = 0; i < count && i < 4 && matched < 3; i++) {
		read_instruction(tb, i, &instruction);
		matched = strcmp((const char *)instruction.bytes, code[matched]) ? 0 : matched + 1;
	}
	return matched == 3;
}

static void watch_string(struct qemu_plugin_tb *tb, struct block *block)
{
	static struct qemu_plugin_u64 counter;

	*table_at(&strings, 0, block->address + block->bytes) = (uintptr_t)block;
	if (version < API_SCOREBOARDS) {
		qemu_plugin_register_vcpu_tb_exec_inline(tb, INLINE_ADD, elements, 1);
		return;
	}
	if (!counter.board) {
		counter.board = qemu_plugin_scoreboard_new(sizeof(*elements));
		elements = qemu_plugin_scoreboard_find(counter.board, 0);
	}
	qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(tb, INLINE_ADD, counter, 1);
}

/* Side by side, they take fewer of the host's cache lines than among QEMU's own allocations. */
static struct block *new_block(void)
{
	static size_t made;

	return made++ % BLOCKS_AT_ONCE ? newest + 1
				       : allocated(calloc(BLOCKS_AT_ONCE, sizeof(*newest)));
}

static void watch_kernel_block(struct qemu_plugin_tb *tb, size_t count)
{
	struct block *block = new_block();
	struct instruction first, last;
	const uint8_t *code;

	read_instruction(tb, 0, &first);
	read_instruction(tb, count - 1, &last);
	code = last.opcode;
	block->address = qemu_plugin_insn_vaddr(first.handle);
	block->last = qemu_plugin_insn_vaddr(last.handle);
	block->instructions = (uint32_t)count;
	block->bytes =
		(uint16_t)(block->last + qemu_plugin_insn_size(last.handle) - block->address);
	block->saves_registers = saves_registers(tb, count);
	block->older = newest;
	newest = block;

	if (count == 1 && is_repeated(&first)) {
		watch_string(tb, block);
		return;
	}
	qemu_plugin_register_vcpu_tb_exec_cb(tb, on_block, NO_REGISTERS, block);
	if (code[0] == 0xe8 || (code[0] == 0xff && (code[1] >> 3 & 7) == 2))
		qemu_plugin_register_vcpu_mem_cb(last.handle, on_call, NO_REGISTERS,
						 READS_AND_WRITES, block);
	else if (code[0] == 0xc3)
		qemu_plugin_register_vcpu_mem_cb(last.handle, on_return, NO_REGISTERS,
						 READS_AND_WRITES, block);
}

static void watch_signal(struct qemu_plugin_tb *tb, size_t index)
{
	static enum count_signal signals[COUNT_SIGNALS];
	uint8_t wanted[] = { COUNT_SIGNAL_BYTES };
	struct instruction instruction;
	uint8_t signal;

	if (qemu_plugin_insn_size(qemu_plugin_tb_get_insn(tb, index)) != sizeof(wanted))
		return;
	read_instruction(tb, index, &instruction);
	signal = wanted[COUNT_SIGNAL_PLACE] = instruction.bytes[COUNT_SIGNAL_PLACE];
	if (signal >= COUNT_SIGNALS || memcmp(instruction.bytes, wanted, sizeof(wanted)) != 0)
		return;
	signals[signal] = signal;
	qemu_plugin_register_vcpu_insn_exec_cb(instruction.handle, on_signal, NO_REGISTERS,
					       &signals[signal]);
}

static void on_translation(void *first, void *second)
{
	struct qemu_plugin_tb *tb = version < API_WITHOUT_ID ? second : first;
	size_t count = qemu_plugin_tb_n_insns(tb);

	if (!count)
		return;
	/* The kernel has the upper half of the address space. */
	if (qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(tb, 0)) >> 63) {
		watch_kernel_block(tb, count);
		return;
	}
	if (state != BOOTING)
		qemu_plugin_register_vcpu_tb_exec_cb(tb, on_user_block, NO_REGISTERS, NULL);
	for (size_t i = 0; i < count; i++)
		watch_signal(tb, i);
}

int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc, char **argv)
{
	version = info->version;
	if (version > API_NEWEST) {
		fprintf(stderr, "its plugin interface has version %d, and bootvet knows up to %d\n",
			version, API_NEWEST);
		return 1;
	}
	wants_branches = argc == 2 && strcmp(argv[1], "branches=on") == 0;
	if (argc >= 1 && strncmp(argv[0], OUT_ARGUMENT, strlen(OUT_ARGUMENT)) == 0)
		out = fopen(argv[0] + strlen(OUT_ARGUMENT), "we");
	if (!out) {
		fputs("the counting plugin can't write its file\n", stderr);
		return 1;
	}
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation, NULL);
	return 0;
}
