#include "host/base/base.h"
#include "host/build/kconfig/private.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"

#define PREFIX "CONFIG_"
#define MOST_NAMED 8

struct losses {
	struct strlist seen;
	struct strlist reasons;	 /* one for each option that is lost in its own right */
	struct strlist remedies; /* the options that accept those */
	struct strlist followers, by_tree, unknown;
};

static void losses_free(struct losses *losses)
{
	struct strlist *lists[] = { &losses->seen,	&losses->reasons, &losses->remedies,
				    &losses->followers, &losses->by_tree, &losses->unknown };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		strlist_free(lists[i]);
}

static void list_on(const char *config, struct strlist *names)
{
	struct config_line line;

	while (config_next(&config, &line))
		if (*line.value == 'y' || *line.value == 'm')
			xaddf(names, "%.*s", line.symbol_length, line.symbol);
}

/* The options with a prompt that went off. The others describe the tools, or follow from these. */
static void find_lost(struct build *build, const char *before, const char *after,
		      struct strlist *lost, struct strlist *unknown)
{
	auto_strlist struct strlist had = { 0 }, has = { 0 };
	CLEANUP(index_free) struct index kept = { 0 };

	list_on(before, &had);
	list_on(after, &has);
	for (size_t i = 0; i < has.count; i++)
		index_add(&kept, has.items[i], i);
	for (size_t i = 0; i < had.count; i++) {
		const char *name = had.items[i];
		const struct kconfig_symbol *symbol;

		if (index_find(&kept, name) != NOWHERE || !symbol_is_on(name, before))
			continue;
		symbol = kconfig_find(build_kconfig(build), name);
		if (symbol && symbol->transitional)
			symbol = kconfig_successor(build_kconfig(build), name);
		if (!symbol && unknown)
			xadd(unknown, name);
		if (symbol && symbol->has_prompt && index_find(&kept, symbol->name) == NOWHERE)
			xadd(lost, symbol->name);
	}
}

/* "A, B and 3 more", in new memory. */
static char *name_some(const struct strlist *names)
{
	char *text = NULL;

	for (size_t i = 0; i < names->count && i < MOST_NAMED; i++)
		xappend(&text, "%s%s", i ? ", " : "", names->items[i]);
	if (names->count > MOST_NAMED)
		xappend(&text, " and %zu more", names->count - MOST_NAMED);
	return text;
}

/* This only words the advice. A test that it doesn't know is quoted, and stops the build too. */
static char *advise(const struct build *build, const char *probe)
{
	static const char *const tools[][2] = {
		{ "pahole", "install pahole, or a newer one (its package may be named dwarves)" },
		{ "rust", "install rustc, bindgen and Rust's library source, or newer ones; "
			  "\"make rustavailable\" in the tree says which" },
		{ "bindgen", "install bindgen, or a newer one" },
		{ "=plugin",
		  "install GCC's plugin headers (gcc-N-plugin-dev or gcc-plugin-devel)" },
		{ "$(OBJCOPY)", "it takes another objcopy, and Clang's builds use LLVM's" },
		{ "$(ld-", "it takes another linker" },
		{ "$(as-", "it takes another assembler" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(tools); i++)
		if (strcasestr(probe, tools[i][0]))
			return xstrdup(tools[i][1]);
	if (strcasestr(probe, "$(cc") || strstr(probe, "$CC"))
		return xasprintf("%s lacks that, so install or name another compiler",
				 build->toolchain.version);
	return xasprintf("this machine fails the test %s", strchr(probe, ' ') + 1);
}

/* One member of a choice is always on, so the way to give up one is to name another. */
static void add_remedy(struct build *build, const struct kconfig_symbol *symbol,
		       struct losses *losses)
{
	const struct kconfig_symbol *other =
		kconfig_chosen(build_kconfig(build), symbol, build->config);

	xaddf(&losses->remedies, "%s=%c", (other ? other : symbol)->name + strlen(PREFIX),
	      other ? 'y' : 'n');
}

static void find_lost_to_tools(struct build *build, const struct stages *stages, const char *before,
			       struct losses *losses)
{
	auto_strlist struct strlist lost = { 0 };

	find_lost(build, before, stages->base, &lost, &losses->unknown);
	for (size_t i = 0; i < lost.count; i++) {
		const struct cause_question question = { build_kconfig(build), before, stages->base,
							 stages->asked, stages->chosen };
		const struct kconfig_symbol *symbol = kconfig_find(question.kconfig, lost.items[i]);
		CLEANUP(cause_free) struct cause cause = { 0 };
		auto_free char *advice = NULL;

		if (symbol_is_on(symbol->name, build->config) ||
		    strlist_has(&losses->seen, symbol->name))
			continue;
		xadd(&losses->seen, symbol->name);
		cause_find(&question, symbol, &cause);
		if (cause.given_up)
			continue;
		if (!cause.test || cause.follows) {
			xadd(cause.test ? &losses->followers : &losses->by_tree, symbol->name);
			continue;
		}
		advice = advise(build, cause.probe);
		xaddf(&losses->reasons, "%s needs %s: %s", symbol->name, cause.test, advice);
		add_remedy(build, symbol, losses);
	}
}

/* A key such as "lto" asks for one thing, and must not get the credit for dropping another. */
static void find_lost_to_keys(struct build *build, const struct stages *stages,
			      struct losses *losses)
{
	auto_strlist struct strlist lost = { 0 };

	find_lost(build, stages->chosen, build->config, &lost, NULL);
	for (size_t i = 0; i < lost.count; i++) {
		const struct cause_question question = { build_kconfig(build), stages->chosen,
							 build->config, stages->asked,
							 build->config };
		const struct kconfig_symbol *symbol = kconfig_find(question.kconfig, lost.items[i]);
		CLEANUP(cause_free) struct cause cause = { 0 };
		auto_free char *option = xasprintf("%s=y", symbol->name), *reason = NULL;

		cause_find(&question, symbol, &cause);
		if (cause.given_up)
			continue;
		if (cause.follows) {
			xadd(&losses->followers, symbol->name);
			continue;
		}
		reason = kconfig_explain(question.kconfig, build->config, option);
		xaddf(&losses->reasons, "%s can't stay on with this variant's keys: %s",
		      symbol->name, reason);
		add_remedy(build, symbol, losses);
	}
}

/* The other way round: the baseline is the one that lacks them. */
static void tell_of_gains(struct build *build, const struct stages *stages)
{
	auto_strlist struct strlist found = { 0 }, gained = { 0 };
	auto_free char *names = NULL;

	find_lost(build, stages->base, stages->baseline, &found, NULL);
	for (size_t i = 0; i < found.count; i++)
		if (symbol_is_on(found.items[i], build->config) &&
		    !kconfig_chosen(build_kconfig(build),
				    kconfig_find(build_kconfig(build), found.items[i]),
				    stages->asked))
			xadd(&gained, found.items[i]);
	names = name_some(&gained);
	if (names)
		build_caution(build, "it has options that are off with the baseline's %s: %s",
			      build->baseline_toolchain.version, names);
}

static int report(struct build *build, const struct losses *losses)
{
	auto_free char *unknown = name_some(&losses->unknown),
		       *by_tree = name_some(&losses->by_tree);
	auto_free char *followers = name_some(&losses->followers);
	auto_free char *reasons = xjoin(&losses->reasons, ". ");
	auto_free char *remedies = xjoin(&losses->remedies, " ");

	if (unknown)
		build_note(build, "the base config has options that this tree doesn't: %s",
			   unknown);
	if (by_tree)
		build_caution(build, "this tree's Kconfig turns off options of the base config: %s",
			      by_tree);
	if (!losses->reasons.count && followers)
		return build_fail(
			build,
			"options of the base config would be lost: %s. To go without them "
			"in every variant, turn them off in \"options\" under [sweep]",
			followers);
	if (followers)
		xappend(&reasons, ". With that go %s", followers);
	if (!losses->reasons.count)
		return 0;
	return build_fail(build,
			  "options of the base config would be lost. %s. To go without them in "
			  "every variant, write \"options = %s\" under [sweep]",
			  reasons, remedies);
}

int loss_check(struct build *build, const struct stages *stages)
{
	CLEANUP(losses_free) struct losses losses = { 0 };

	if (stages->written)
		find_lost_to_tools(build, stages, stages->written, &losses);
	if (stages->baseline) {
		find_lost_to_tools(build, stages, stages->baseline, &losses);
		tell_of_gains(build, stages);
	}
	find_lost_to_keys(build, stages, &losses);
	return report(build, &losses);
}
