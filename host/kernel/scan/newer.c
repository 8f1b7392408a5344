/* The opcodes are those of arch/x86/lib/x86-opcode-map.txt in the kernel's source. */
#include "host/kernel/scan/private.h"

#define VEX3 0xc4
#define VEX3_SIZE 3

/* VEX's pp field, as a mask. */
enum {
	NO_PREFIX = 1 << 0,
	P66 = 1 << 1,
	PF3 = 1 << 2,
	PF2 = 1 << 3,
};

static const struct {
	uint8_t map, first, last, prefixes;
	enum feature feature;
	const char *mnemonic;
} vex_opcodes[] = {
	{ 2, 0x50, 0x51, NO_PREFIX | PF3 | PF2, FEATURE_AVX_VNNI_INT8, "vpdpb" },
	{ 2, 0x72, 0x72, PF3, FEATURE_AVX_NE_CONVERT, "vcvtneps2bf16" },
	{ 2, 0xb0, 0xb0, NO_PREFIX | P66 | PF3 | PF2, FEATURE_AVX_NE_CONVERT, "vcvtne" },
	{ 2, 0xb1, 0xb1, P66 | PF3, FEATURE_AVX_NE_CONVERT, "vbcstne" },
	{ 2, 0xb4, 0xb4, P66, FEATURE_AVX_IFMA, "vpmadd52luq" },
	{ 2, 0xb5, 0xb5, P66, FEATURE_AVX_IFMA, "vpmadd52huq" },
	{ 2, 0xcb, 0xcb, PF2, FEATURE_SHA512, "vsha512rnds2" },
	{ 2, 0xcc, 0xcc, PF2, FEATURE_SHA512, "vsha512msg1" },
	{ 2, 0xcd, 0xcd, PF2, FEATURE_SHA512, "vsha512msg2" },
	{ 2, 0xd2, 0xd3, NO_PREFIX | P66 | PF3, FEATURE_AVX_VNNI_INT16, "vpdpw" },
	{ 2, 0xda, 0xda, NO_PREFIX, FEATURE_SM3, "vsm3msg1" },
	{ 2, 0xda, 0xda, P66, FEATURE_SM3, "vsm3msg2" },
	{ 2, 0xda, 0xda, PF3, FEATURE_SM4, "vsm4key4" },
	{ 2, 0xda, 0xda, PF2, FEATURE_SM4, "vsm4rnds4" },
	{ 2, 0xe0, 0xef, P66, FEATURE_CMPCCXADD, "cmpccxadd" },
	{ 3, 0xde, 0xde, P66, FEATURE_SM3, "vsm3rnds2" },
};

size_t modrm_length(struct bytes code, size_t offset)
{
	uint64_t modrm = bytes_number(code, offset, 1), mode = modrm >> 6;
	bool sib = (modrm & 7) == 4;
	uint64_t base = (sib ? bytes_number(code, offset + 1, 1) : modrm) & 7;

	if (mode == 3)
		return 1;
	if (mode == 1)
		return 2U + sib;
	return 1U + sib + (mode == 2 || base == 5 ? 4 : 0);
}

static bool found(struct bytes code, size_t length, const char *mnemonic, enum feature feature,
		  struct decoded *decoded)
{
	*decoded = (struct decoded){ .mnemonic = mnemonic,
				     .feature = feature,
				     .length = (unsigned int)length };
	return length <= code.size;
}

static bool decode_vex(struct bytes code, struct decoded *decoded)
{
	uint64_t map = bytes_number(code, 1, 1) & 0x1f, opcode = bytes_number(code, VEX3_SIZE, 1);
	unsigned int prefix = 1U << (bytes_number(code, 2, 1) & 3);
	size_t length = VEX3_SIZE + 1 + modrm_length(code, VEX3_SIZE + 1) + (map == 3);

	for (size_t i = 0; i < ARRAY_SIZE(vex_opcodes); i++) {
		if (vex_opcodes[i].map != map || opcode < vex_opcodes[i].first ||
		    opcode > vex_opcodes[i].last || !(vex_opcodes[i].prefixes & prefix))
			continue;
		if (!found(code, length, vex_opcodes[i].mnemonic, vex_opcodes[i].feature, decoded))
			return false;
		decoded->traits = decoded->feature == FEATURE_CMPCCXADD ? 0 : TRAIT_VECTOR;
		return true;
	}
	return false;
}

bool decode_newer(struct bytes code, struct decoded *decoded)
{
	if (bytes_number(code, 0, 1) == VEX3)
		return decode_vex(code, decoded);
	if (bytes_have(code, 0, "\xf2\x0f\x00") && (bytes_number(code, 3, 1) >> 3 & 7) == 6)
		return found(code, 3 + modrm_length(code, 3), "lkgs", FEATURE_LKGS, decoded);
	if (bytes_have(code, 0, "\x0f\x01\xc6"))
		return found(code, 3, "wrmsrns", FEATURE_WRMSRNS, decoded);
	if (bytes_have(code, 0, "\xf2\x0f\x01\xca"))
		return found(code, 4, "erets", FEATURE_FRED, decoded);
	if (bytes_have(code, 0, "\xf3\x0f\x01\xca"))
		return found(code, 4, "eretu", FEATURE_FRED, decoded);
	return false;
}
