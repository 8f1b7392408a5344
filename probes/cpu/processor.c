/* The leaves are those of CPUID in Intel's manual, volume 2A, and in AMD's, volume 3. */
#include "probes/cpu/cpu.h"

#include <errno.h>

#define LEAF_RANGE 0xffff0000U
#define LEAF_FEATURES 7
#define LEAF_CORE_TYPE 0x1a
#define LEAF_HYPERVISOR 0x40000000U
#define LEAF_BRAND 0x80000002U
#define LEAF_CENTAUR 0xc0000000U

#define HYPERVISOR_BIT 31 /* of leaf 1's ECX */
#define HYBRID_BIT 15	  /* of leaf 7's EDX */

/* One core's leaves. They are kept, since each live read moves the process to that core. */
struct leaves {
	const struct machine *machine;
	uint32_t cpu;
	enum absent_subleaf absent;
	size_t count;
	struct leaf {
		uint32_t number, subleaf;
		int err;
		struct cpuid_leaf value; /* zero where err is set */
	} seen[24];
};

static struct leaf fetch(struct leaves *leaves, uint32_t number, uint32_t subleaf)
{
	struct leaf leaf = { .number = number, .subleaf = subleaf };

	for (size_t i = 0; i < leaves->count; i++)
		if (leaves->seen[i].number == number && leaves->seen[i].subleaf == subleaf)
			return leaves->seen[i];
	leaf.err = machine_cpuid(leaves->machine, leaves->cpu, number, subleaf, &leaf.value);
	if (leaves->count < ARRAY_SIZE(leaves->seen))
		leaves->seen[leaves->count++] = leaf;
	return leaf;
}

/*
 * A leaf that the CPU doesn't have reads as zero, whatever a dump shows for it: Intel answers with
 * the data of its highest leaf. "err" is set only for a leaf that may exist and is missing.
 */
static struct leaf read_leaf(struct leaves *leaves, uint32_t number, uint32_t subleaf)
{
	static const struct leaf none = { 0 };
	uint32_t range = number & LEAF_RANGE;
	struct leaf highest = fetch(leaves, range, 0), first, leaf;

	/* Tools dump Centaur's range only on the CPUs that have it. */
	if (highest.err)
		return range == LEAF_CENTAUR ? none : highest;
	if ((highest.value.eax & LEAF_RANGE) != range || number > highest.value.eax)
		return none;
	first = fetch(leaves, number, 0);
	if (!subleaf || first.err)
		return first;
	if (number == LEAF_FEATURES ? first.value.eax < subleaf : !first.value.eax)
		return none;
	leaf = fetch(leaves, number, subleaf);
	return leaf.err && leaves->absent == ABSENT_SUBLEAF_IS_ZERO ? none : leaf;
}

static bool has_bit(const struct cpuid_leaf *leaf, enum feature_register reg, unsigned int bit)
{
	const uint32_t registers[] = { leaf->eax, leaf->ebx, leaf->ecx, leaf->edx };

	return registers[reg] >> bit & 1;
}

static void read_features(struct leaves *leaves, struct processor *core)
{
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++) {
		const struct feature_info *info = feature_info(feature);
		struct leaf leaf = read_leaf(leaves, info->leaf, info->subleaf);

		if (leaf.err)
			feature_set_add(&core->unknown, feature);
		else if (has_bit(&leaf.value, info->reg, info->bit))
			feature_set_add(&core->has, feature);
	}
	/* AMD's 3DNow! brought PREFETCHW before that had a bit of its own. */
	if (feature_set_has(core->has, FEATURE_3DNOW))
		feature_set_add(&core->has, FEATURE_PREFETCHW);
	core->on_some = core->has;
}

/* Registers hold text padded with spaces and NULs. This keeps its words, with one space between. */
static void copy_words(char *text, const uint32_t *registers, size_t count)
{
	size_t length = 0;

	for (size_t i = 0; i < 4 * count; i++) {
		char byte = (char)(registers[i / 4] >> (i % 4 * 8));

		if (byte > ' ' && byte <= '~')
			text[length++] = byte;
		else if (length && text[length - 1] != ' ')
			text[length++] = ' ';
	}
	text[length && text[length - 1] == ' ' ? length - 1 : length] = '\0';
}

static void read_names(struct leaves *leaves, struct processor *core)
{
	struct cpuid_leaf leaf = fetch(leaves, 0, 0).value;
	uint32_t brand[12] = { 0 };

	copy_words(core->vendor, (const uint32_t[]){ leaf.ebx, leaf.edx, leaf.ecx }, 3);
	for (uint32_t i = 0; i < ARRAY_SIZE(brand); i += 4) {
		leaf = read_leaf(leaves, LEAF_BRAND + i / 4, 0).value;
		memcpy(&brand[i], &leaf, sizeof(leaf));
	}
	copy_words(core->model, brand, ARRAY_SIZE(brand));

	if (!(fetch(leaves, 1, 0).value.ecx >> HYPERVISOR_BIT))
		return;
	leaf = fetch(leaves, LEAF_HYPERVISOR, 0).value;
	copy_words(core->hypervisor, (const uint32_t[]){ leaf.ebx, leaf.ecx, leaf.edx }, 3);
	if (starts_with(core->hypervisor, "KVMKVM"))
		strcpy(core->hypervisor, "KVM");
	else if (starts_with(core->hypervisor, "TCGTCG"))
		strcpy(core->hypervisor, "TCG");
	else if (!core->hypervisor[0])
		strcpy(core->hypervisor, "unknown");
}

/* As Linux spells them out (arch/x86/lib/cpu.c). */
static void read_signature(struct cpuid_leaf leaf, struct processor *core)
{
	core->family = leaf.eax >> 8 & 0xf;
	if (core->family == 0xf)
		core->family += leaf.eax >> 20 & 0xff;
	core->model_id = leaf.eax >> 4 & 0xf;
	if (core->family >= 6)
		core->model_id |= leaf.eax >> 12 & 0xf0;
	core->stepping = leaf.eax & 0xf;
	core->package_threads = leaf.ebx >> 16 & 0xff;
}

int processor_read_core(const struct machine *machine, uint32_t cpu, enum absent_subleaf absent,
			struct processor *core)
{
	struct leaves leaves = { .machine = machine, .cpu = cpu, .absent = absent };

	if (fetch(&leaves, 0, 0).err || fetch(&leaves, 1, 0).err)
		return -ENODATA;
	*core = (struct processor){ .cores = 1 };
	read_names(&leaves, core);
	read_signature(fetch(&leaves, 1, 0).value, core);
	read_features(&leaves, core);
	core->hybrid = read_leaf(&leaves, LEAF_FEATURES, 0).value.edx >> HYBRID_BIT & 1;
	core->core_type = read_leaf(&leaves, LEAF_CORE_TYPE, 0).value.eax >> 24;
	return 0;
}

void processor_add_core(struct processor *processor, const struct processor *core)
{
	struct feature_set possible =
		feature_set_and(feature_set_or(processor->has, processor->unknown),
				feature_set_or(core->has, core->unknown));

	if (!processor->cores) {
		*processor = *core;
		return;
	}
	processor->cores += core->cores;
	processor->has = feature_set_and(processor->has, core->has);
	processor->unknown = feature_set_minus(possible, processor->has);
	processor->on_some = feature_set_or(processor->on_some, core->on_some);
	processor->hybrid |= core->hybrid || !feature_set_covers(possible, processor->on_some) ||
			     (core->core_type && core->core_type != processor->core_type);
}

int processor_read(const struct machine *machine, enum absent_subleaf absent,
		   struct processor *processor)
{
	auto_cpu_list struct cpu_list cpus = { 0 };

	*processor = (struct processor){ 0 };
	if (machine_cpus(machine, &cpus))
		return -ENODATA;
	for (size_t i = 0; i < cpus.count; i++) {
		struct processor core;

		if (!processor_read_core(machine, cpus.ids[i], absent, &core))
			processor_add_core(processor, &core);
	}
	return processor->cores ? 0 : -ENODATA;
}

struct feature_set processor_lacks(const struct processor *processor, struct feature_set features)
{
	return feature_set_minus(features, feature_set_or(processor->has, processor->unknown));
}
