#include "host/report/report.h"
#include "host/sweep/sweep.h"

static uint64_t read_mix(struct strlist *names, const char *setting)
{
	auto_strlist struct strlist words = { 0 };
	uint64_t mix = 0;

	xsplit(&words, setting, " ");
	for (size_t i = 0; i < words.count; i++) {
		bool off = *words.items[i] == '-';
		size_t at = 0;

		while (at < names->count && !streq(names->items[at], words.items[i] + off))
			at++;
		if (at == names->count && at < MOST_FACTORS)
			xadd(names, words.items[i] + off);
		if (!off && at < MOST_FACTORS)
			mix |= FACTOR_BIT(at);
	}
	return mix;
}

void study_design_read(const struct study *study, struct study_design *design)
{
	*design = (struct study_design){ .mixes = xcalloc(study->variant_count + 1,
							  sizeof(uint64_t)) };
	for (uint32_t i = 0; i < study->variant_count; i++)
		if (study->variants[i].factors)
			design->mixes[i] = read_mix(&design->names, study->variants[i].factors);
}

void study_design_free(struct study_design *design)
{
	strlist_free(&design->names);
	free(design->mixes);
}

void mix_names(const struct strlist *names, uint64_t mix, struct strlist *chosen)
{
	for (size_t i = 0; i < names->count; i++)
		if (mix & FACTOR_BIT(i))
			xadd(chosen, names->items[i]);
}

static char *join_mix(const struct strlist *names, uint64_t mix, const char *separator)
{
	auto_strlist struct strlist chosen = { 0 };

	mix_names(names, mix, &chosen);
	return xjoin(&chosen, separator);
}

const char *slot_failure(const struct slot_outcome *slot)
{
	const struct slot *own = slot->slot;

	if (slot_status_failed(own->status) || own->status == SLOT_REJECTED)
		return own->reason ? own->reason : slot_status_name(own->status);
	return slot->excluded;
}

size_t design_blame(const struct study_design *design, const struct study *study,
		    const struct outcome *first, struct blame **blames)
{
	auto_free struct mix_fate *fates = NULL;
	size_t count = 0;

	for (const struct outcome *outcome = first; outcome; outcome = outcome->next) {
		for (size_t i = 0; i < outcome->results->slot_count; i++) {
			const struct slot_outcome *slot = &outcome->slots[i];
			uint32_t variant = outcome->places[slot->slot->variant];

			if (study->variants[variant].factors &&
			    (slot_failure(slot) || slot->slot->status == SLOT_OK))
				*APPEND(fates, count) = (struct mix_fate){ design->mixes[variant],
									   slot_failure(slot) };
		}
	}
	return blame_factors(fates, count, blames);
}

char *say_blame(const struct strlist *names, const struct blame *blame)
{
	auto_free char *factors = join_mix(names, blame->factors, blame->traced ? " and " : "+");

	if (blame->traced)
		return xasprintf("every mix with %s failed: %s", factors, blame->failure);
	return xasprintf("the mix %s failed, and no one factor or pair explains that: %s", factors,
			 blame->failure);
}

/* Values that are not all above 0 are taken in percent of the baseline's mean. */
struct scale {
	bool logarithms;
	double base;
};

static struct observation *observe(const struct analysis *analysis,
				   const struct study_design *design, struct scale *scale,
				   size_t *count)
{
	const struct study *study = analysis->study;
	struct observation *observations = NULL;

	*scale = (struct scale){ true, fabs(analysis->groups[study->baseline].mean) };
	for (size_t i = 0; i < analysis->sample_count; i++)
		scale->logarithms &= analysis->samples[i].value > 0;
	for (size_t i = 0; i < analysis->sample_count && scale->base > 0; i++) {
		const struct study_boot *boot = &study->boots[analysis->samples[i].boot];
		double share = analysis->samples[i].value / scale->base;

		if (study->variants[boot->variant].factors)
			*APPEND(observations, *count) = (struct observation){
				design->mixes[boot->variant], boot->sweep, boot->slot,
				100 * (scale->logarithms ? log(share) : share)
			};
	}
	return observations;
}

static struct estimate estimate_of(struct effect effect, double df, double alpha,
				   struct scale scale)
{
	double reach = df > 0 ? effect.error * t_critical(alpha, df) : NAN;

	return scale.logarithms ? effect_in_percent(effect, df, alpha)
				: (struct estimate){ effect.value, effect.value - reach,
						     effect.value + reach };
}

static struct factor_result judge_effect(const struct analysis *analysis,
					 const struct factor_fit *fit, struct effect effect,
					 double tests, struct scale scale)
{
	const double alpha = study_alpha(analysis->study), margin = analysis->study->margin;
	const struct estimate sure = estimate_of(effect, fit->df, analysis->alpha / tests, scale);
	struct factor_result result = { .estimate = estimate_of(effect, fit->df, alpha / tests,
								scale) };

	if (analysis_is_emulated(analysis))
		return result;
	if ((sure.low > 0 || sure.high < 0) &&
	    !(analysis->metric->counted && fabs(sure.change) <= COUNT_FLOOR))
		result.verdict =
			gain_of(analysis, sure.change) > 0 ? VERDICT_FASTER : VERDICT_SLOWER;
	else if (sure.low >= -margin && sure.high <= margin)
		result.verdict = VERDICT_SAME;
	return result;
}

void factors_analyse(const struct analysis *analysis, struct factor_results *results)
{
	CLEANUP(study_design_free) struct study_design design = { 0 };
	CLEANUP(fit_free) struct factor_fit fit = { 0 };
	auto_free struct observation *observations = NULL;
	const struct strlist *names = &design.names;
	struct scale scale;
	size_t count = 0;

	*results = (struct factor_results){ 0 };
	study_design_read(analysis->study, &design);
	if (!names->count)
		return;
	observations = observe(analysis, &design, &scale, &count);
	fit_make(&fit, observations, count, least_noise_of(analysis));
	for (uint32_t i = 0; i < names->count; i++) {
		struct factor_result result = judge_effect(analysis, &fit, fit_factor(&fit, i),
							   (double)names->count, scale);

		result.name = xstrdup(names->items[i]);
		array_add(&results->factors, result);
	}
	for (size_t i = 0; i < fit.interactions.count; i++) {
		const struct interaction *interaction = &fit.interactions.items[i];
		double pairs = (double)names->count * (double)(names->count - 1) / 2;
		struct factor_result result =
			judge_effect(analysis, &fit, interaction->effect, pairs, scale);

		result.name = join_mix(names, interaction->pair, "+");
		for (size_t j = 0; j < interaction->aliases.count; j++) {
			auto_free char *alias = join_mix(names, interaction->aliases.items[j], "+");

			xadd(&result.aliases, alias);
		}
		array_add(&results->interactions, result);
	}
}

void factor_results_free(struct factor_results *results)
{
	for (size_t i = 0; i < results->factors.count; i++)
		free(results->factors.items[i].name);
	for (size_t i = 0; i < results->interactions.count; i++) {
		free(results->interactions.items[i].name);
		strlist_free(&results->interactions.items[i].aliases);
	}
	free(results->factors.items);
	free(results->interactions.items);
}
