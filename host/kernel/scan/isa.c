#include "host/kernel/scan/private.h"

struct row {
	const char *name; /* also covers NAME_ANYTHING, unless a longer row does */
	enum feature feature;
};

static const struct row vector_sets[] = {
	{ "AES", FEATURE_AES },
	{ "AVX", FEATURE_AVX },
	{ "AVX2", FEATURE_AVX2 },
	{ "AVX2GATHER", FEATURE_AVX2 },
	{ "AVX512BW", FEATURE_AVX512BW },
	{ "AVX512CD", FEATURE_AVX512CD },
	{ "AVX512DQ", FEATURE_AVX512DQ },
	{ "AVX512ER", FEATURE_AVX512ER },
	{ "AVX512F", FEATURE_AVX512F },
	{ "AVX512PF", FEATURE_AVX512PF },
	{ "AVX512_4FMAPS", FEATURE_AVX512_4FMAPS },
	{ "AVX512_4VNNIW", FEATURE_AVX512_4VNNIW },
	{ "AVX512_BF16", FEATURE_AVX512_BF16 },
	{ "AVX512_BITALG", FEATURE_AVX512_BITALG },
	{ "AVX512_FP16", FEATURE_AVX512_FP16 },
	{ "AVX512_GFNI", FEATURE_GFNI },
	{ "AVX512_IFMA", FEATURE_AVX512IFMA },
	{ "AVX512_VAES", FEATURE_VAES },
	{ "AVX512_VBMI", FEATURE_AVX512VBMI },
	{ "AVX512_VBMI2", FEATURE_AVX512_VBMI2 },
	{ "AVX512_VNNI", FEATURE_AVX512_VNNI },
	{ "AVX512_VP2INTERSECT", FEATURE_AVX512_VP2INTERSECT },
	{ "AVX512_VPCLMULQDQ", FEATURE_VPCLMULQDQ },
	{ "AVX512_VPOPCNTDQ", FEATURE_AVX512_VPOPCNTDQ },
	{ "AVXAES", FEATURE_AES },
	{ "AVX_GFNI", FEATURE_GFNI },
	{ "AVX_IFMA", FEATURE_AVX_IFMA },
	{ "AVX_NE_CONVERT", FEATURE_AVX_NE_CONVERT },
	{ "AVX_VNNI", FEATURE_AVX_VNNI },
	{ "AVX_VNNI_INT8", FEATURE_AVX_VNNI_INT8 },
	{ "AVX_VNNI_INT16", FEATURE_AVX_VNNI_INT16 },
	{ "F16C", FEATURE_F16C },
	{ "FMA", FEATURE_FMA },
	{ "FMA4", FEATURE_FMA4 },
	{ "GFNI", FEATURE_GFNI },
	{ "KEYLOCKER", FEATURE_KEYLOCKER },
	{ "PCLMULQDQ", FEATURE_PCLMULQDQ },
	{ "SHA", FEATURE_SHA },
	{ "SHA512", FEATURE_SHA512 },
	{ "SM3", FEATURE_SM3 },
	{ "SM4", FEATURE_SM4 },
	{ "SSE", FEATURE_NONE },
	{ "SSE2", FEATURE_NONE },
	{ "SSE3", FEATURE_SSE3 },
	{ "SSE4", FEATURE_SSE4_1 },
	{ "SSE42", FEATURE_SSE4_2 },
	{ "SSE4A", FEATURE_SSE4A },
	{ "SSSE3", FEATURE_SSSE3 },
	{ "VAES", FEATURE_VAES },
	{ "VPCLMULQDQ", FEATURE_VPCLMULQDQ },
	{ "XOP", FEATURE_XOP },
};

static const struct row other_sets[] = {
	{ "ADOX_ADCX", FEATURE_ADX },
	{ "AMD3DNOW", FEATURE_3DNOW },
	{ "AMD_INVLPGB", FEATURE_INVLPGB },
	{ "AMX_BF16", FEATURE_AMX_BF16 },
	{ "AMX_INT8", FEATURE_AMX_INT8 },
	{ "AMX_TILE", FEATURE_AMX_TILE },
	{ "BMI1", FEATURE_BMI1 },
	{ "BMI2", FEATURE_BMI2 },
	{ "CET", FEATURE_SHSTK },
	{ "CLFLUSHOPT", FEATURE_CLFLUSHOPT },
	{ "CLWB", FEATURE_CLWB },
	{ "CLZERO", FEATURE_CLZERO },
	{ "CMPCCXADD", FEATURE_CMPCCXADD },
	{ "CMPXCHG16B", FEATURE_CX16 },
	{ "ENQCMD", FEATURE_ENQCMD },
	{ "FRED", FEATURE_FRED },
	{ "HRESET", FEATURE_HRESET },
	{ "INVPCID", FEATURE_INVPCID },
	{ "LAHF", FEATURE_LAHF_LM },
	{ "LKGS", FEATURE_LKGS },
	{ "LWP", FEATURE_LWP },
	{ "LZCNT", FEATURE_LZCNT },
	{ "MONITOR", FEATURE_MONITOR },
	{ "MONITORX", FEATURE_MWAITX },
	{ "MOVBE", FEATURE_MOVBE },
	{ "MOVDIR", FEATURE_MOVDIRI },
	{ "PADLOCK", FEATURE_PADLOCK },
	{ "PCONFIG", FEATURE_PCONFIG },
	{ "PKU", FEATURE_PKU },
	{ "POPCNT", FEATURE_POPCNT },
	{ "PREFETCHWT1", FEATURE_PREFETCHWT1 },
	{ "PT", FEATURE_PTWRITE },
	{ "RAO_INT", FEATURE_RAOINT },
	{ "RDPID", FEATURE_RDPID },
	{ "RDPRU", FEATURE_RDPRU },
	{ "RDRAND", FEATURE_RDRAND },
	{ "RDSEED", FEATURE_RDSEED },
	{ "RDTSCP", FEATURE_RDTSCP },
	{ "RDWRFSGS", FEATURE_FSGSBASE },
	{ "RTM", FEATURE_RTM },
	{ "SERIALIZE", FEATURE_SERIALIZE },
	{ "SGX", FEATURE_SGX },
	{ "SMAP", FEATURE_SMAP },
	{ "SMX", FEATURE_SMX },
	{ "SSE3X87", FEATURE_SSE3 },
	{ "SSE_PREFETCH", FEATURE_NONE },
	{ "SSSE3MMX", FEATURE_SSSE3 },
	{ "SVM", FEATURE_SVM },
	{ "TBM", FEATURE_TBM },
	{ "TSX_LDTRK", FEATURE_TSXLDTRK },
	{ "UINTR", FEATURE_UINTR },
	{ "VMFUNC", FEATURE_VMX },
	{ "VTX", FEATURE_VMX },
	{ "WAITPKG", FEATURE_WAITPKG },
	{ "WRMSRNS", FEATURE_WRMSRNS },
	{ "XSAVE", FEATURE_XSAVE },
	{ "XSAVEC", FEATURE_XSAVEC },
	{ "XSAVEOPT", FEATURE_XSAVEOPT },
	{ "XSAVES", FEATURE_XSAVES },
};

/* Takes the longest row that covers the name, if it is longer than the best so far. */
static void search(const struct row *rows, size_t count, unsigned int traits, const char *name,
		   size_t *best, struct isa *isa)
{
	for (size_t i = 0; i < count; i++) {
		size_t length = strlen(rows[i].name);

		if (length > *best && starts_with(name, rows[i].name) &&
		    (name[length] == '\0' || name[length] == '_')) {
			*best = length;
			*isa = (struct isa){ rows[i].feature, traits };
		}
	}
}

struct isa isa_find(const char *name)
{
	const char *width = strrchr(name, '_');
	struct isa isa = { FEATURE_NONE, 0 };
	size_t best = 0;

	search(vector_sets, ARRAY_SIZE(vector_sets), TRAIT_VECTOR, name, &best, &isa);
	search(other_sets, ARRAY_SIZE(other_sets), 0, name, &best, &isa);
	if (starts_with(name, "AVX512") && width && (streq(width, "_128") || streq(width, "_256")))
		isa.traits |= TRAIT_SHORT_EVEX;
	return isa;
}
