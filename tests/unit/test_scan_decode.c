#include "host/kernel/kernel.h"
#include "host/kernel/scan/private.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct example {
	const char *bytes;
	size_t size;
	const char *mnemonic;
	enum feature feature;
	bool vector;
};

#define BYTES(literal) literal, sizeof(literal) - 1

/* Each is one whole instruction, as LLVM 19 assembles it. */
static const struct example examples[] = {
	{ BYTES("\x0f\x0b"), "ud2", FEATURE_NONE, false },
	{ BYTES("\xf3\x0f\xbc\xc0"), "tzcnt", FEATURE_NONE, false },
	{ BYTES("\xf3\x0f\x1e\xfa"), "endbr64", FEATURE_NONE, false },
	{ BYTES("\x0f\xae\xf0"), "mfence", FEATURE_NONE, false },
	{ BYTES("\x0f\x28\xc8"), "movaps", FEATURE_NONE, true },
	{ BYTES("\xf3\x0f\xb8\xc0"), "popcnt", FEATURE_POPCNT, false },
	{ BYTES("\xf3\x0f\xbd\xc0"), "lzcnt", FEATURE_LZCNT, false },
	{ BYTES("\x0f\x38\xf0\x00"), "movbe", FEATURE_MOVBE, false },
	{ BYTES("\xc4\xe2\xfb\xf7\xcb"), "shrx", FEATURE_BMI2, false },
	{ BYTES("\xc4\xe2\x78\xf7\xc0"), "bextr", FEATURE_BMI1, false },
	{ BYTES("\x8f\xea\x78\x10\xc0\x01\x00\x00\x00"), "bextr", FEATURE_TBM, false },
	{ BYTES("\xf2\x0f\x38\xf1\xc0"), "crc32", FEATURE_SSE4_2, false },
	{ BYTES("\xdb\x08"), "fisttp", FEATURE_SSE3, false },
	{ BYTES("\x48\x0f\xc7\x08"), "cmpxchg16b", FEATURE_CX16, false },
	{ BYTES("\xc5\xfd\xef\xc0"), "vpxor", FEATURE_AVX2, true },
	{ BYTES("\x62\xf1\x7d\x48\xfe\xc0"), "vpaddd", FEATURE_AVX512F, true },
	{ BYTES("\x62\xf3\x7d\x08\x71\xc0\x01"), "vpshldd", FEATURE_AVX512_VBMI2, true },
	{ BYTES("\x0f\x01\xc6"), "wrmsrns", FEATURE_WRMSRNS, false },
	{ BYTES("\xf3\x0f\x01\xca"), "eretu", FEATURE_FRED, false },
	{ BYTES("\xf2\x0f\x00\xf7"), "lkgs", FEATURE_LKGS, false },
	{ BYTES("\xc4\xe2\x79\xe6\x0a"), "cmpccxadd", FEATURE_CMPCCXADD, false },
	{ BYTES("\xc4\xe3\x69\xde\xd9\x01"), "vsm3rnds2", FEATURE_SM3, true },
	{ BYTES("\xc4\xe2\x6a\xda\x5c\x18\x08"), "vsm4key4", FEATURE_SM4, true },
	{ BYTES("\xd5\x18\x89\xf8"), "mov", FEATURE_APX, false },
	{ BYTES("\xd5\xb0\xb6\x84\x11\xe8\x03\x00\x00"), "movzx", FEATURE_APX, false },
	{ BYTES("\x66\xd5\x10\xbc\xe8\x03"), "mov", FEATURE_APX, false },
	{ BYTES("\xd5\x00\xa1\x88\x77\x66\x55\x44\x33\x22\x11"), "jmpabs", FEATURE_APX, false },
	{ BYTES("\x62\xf4\x54\x18\xff\xf3"), "push2", FEATURE_APX, false },
	{ BYTES("\x62\xf4\x65\x18\x81\xc0\xe8\x03"), "add", FEATURE_APX, false },
	{ BYTES("\x62\xf4\xe4\x18\x83\x6c\x24\x08\x01"), "sub", FEATURE_APX, false },
	{ BYTES("\x62\xf4\x04\x04\xf7\xc0\xa0\x86\x01\x00"), "ctest", FEATURE_APX, false },
	{ BYTES("\x62\xf4\x64\x18\xf7\xd0"), "not", FEATURE_APX, false },
	{ BYTES("\x62\xf4\xf4\x18\x24\xc3\x03"), "shld", FEATURE_APX, false },
	{ BYTES("\x62\xeb\xff\x08\xf0\xd1\x03"), "rorx", FEATURE_APX, false },
	{ BYTES("\x62\xf9\x78\x08\x10\x0c\x11"), "vmovups", FEATURE_APX, true },
};

static void names_each_instruction(void **state)
{
	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		const struct example *example = &examples[i];
		struct scan_instruction instruction;
		uint8_t code[32];

		memset(code, 0xcc, sizeof(code));
		memcpy(code, example->bytes, example->size);
		assert_true(scan_decode(code, sizeof(code), &instruction));
		assert_string_equal(instruction.mnemonic, example->mnemonic);
		assert_int_equal(instruction.length, example->size);
		assert_int_equal(instruction.feature, example->feature);
		assert_int_equal(instruction.vector, example->vector);
	}
}

static void needs_all_of_its_bytes(void **state)
{
	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		const uint8_t *code = (const uint8_t *)examples[i].bytes;
		struct scan_instruction instruction;

		for (size_t size = 0; size <= examples[i].size; size++)
			assert_int_equal(scan_decode(code, size, &instruction),
					 size == examples[i].size);
	}
}

static void check_same(const struct decoded *a, const struct decoded *b)
{
	assert_ptr_equal(a->mnemonic, b->mnemonic);
	assert_int_equal(a->feature, b->feature);
	assert_int_equal(a->length, b->length);
	assert_int_equal(a->traits, b->traits);
	assert_int_equal(a->reg, b->reg);
	assert_int_equal(a->distance, b->distance);
}

/* From each byte of this program, so that it meets real code, data and all that lies between. */
static void memo_changes_no_answer(void **state)
{
	auto_free struct memo *memo = memo_new();
	auto_blob struct blob self = { 0 };

	(void)state;
	assert_int_equal(blob_map("/proc/self/exe", &self), 0);
	for (size_t at = 0; at + 16 < self.size; at++) {
		struct bytes code = bytes_part(blob_bytes(&self), at, at % 7 ? 16 : 3);
		struct decoded fresh, recalled;
		bool valid = decode(code, &fresh);

		assert_int_equal(memo_decode(memo, code, &recalled), valid);
		if (valid)
			check_same(&fresh, &recalled);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_each_instruction),
		cmocka_unit_test(needs_all_of_its_bytes),
		cmocka_unit_test(memo_changes_no_answer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
