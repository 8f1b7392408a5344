/*
 * What a list of flags leaves open. Linux prints them in the order of their bits, so a feature that
 * is missing before the list's last word is absent, and one after it may have been cut off.
 */
#include "host/base/base.h"
#include "host/target/cpu/formats.h"

/* The registers in the order of their words in arch/x86/include/asm/cpufeatures.h. */
enum word {
	WORD_1_EDX,
	WORD_EXTENDED_EDX,
	WORD_1_ECX,
	WORD_VIA,
	WORD_EXTENDED_ECX,
	WORD_7_EBX,
	WORD_XSAVE,
	WORD_7_1_EAX,
	WORD_AMD_EBX,
	WORD_7_ECX,
	WORD_7_EDX,
	WORD_COUNT,
};

static const struct {
	uint32_t leaf, subleaf;
	enum feature_register reg;
} registers[WORD_COUNT] = {
	{ 1, 0, FEATURE_IN_EDX },	   { 0x80000001, 0, FEATURE_IN_EDX },
	{ 1, 0, FEATURE_IN_ECX },	   { 0xc0000001, 0, FEATURE_IN_EDX },
	{ 0x80000001, 0, FEATURE_IN_ECX }, { 7, 0, FEATURE_IN_EBX },
	{ 0xd, 1, FEATURE_IN_EAX },	   { 7, 1, FEATURE_IN_EAX },
	{ 0x80000008, 0, FEATURE_IN_EBX }, { 7, 0, FEATURE_IN_ECX },
	{ 7, 0, FEATURE_IN_EDX },
};

#define PLACE(word, bit) ((int)(word)*32 + (bit))
#define NO_PLACE (-1)

/* Flags that are no features here, but show that the list has come as far as some place. */
static const struct {
	const char *names;
	int place;
} landmarks[] = {
	{ " constant_tsc rep_good nopl cpuid ", PLACE(WORD_1_ECX, -1) },
	{ " hypervisor ", PLACE(WORD_1_ECX, 31) },
	{ " cpuid_fault epb hw_pstate pti ssbd ibrs vmmcall tpr_shadow ", PLACE(WORD_7_EBX, -1) },
	{ " erms ", PLACE(WORD_7_EBX, 9) },
	{ " dtherm ida arat npt ", PLACE(WORD_7_ECX, -1) },
	{ " overflow_recov succor smca fsrm ", PLACE(WORD_7_EDX, 3) },
	{ " md_clear ", PLACE(WORD_7_EDX, 10) },
	{ " flush_l1d arch_capabilities ", PLACE(WORD_COUNT, 0) },
};

/* No CPU has all of the first without all of the second, so such a list has lost a part. */
static const char *const implications[][2] = {
	{ "lm", "cx8 cmov mmx fxsr sse sse2" },
	{ "sse3", "sse2" },
	{ "ssse3", "sse3" },
	{ "sse4_1", "ssse3" },
	{ "sse4_2", "lm sse4_1 lahf_lm" },
	{ "pclmulqdq", "sse4_2 popcnt" },
	{ "xsave rdrand", "sse4_2 popcnt" },
	{ "avx", "sse4_2 popcnt cx16 xsave" },
	{ "avx2", "avx" },
	{ "fma", "avx f16c" },
	{ "xsaveopt", "xsave" },
	{ "bmi2", "bmi1 lzcnt" },
	{ "fma movbe", "bmi1 avx2 bmi2" },
	{ "avx2 bmi2 f16c", "fma movbe" },
	{ "avx512f", "avx2 avx512cd" },
	{ "avx512dq", "avx512f avx512bw avx512vl" },
	{ "avx512vl", "avx512dq" },
	{ "avx512_vnni", "avx512vl" },
};

static int place_of_feature(enum feature feature)
{
	const struct feature_info *info = feature_info(feature);

	for (enum word word = 0; word < WORD_COUNT; word++)
		if (registers[word].leaf == info->leaf &&
		    registers[word].subleaf == info->subleaf && registers[word].reg == info->reg)
			return PLACE(word, (int)info->bit);
	return PLACE(WORD_COUNT, 0);
}

static int place_of_landmark(const char *name)
{
	auto_free char *word = xasprintf(" %s ", name);

	for (size_t i = 0; i < ARRAY_SIZE(landmarks); i++)
		if (strstr(landmarks[i].names, word))
			return landmarks[i].place;
	return NO_PLACE;
}

/* How far a list in the kernel's order has come; NO_PLACE for another order. */
static int find_reach(const struct strlist *words, struct feature_set *shown)
{
	int last_feature = NO_PLACE, reach = NO_PLACE;

	/* Every kernel's list has "msr" before "cx8". One that somebody typed has not. */
	if (!words->count || !streq(words->items[0], "fpu") ||
	    (strlist_has(words, "cx8") && !strlist_has(words, "msr")))
		return NO_PLACE;
	for (size_t i = 0; i < words->count; i++) {
		enum feature feature = feature_find(words->items[i]);
		int place = feature == FEATURE_NONE ? place_of_landmark(words->items[i])
						    : place_of_feature(feature);

		if (feature == FEATURE_NONE) {
			reach = place > reach ? place : reach;
		} else if (place > last_feature || i + 1 < words->count) {
			/*
			 * A last word out of place is the stump of another, as "avx" of "avx512f".
			 */
			last_feature = reach = place;
			feature_set_add(shown, feature);
		}
	}
	return reach;
}

static bool is_sorted(const struct strlist *words)
{
	for (size_t i = 1; i + 1 < words->count; i++)
		if (strcmp(words->items[i - 1], words->items[i]) > 0)
			return false;
	return true;
}

static struct feature_set set_of(const char *names)
{
	struct feature_set set = { 0 };

	feature_set_parse(&set, names);
	return set;
}

static bool contradicts_itself(struct feature_set shown, struct feature_set open)
{
	for (size_t i = 0; i < ARRAY_SIZE(implications); i++)
		if (feature_set_covers(shown, set_of(implications[i][0])) &&
		    !feature_set_covers(feature_set_or(shown, open), set_of(implications[i][1])))
			return true;
	return false;
}

/* What pagers, editors and people put where they leave something out. */
static const char *find_gap(const char *flags)
{
	const char *dots = strstr(flags, "..");

	if (!dots)
		dots = strstr(flags, "\xe2\x80\xa6");
	return dots ? dots : strpbrk(flags, "<>$[");
}

struct flag_list flags_read(const char *flags)
{
	auto_strlist struct strlist words = { 0 };
	const char *gap = find_gap(flags);
	struct flag_list list = { .cut = gap };
	bool ordered, holed;
	int reach;

	xsplit(&words, flags, " ,\t");
	reach = find_reach(&words, &list.shown);
	ordered = reach != NO_PLACE;
	if (!ordered)
		list.shown = set_of(flags);
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++) {
		const char *name = feature_info(feature)->cpuinfo;

		if (name && (ordered ? place_of_feature(feature) > reach
				     : words.count && is_sorted(&words) &&
					       strcmp(name, words.items[words.count - 1]) > 0))
			feature_set_add(&list.open, feature);
	}
	/* A list without "fpu" is a selection, as inxi's short one is. */
	holed = !feature_set_has(list.shown, FEATURE_FPU) ||
		(gap && (!ordered || strpbrk(gap, "abcdefghijklmnopqrstuvwxyz"))) ||
		((ordered || is_sorted(&words)) && contradicts_itself(list.shown, list.open));
	for (enum feature feature = 0; holed && feature < FEATURE_COUNT; feature++)
		feature_set_add(&list.open, feature);
	list.cut |= holed || (ordered && reach < place_of_feature(FEATURE_LM));
	if (list.cut && feature_set_has(list.shown, FEATURE_LM))
		list.shown = feature_set_or(list.shown, feature_set_of_level(1));
	list.open = feature_set_minus(list.open, list.shown);
	return list;
}
