#include "host/kernel/kernel.h"
#include "host/kernel/scan/private.h"

#include <Zydis/Zydis.h>
#include <fnmatch.h>
#include <pthread.h>

static pthread_once_t prepared = PTHREAD_ONCE_INIT;
static ZydisDecoder decoder;
static struct isa isas[ZYDIS_ISA_SET_MAX_VALUE + 1];
static uint16_t vector_traits[ZYDIS_MNEMONIC_MAX_VALUE + 1];

static bool matches_any(const char *name, const char *const *patterns)
{
	for (; *patterns; patterns++)
		if (fnmatch(*patterns, name, 0) == 0)
			return true;
	return false;
}

/* What a mnemonic does, where its instruction is a vector one. */
static uint16_t traits_of_vector(const char *name)
{
	static const char *const floats[] = { "cvt*",	  "*comis[sd]", "adds[sd]", "subs[sd]",
					      "muls[sd]", "divs[sd]",	NULL };
	/* What compilers clear and copy structures with. Non-temporal moves are never among it. */
	static const char *const copies[] = { "mov[aulh]p[sd]", "movdq[au]*",  "mov[dq]",
					      "movs[sd]",	"movddup",     "movlhps",
					      "movhlps",	"pxor*",       "xorp[sd]",
					      "pinsr?",		"pextr?",      "punpck?qdq",
					      "pshufd",		"*broadcast*", "insert[if]*",
					      "extract[if]*",	"zeroupper",   NULL };

	name += name[0] == 'v';
	if (matches_any(name, floats))
		return TRAIT_FLOAT;
	return matches_any(name, copies) ? TRAIT_COPY : 0;
}

static void prepare(void)
{
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	/* Older CPUs run these as a nop. */
	ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MPX, ZYAN_FALSE);
	ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_CLDEMOTE, ZYAN_FALSE);
	for (unsigned int set = 0; set <= ZYDIS_ISA_SET_MAX_VALUE; set++)
		isas[set] = isa_find(ZydisISASetGetString(set));
	for (unsigned int mnemonic = 0; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; mnemonic++)
		vector_traits[mnemonic] = traits_of_vector(ZydisMnemonicGetString(mnemonic));
}

/* Where one instruction differs from its set, or has a trait of its own. */
static void refine(const ZydisDecodedInstruction *instruction, struct decoded *decoded)
{
	switch (instruction->mnemonic) {
	case ZYDIS_MNEMONIC_CRC32:
	case ZYDIS_MNEMONIC_FISTTP:
	case ZYDIS_MNEMONIC_LFENCE:
	case ZYDIS_MNEMONIC_MFENCE:
	case ZYDIS_MNEMONIC_SFENCE:
	case ZYDIS_MNEMONIC_MOVNTI:
		decoded->traits = 0;
		break;
	case ZYDIS_MNEMONIC_ENDBR64:
		decoded->feature = FEATURE_NONE;
		decoded->traits = TRAIT_PROLOGUE;
		break;
	/* Older CPUs run these as a nop and, for tzcnt, as the bsf that compilers mean by it. */
	case ZYDIS_MNEMONIC_ENDBR32:
	case ZYDIS_MNEMONIC_RDSSPD:
	case ZYDIS_MNEMONIC_RDSSPQ:
	case ZYDIS_MNEMONIC_TZCNT:
		decoded->feature = FEATURE_NONE;
		break;
	case ZYDIS_MNEMONIC_MOVDIR64B:
		decoded->feature = FEATURE_MOVDIR64B;
		break;
	case ZYDIS_MNEMONIC_SHL:
	case ZYDIS_MNEMONIC_SHR:
	case ZYDIS_MNEMONIC_SAR:
		if (instruction->opcode == 0xd3)
			decoded->traits = TRAIT_SHIFT_BY_CL;
		break;
	case ZYDIS_MNEMONIC_CPUID:
		decoded->traits = TRAIT_CPUID;
		break;
	case ZYDIS_MNEMONIC_FXSAVE:
	case ZYDIS_MNEMONIC_FXSAVE64:
	case ZYDIS_MNEMONIC_XSAVE:
	case ZYDIS_MNEMONIC_XSAVE64:
	case ZYDIS_MNEMONIC_XSAVEOPT64:
	case ZYDIS_MNEMONIC_XSAVES64:
		decoded->traits = TRAIT_SAVES_VECTORS;
		break;
	case ZYDIS_MNEMONIC_CALL:
		decoded->traits = TRAIT_CALL;
		break;
	case ZYDIS_MNEMONIC_JMP:
		decoded->traits = TRAIT_JUMP | TRAIT_DEAD_END;
		break;
	case ZYDIS_MNEMONIC_RET:
		decoded->traits = TRAIT_DEAD_END;
		break;
	case ZYDIS_MNEMONIC_NOP:
	case ZYDIS_MNEMONIC_INT3:
		decoded->traits = TRAIT_PADDING;
		break;
	case ZYDIS_MNEMONIC_PUSH:
		decoded->traits = TRAIT_PROLOGUE;
		break;
	default:
		if (instruction->meta.category == ZYDIS_CATEGORY_COND_BR)
			decoded->traits = TRAIT_JUMP;
	}
}

static uint8_t head_of(const ZydisDecodedInstruction *instruction)
{
	/* 3DNow! has its opcode last, and vector instructions are too few to matter. */
	if (instruction->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY)
		return 0;
	if (instruction->raw.disp.size)
		return instruction->raw.disp.offset;
	return instruction->raw.imm[0].size ? instruction->raw.imm[0].offset : instruction->length;
}

bool decode_with_zydis(struct bytes code, struct decoded *decoded)
{
	ZydisDecodedInstruction instruction;
	struct isa isa;

	pthread_once(&prepared, prepare);
	if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, code.data, code.size,
							&instruction)))
		return false;
	isa = isas[instruction.meta.isa_set];
	*decoded = (struct decoded){
		.mnemonic = ZydisMnemonicGetString(instruction.mnemonic),
		.feature = isa.feature,
		.length = instruction.length,
		.traits = isa.traits,
		.reg = instruction.raw.modrm.reg,
		.head = head_of(&instruction),
		.relative = instruction.raw.imm[0].is_relative,
		.distance = instruction.raw.imm[0].is_relative ? instruction.raw.imm[0].value.s : 0,
	};
	if (isa.traits & TRAIT_VECTOR)
		decoded->traits |= vector_traits[instruction.mnemonic];
	refine(&instruction, decoded);
	return true;
}

bool decode(struct bytes code, struct decoded *decoded)
{
	return decode_apx(code, decoded) || decode_with_zydis(code, decoded) ||
	       decode_newer(code, decoded);
}

bool scan_decode(const uint8_t *code, size_t size, struct scan_instruction *instruction)
{
	struct decoded decoded;

	if (!decode((struct bytes){ code, size }, &decoded))
		return false;
	*instruction = (struct scan_instruction){ decoded.mnemonic, decoded.feature, decoded.length,
						  decoded.traits & TRAIT_VECTOR };
	return true;
}
