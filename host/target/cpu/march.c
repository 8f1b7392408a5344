#include "host/base/base.h"
#include "host/target/target.h"

#include <strings.h>

/*
 * Firmware, microcode or a hypervisor often takes these away from a CPU of the right kind, or a
 * dump leaves them out, and a compiler emits none of them unasked. So a name suits a CPU without
 * them.
 */
static const char dispensable[] = "cldemote enqcmd hreset keylocker lwp movdir64b movdiri mwaitx "
				  "pconfig pku ptwrite sgx tsxldtrk uintr waitpkg wbnoinvd xsave "
				  "xsavec xsaveopt xsaves";

/*
 * A CPU that has one of these beyond a name is not of that kind but a later one with parts fused
 * off, such as a Skylake Pentium. The name's tuning would be wrong for it.
 */
static const char telling[] = "bmi1 bmi2 lzcnt movbe";

const struct march *march_find(const char *name)
{
	auto_free char *plain =
		xstrdup(starts_with(name, "-march=") ? strchr(name, '=') + 1 : name);

	for (char *underscore; (underscore = strchr(plain, '_'));)
		*underscore = '-';
	for (const struct march *march = march_table; march->name; march++)
		if (strcasecmp(march->name, plain) == 0)
			return march;
	return NULL;
}

static struct feature_set gather_features(const struct march *march)
{
	struct feature_set features = { 0 }, dropped = { 0 };

	for (; march; march = march->base ? march_find(march->base) : NULL) {
		auto_strlist struct strlist words = { 0 };

		xsplit(&words, march->adds, " ");
		for (size_t i = 0; i < words.count; i++) {
			const char *word = words.items[i];

			if (word[0] == '-')
				feature_set_add(&dropped, feature_find(word + 1));
			else if (!feature_set_has(dropped, feature_find(word)))
				feature_set_add(&features, feature_find(word));
		}
	}
	return features;
}

/* Each row is worked out once, since every choice of a name asks for all of them. */
struct feature_set march_features(const struct march *march)
{
	static struct feature_set *known;
	size_t row = (size_t)(march - march_table), rows = 0;

	if (!known) {
		while (march_table[rows].name)
			rows++;
		known = xcalloc(rows, sizeof(*known));
	}
	if (feature_set_is_empty(known[row]))
		known[row] = gather_features(march);
	return known[row];
}

const char *march_vendor(const struct march *march)
{
	if (march->advised == FOR_INTEL)
		return "GenuineIntel";
	return march->advised == FOR_AMD ? "AuthenticAMD" : "";
}

static struct feature_set set_of(const char *names)
{
	struct feature_set set = { 0 };

	feature_set_parse(&set, names);
	return set;
}

static bool suits(const struct march *march, const struct processor *processor,
		  struct feature_set needless, struct feature_set later)
{
	struct feature_set features = march_features(march);

	if (march->advised == FOR_ANY)
		return feature_set_covers(processor->has, features);
	return march->advised != FOR_NONE && streq(processor->vendor, march_vendor(march)) &&
	       feature_set_covers(processor->has, feature_set_minus(features, needless)) &&
	       feature_set_covers(features, feature_set_and(processor->has, later));
}

const struct march *march_best(const struct processor *processor, enum march_limit limit)
{
	const struct feature_set needless = set_of(dispensable), later = set_of(telling);
	const struct march *best = NULL;
	unsigned int best_score = 0;

	for (const struct march *march = march_table; march->name; march++) {
		struct feature_set used = feature_set_and(march_features(march), processor->has);
		/* With the same features, a CPU's own name beats a level: it brings the tuning. */
		unsigned int score = 2 * feature_set_count(used) + (march->advised != FOR_ANY);

		if ((limit == MARCH_NOT_RECENT && march->recent) ||
		    (limit == MARCH_WITH_KCONFIG && !march->kconfig))
			continue;
		if (score > best_score && suits(march, processor, needless, later)) {
			best = march;
			best_score = score;
		}
	}
	return best;
}

bool march_is_not_ruled_out(const struct march *march, const struct processor *processor)
{
	return feature_set_is_empty(processor_lacks(
		processor, feature_set_minus(march_features(march), set_of(dispensable))));
}

char *march_flags(const char *name, struct feature_set features)
{
	/*
	 * objtool can't decode TBM before Linux 6.18, and the kernel doesn't save APX's registers.
	 */
	return xasprintf("-march=%s%s%s", name,
			 feature_set_has(features, FEATURE_TBM) ? " -mno-tbm" : "",
			 feature_set_has(features, FEATURE_APX) ? " -mno-apxf" : "");
}

bool march_kconfig_is_upstream(const struct march *march)
{
	static const char *const names[] = { "x86-64", "k8", "nocona", "core2", "bonnell" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (streq(march->name, names[i]))
			return true;
	return false;
}
