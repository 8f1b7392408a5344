/*
 * usage: trace-branches VMLINUX LOAD
 *
 * Stands in for the CPU's branch records. Reads the address of each instruction that ran, a line
 * each in hexadecimal, and prints the records of a sampled load as frame-records takes them.
 */
#include "host/profile/profile.h"

#include <Zydis/Zydis.h>

#define DEPTH 32
/* So that the samples overlap by one branch, and every range counts once. */
#define PERIOD (DEPTH - 1)

static void print_record(struct probe_context *context, const struct record *record)
{
	(void)context;
	printf("1 %s\n", record->text);
}

/* 0 outside the file's code. */
static uint64_t length_at(const struct object *object, uint64_t address)
{
	const struct section *section = object_code_at(object, address);
	ZydisDecodedInstruction instruction;
	ZydisDecoder decoder;
	struct bytes code;

	if (!section)
		return 0;
	code = bytes_from(section->bytes, address - section->address);
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, code.data, code.size,
						      &instruction)))
		return 0;
	return instruction.length;
}

static int follow(const struct vmlinux *vmlinux, struct profile *profile)
{
	const struct section *code = object_code_at(&vmlinux->object, vmlinux->text);
	struct text_span text = { vmlinux->text, code->address + code->bytes.size };
	struct taken_branch stack[DEPTH] = { 0 };
	uint64_t last = 0, taken = 0;
	char line[64];
	int err = 0;

	for (uint64_t next; !err && fgets(line, sizeof(line), stdin); last = next) {
		next = strtoull(line, NULL, 16);
		/* A string instruction stays where it is. */
		if (next == last || next == last + length_at(&vmlinux->object, last))
			continue;
		memmove(stack + 1, stack, sizeof(stack) - sizeof(*stack));
		stack[0] = (struct taken_branch){ last, next, 0 };
		if (++taken % PERIOD)
			continue;
		profile->samples++;
		err = edge_tally_add_stack(&profile->tally, &text, stack, DEPTH);
	}
	return err;
}

int main(int argc, char **argv)
{
	CLEANUP(vmlinux_close) struct vmlinux vmlinux = { 0 };
	struct probe_context context = { .emit = print_record };
	struct profile profile = { .period = PERIOD };
	int err;

	if (argc != 3 || vmlinux_open(argv[1], &vmlinux))
		return 2;
	context.step = argv[2];
	memcpy(profile.build_id, vmlinux.build_id, sizeof(profile.build_id));
	err = follow(&vmlinux, &profile);
	if (!err)
		err = profile_emit(&context, &profile);
	edge_tally_free(&profile.tally);
	return err ? 2 : 0;
}
