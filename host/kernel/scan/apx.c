/* The encodings are those of Intel's APX Architecture Specification, chapter 3.1.2. */
#include "host/kernel/scan/private.h"

#include <sys/param.h>

#define LONGEST 15
#define REX 0x40
#define REX2 0xd5
#define REX2_MAP_0F 0x80
#define JMPABS 0xa1
#define EVEX 0x62
#define EVEX_SIZE 4
#define EVEX_B4 0x08	 /* in the first payload byte; it had to be 0 before APX */
#define EVEX_NOT_X4 0x04 /* in the second; it had to be 1 */
#define EVEX_W 0x80
#define EVEX_ND 0x10 /* in the third */
#define MAP_LEGACY 4

static const bool legacy_prefix[256] = {
	[0x26] = true, [0x2e] = true, [0x36] = true, [0x3e] = true, [0x64] = true, [0x65] = true,
	[0x66] = true, [0x67] = true, [0xf0] = true, [0xf2] = true, [0xf3] = true,
};

/* REX2 is REX with a fourth bit for each register, and it stands for the 0F escape too. */
static bool decode_rex2(struct bytes code, size_t at, struct decoded *decoded)
{
	uint8_t plain[LONGEST], payload = code.data[at + 1], opcode = code.data[at + 2];
	size_t size = MIN(code.size, LONGEST), dropped = payload & REX2_MAP_0F ? 0 : 1;

	/* No prefix, escape or relative jump may follow it. */
	if (dropped && (legacy_prefix[opcode] || opcode == 0x0f || opcode >> 4 == 0x4 ||
			opcode >> 4 == 0x7 || opcode >> 4 == 0xe))
		return false;
	memcpy(plain, code.data, at);
	plain[at] = REX | (payload & 0x0f);
	plain[at + 1] = 0x0f;
	memcpy(plain + at + 2 - dropped, code.data + at + 2, size - at - 2);
	if (!decode_with_zydis((struct bytes){ plain, size - dropped }, decoded))
		return false;
	decoded->length += (unsigned int)dropped;
	if (dropped && opcode == JMPABS)
		decoded->mnemonic = "jmpabs";
	return true;
}

/* An instruction of EVEX map 4, where the integer instructions are. */
struct promoted {
	unsigned int opcode, reg, prefix;
	bool wide, new_destination;
};

static const char *const arithmetic[] = { "add", "or", "adc", "sbb", "and", "sub", "xor", "ccmp" };

static const char *name_in_group(struct promoted p)
{
	static const char *const shifts[] = {
		"rol", "ror", "rcl", "rcr", "shl", "shr", "shl", "sar"
	};
	static const char *const unary[] = { "ctest", "ctest", "not", "neg",
					     "mul",   "imul",  "div", "idiv" };
	static const char *const steps[8] = { "inc", "dec", [6] = "push2" };

	if (p.opcode == 0x80 || p.opcode == 0x81 || p.opcode == 0x83)
		return arithmetic[p.reg];
	if ((p.opcode & ~1U) == 0xc0 || (p.opcode & ~3U) == 0xd0)
		return shifts[p.reg];
	if ((p.opcode & ~1U) == 0xf6)
		return unary[p.reg];
	return p.opcode >= 0xfe ? steps[p.reg] : NULL;
}

static const char *promoted_name(struct promoted p)
{
	static const char *const singles[256] = {
		[0x24] = "shld",  [0x2c] = "shrd",  [0x60] = "movbe",	  [0x61] = "movbe",
		[0x65] = "wruss", [0x66] = "adcx",  [0x69] = "imul",	  [0x6b] = "imul",
		[0x84] = "ctest", [0x85] = "ctest", [0x88] = "popcnt",	  [0x8a] = "movrs",
		[0x8b] = "movrs", [0x8f] = "pop2",  [0xa5] = "shld",	  [0xad] = "shrd",
		[0xaf] = "imul",  [0xf0] = "crc32", [0xf1] = "crc32",	  [0xf2] = "invpcid",
		[0xf4] = "tzcnt", [0xf5] = "lzcnt", [0xf8] = "movdir64b", [0xf9] = "movdiri",
		[0xfc] = "aadd",
	};

	if (p.opcode < 0x40 && (p.opcode & 7) < 4)
		return arithmetic[p.opcode >> 3];
	if (p.opcode >> 4 == 4)
		return p.prefix == 3 ? "setcc" : p.new_destination ? "cmovcc" : "cfcmovcc";
	if (p.opcode == 0x66 && p.prefix == 2)
		return "adox";
	return singles[p.opcode] ? singles[p.opcode] : name_in_group(p);
}

static size_t promoted_immediate(struct promoted p)
{
	size_t full = p.prefix == 1 && !p.wide ? 2 : 4;

	switch (p.opcode) {
	case 0x24:
	case 0x2c:
	case 0x6b:
	case 0x80:
	case 0x83:
	case 0xc0:
	case 0xc1:
		return 1;
	case 0x69:
	case 0x81:
		return full;
	case 0xf6:
		return p.reg < 2;
	case 0xf7:
		return p.reg < 2 ? full : 0;
	default:
		return 0;
	}
}

static bool decode_promoted(struct bytes code, size_t at, struct decoded *decoded)
{
	const uint8_t *evex = code.data + at;
	struct promoted p = { evex[4], evex[5] >> 3 & 7, evex[2] & 3, evex[2] & EVEX_W,
			      evex[3] & EVEX_ND };
	size_t modrm = at + EVEX_SIZE + 1;
	size_t length = modrm + modrm_length(code, modrm) + promoted_immediate(p);

	*decoded = (struct decoded){ .mnemonic = promoted_name(p), .length = (unsigned int)length };
	/* The top three bits of the last payload byte are reserved. */
	return decoded->mnemonic && !(evex[3] & 0xe0) && length <= MIN(code.size, LONGEST);
}

/* A vector instruction whose address uses r16 to r31. */
static bool decode_wide_address(struct bytes code, size_t at, struct decoded *decoded)
{
	size_t size = MIN(code.size, LONGEST);
	uint8_t plain[LONGEST];

	if (!(code.data[at + 1] & EVEX_B4) && (code.data[at + 2] & EVEX_NOT_X4))
		return false;
	memcpy(plain, code.data, size);
	plain[at + 1] &= (uint8_t)~EVEX_B4;
	plain[at + 2] |= EVEX_NOT_X4;
	return decode_with_zydis((struct bytes){ plain, size }, decoded);
}

/* BMI, kmov and cmpccxadd keep their VEX opcodes. With a VEX prefix, they are one byte shorter. */
static bool decode_from_vex(struct bytes code, size_t at, struct decoded *decoded)
{
	const uint8_t *evex = code.data + at;
	unsigned int map = evex[1] & 7, opcode = evex[4];
	size_t size = MIN(code.size, LONGEST) - 1;
	uint8_t plain[LONGEST];
	struct bytes vex = { plain, size };

	if (!(map == 1 && (opcode & ~3U) == 0x90) && !(map == 2 && opcode >= 0xe0) &&
	    !(map == 3 && opcode == 0xf0))
		return false;
	memcpy(plain, code.data, at);
	plain[at] = 0xc4;
	plain[at + 1] = (uint8_t)(0xe0 | map);
	plain[at + 2] = evex[2] & (uint8_t)~EVEX_NOT_X4;
	memcpy(plain + at + 3, evex + EVEX_SIZE, size - at - 3);
	if (!decode_with_zydis(vex, decoded) && !decode_newer(vex, decoded))
		return false;
	decoded->length++;
	return true;
}

static bool decode_evex(struct bytes code, size_t at, struct decoded *decoded)
{
	if (at + EVEX_SIZE + 2 > MIN(code.size, LONGEST))
		return false;
	if ((code.data[at + 1] & 7) == MAP_LEGACY)
		return decode_promoted(code, at, decoded);
	return decode_from_vex(code, at, decoded) || decode_wide_address(code, at, decoded);
}

bool decode_apx(struct bytes code, struct decoded *decoded)
{
	size_t size = MIN(code.size, LONGEST), at = 0;

	while (at < size && legacy_prefix[code.data[at]])
		at++;
	if (at + 3 > size)
		return false;
	if (!(code.data[at] == REX2 && decode_rex2(code, at, decoded)) &&
	    !(code.data[at] == EVEX && decode_evex(code, at, decoded)))
		return false;
	decoded->feature = FEATURE_APX;
	decoded->head = 0;
	return true;
}
