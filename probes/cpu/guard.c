/*
 * The vector registers after the cpu probe has passed them. Modules load later, and the loads reach
 * code that the probe does not.
 */
#include "probes/cpu/cpu.h"
#include "probes/cpu/private.h"

#define EACH_YMM(text) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" text "\n.endr\n"

static const uint64_t mark[2] = { 0x0123456789abcdef, 0xfedcba9876543210 };

void vectors_report(struct probe_context *context, const struct vector_damage *damage)
{
	probe_finding(context, SEVERITY_FAIL, "vectors-clobbered",
		      "a program's %s changed across %s, so programs compute wrong values "
		      "under this kernel; \"bootvet scan\" shows vector code that leaked in",
		      damage->register_name, damage->event);
	probe_exclude(context, "the kernel changes programs' vector registers");
}

void vectors_recheck(struct probe_context *context, bool linger)
{
	struct feature_set usable = { 0 };
	struct vector_damage damage;

	if (__builtin_cpu_supports("avx"))
		feature_set_add(&usable, FEATURE_AVX);
	if (__builtin_cpu_supports("avx512f"))
		feature_set_add(&usable, FEATURE_AVX512F);
	vectors_check(usable, &damage);
	if (linger && !damage.register_name[0])
		vectors_linger(usable, &damage);
	if (damage.register_name[0])
		vectors_report(context, &damage);
}

/* The image is built for x86-64-v1 against musl, so only the kernel can touch these halves. */
static bool can_mark(const struct probe_context *context)
{
#ifdef __GLIBC__
	(void)context;
	return false;
#else
	return context->plan && __builtin_cpu_supports("avx");
#endif
}

void vectors_mark(const struct probe_context *context)
{
	if (can_mark(context))
		__asm__ volatile(EACH_YMM("vinsertf128 $1, %0, %%ymm\\n, %%ymm\\n") : : "m"(mark));
}

void vectors_check_mark(struct probe_context *context)
{
	struct vector_damage damage = { .event = "a load" };
	uint64_t halves[16][2] = { 0 };

	if (!can_mark(context))
		return;
	__asm__ volatile(EACH_YMM("vextractf128 $1, %%ymm\\n, 16*\\n(%0)") "vzeroupper"
			 :
			 : "r"(halves)
			 : "memory");
	for (unsigned int i = 0; i < ARRAY_SIZE(halves); i++) {
		if (memcmp(halves[i], mark, sizeof(mark)) == 0)
			continue;
		snprintf(damage.register_name, sizeof(damage.register_name), "ymm%u", i);
		vectors_report(context, &damage);
		return;
	}
}
