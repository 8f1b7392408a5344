/*
 * The key "layout": the same objects, linked in another order. Only their .text moves, since the
 * order of the objects themselves is that of their initcalls.
 */
#include "host/build/private.h"

#define SCRIPT_NAME ".layout.sh"
#define ORDER_NAME ".layout"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define CHARACTERS (sizeof(NAME_CHARACTERS) - 1)

/*
 * It stands before the linker. Kbuild links vmlinux from the objects, or joins them into vmlinux.o
 * with -r first. After LTO there are no objects to tell apart, but each function has a section.
 */
static const char script[] =
	"order=${0%/*}/" ORDER_NAME "\n"
	"case \"$*\" in *'--whole-archive vmlinux.'*) ;; *) exec \"$@\" ;; esac\n"
	"{ read -r objects; read -r sections; } <$order\n"
	"for word; do\n"
	"	shift\n"
	"	case $word in\n"
	"	-r)\n"
	"		echo \"SECTIONS { .text 0 : { $objects *(.text) } }\" >$order.lds\n"
	"		set -- \"$@\" -r -T $order.lds ;;\n"
	"	--script=*)\n"
	"		sed \"0,/\\\\*(\\\\(\\\\.text\\\\.hot \\\\)\\\\?\\\\.text[ )]/s//$objects "
	"&/\" \"${word#*=}\" >$order.lds\n"
	"		set -- \"$@\" --script=$order.lds $sections ;;\n"
	"	*) set -- \"$@\" \"$word\" ;;\n"
	"	esac\n"
	"done\n"
	"exec \"$@\"\n";

static bool is_shuffled(const struct build *build)
{
	return build->variant->keys.layout > 1;
}

/* Objects go by the last two characters of their names, so no list of them is needed. */
static char *order_of(const struct build *build)
{
	const uint32_t layout = build->variant->keys.layout;
	unsigned short state[3] = { 0x330e, (unsigned short)layout,
				    (unsigned short)(layout * 7919) };
	size_t endings[CHARACTERS * CHARACTERS] = { 0 };
	char *text = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		size_t other = (size_t)(erand48(state) * (double)(i + 1));

		endings[i] = endings[other];
		endings[other] = i;
	}
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		xappend(&text, "*%c%c.o(.text) ", NAME_CHARACTERS[endings[i] / CHARACTERS],
			NAME_CHARACTERS[endings[i] % CHARACTERS]);
	if (option_holds("CONFIG_LTO_CLANG=y", build->config))
		xappend(&text, "\n--shuffle-sections=.text.[a-z_]*=%u", layout);
	xappend(&text, "\n\n");
	return text;
}

int layout_prepare(struct build *build)
{
	auto_free char *path = xasprintf("%s/" SCRIPT_NAME, build->objects), *order = NULL;
	auto_free char *order_path = xasprintf("%s/" ORDER_NAME, build->objects);

	if (!is_shuffled(build))
		return 0;
	order = order_of(build);
	build_add_argument(build, "LD=sh -ef %s %s", path, build->toolchain.ld);
	return put_text(path, script) || put_text(order_path, order) ? failure() : 0;
}

/* These lie in different files, which the linker takes in this order by itself. */
int layout_confirm(struct build *build)
{
	static const char *const calls[] = { "clone", "exit",  "kill",	 "getppid", "mprotect",
					     "close", "write", "execve", "pipe",    "dup" };
	auto_free char *map = is_shuffled(build) ? make_read(build, "System.map") : NULL;
	const char *last = NULL;

	if (!is_shuffled(build))
		return 0;
	for (size_t i = 0; map && i < ARRAY_SIZE(calls); i++) {
		auto_free char *line = xasprintf(" __x64_sys_%s\n", calls[i]);
		const char *found = strstr(map, line);

		if (found && last && found < last)
			return 0;
		last = found ? found : last;
	}
	return build_fail(build,
			  "its functions lie in the usual order, so layouts have no effect on "
			  "this tree; they need Linux 6.1 or later");
}

static const struct ingredient layout = { .key = "layout" };
INGREDIENT_REGISTER(layout);
