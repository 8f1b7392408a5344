#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "lib/io.h"

#include <ctype.h>
#include <curl/curl.h>

#define ADDRESS_RULE "an http or https address, such as https://lava.example.org"

static void free_url(CURLU **url)
{
	curl_url_cleanup(*url);
}

static char *part_of(CURLU *url, CURLUPart part, unsigned int flags)
{
	char *text = NULL, *copy;

	if (curl_url_get(url, part, &text, flags))
		return NULL;
	copy = xstrdup(text);
	curl_free(text);
	return copy;
}

static void cut_ending(char *text, const char *ending)
{
	size_t length = strlen(text), cut = strlen(ending);

	if (length >= cut && streq(text + length - cut, ending))
		text[length - cut] = '\0';
}

/* Sets the url, and the token if the address holds one, as lavacli's may. */
static bool read_address(const char *address, struct account *account)
{
	CLEANUP(free_url) CURLU *url = curl_url();
	auto_free char *scheme = NULL;

	if (curl_url_set(url, CURLUPART_URL, address, 0))
		return false;
	scheme = part_of(url, CURLUPART_SCHEME, 0);
	if (!scheme || (!streq(scheme, "http") && !streq(scheme, "https")))
		return false;
	account->token = part_of(url, CURLUPART_PASSWORD, CURLU_URLDECODE);
	curl_url_set(url, CURLUPART_USER, NULL, 0);
	curl_url_set(url, CURLUPART_PASSWORD, NULL, 0);
	curl_url_set(url, CURLUPART_QUERY, NULL, 0);
	curl_url_set(url, CURLUPART_FRAGMENT, NULL, 0);
	account->url = part_of(url, CURLUPART_URL, CURLU_NO_DEFAULT_PORT);
	if (!account->url)
		return false;
	cut_ending(account->url, "/");
	cut_ending(account->url, "/RPC2");
	cut_ending(account->url, "/api/v0.2");
	return true;
}

static char *settings_path(void)
{
	const char *folder = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");

	return folder && *folder ? xasprintf("%s/lavacli.yaml", folder)
				 : xasprintf("%s/.config/lavacli.yaml", home ? home : "");
}

/* Where there is no such file, there are no identities. */
static int read_identities(const char *path, json_t **identities)
{
	auto_free char *text = NULL;
	unsigned int line = 0;
	size_t size = 0;
	int err = read_file(path, MIB, &text, &size);

	if (err)
		return err == -ENOENT ? 0 : fail("can't read %s: %s", path, strerror(-err));
	*identities = tree_from_yaml(text, size, &line);
	return *identities ? 0
			   : fail("%s:%u: this is not YAML; mend it, or give --server and "
				  "set " TOKEN_VARIABLE,
				  path, line);
}

static bool is_false(const char *text)
{
	return !strcasecmp(text, "false") || !strcasecmp(text, "no") || !strcasecmp(text, "off");
}

static bool take_identity(const char *path, const char *name, const json_t *identity,
			  struct account *account)
{
	if (!read_address(tree_text(identity, "uri"), account))
		return false;
	if (*tree_text(identity, "token")) {
		free(account->token);
		account->token = xstrdup(tree_text(identity, "token"));
	}
	if (*tree_text(identity, "proxy"))
		account->proxy = xstrdup(tree_text(identity, "proxy"));
	account->any_certificate = is_false(tree_text(identity, "verify_ssl_cert"));
	account->origin = xasprintf("the identity \"%s\" of %s", name, path);
	return true;
}

static int find_by_name(const char *name, struct account *account)
{
	auto_free char *path = settings_path();
	struct suggestion suggestion = { .word = name };
	json_auto_t *identities = NULL;
	json_t *identity;
	const char *key;

	if (read_identities(path, &identities))
		return -EINVAL;
	json_object_foreach(identities, key, identity)
	{
		if (streq(key, name))
			return take_identity(path, name, identity, account)
				       ? 0
				       : fail("%s: the uri of \"%s\" must be " ADDRESS_RULE, path,
					      name);
		suggest(&suggestion, key);
	}
	return fail("%s has no identity \"%s\"; %s", path, name,
		    suggestion_or(&suggestion, "add it with \"lavacli identities add\""));
}

static int find_by_address(struct account *account)
{
	auto_free char *path = settings_path();
	json_auto_t *identities = NULL;
	json_t *identity;
	const char *name;

	if (read_identities(path, &identities))
		return -EINVAL;
	json_object_foreach(identities, name, identity)
	{
		struct account other = { 0 };

		if (take_identity(path, name, identity, &other) && other.token &&
		    strcasecmp(other.url, account->url) == 0) {
			account_free(account);
			*account = other;
			break;
		}
		account_free(&other);
	}
	return 0;
}

/* A token that was read from a file often ends with a newline. */
static int check_token(struct account *account)
{
	char *token = account->token;
	size_t blank = strspn(token, " \t\r\n"), length = strlen(token + blank);

	memmove(token, token + blank, length + 1);
	while (length && isspace((unsigned char)token[length - 1]))
		token[--length] = '\0';
	while (isgraph((unsigned char)*token))
		token++;
	if (*token || !length)
		return fail("the token in %s holds a space or a character that no token has; copy "
			    "it again from %s/api/tokens/",
			    account->origin, account->url);
	return 0;
}

static bool travels_in_clear(const char *address)
{
	CLEANUP(free_url) CURLU *url = curl_url();
	auto_free char *host = NULL;

	curl_url_set(url, CURLUPART_URL, address, 0);
	host = part_of(url, CURLUPART_HOST, 0);
	return starts_with(address, "http:") && host && !streq(host, "localhost") &&
	       !streq(host, "127.0.0.1") && !streq(host, "[::1]");
}

int account_find(const char *server, const char *identity, struct account *account)
{
	const char *token = getenv(TOKEN_VARIABLE);

	if (identity && find_by_name(identity, account))
		return -EINVAL;
	/* The address is not repeated: it may hold a token. */
	if (server && !read_address(server, account))
		return fail("--server takes " ADDRESS_RULE);
	if (server && account->token)
		return fail("other users can read a command line; take the token out of --server, "
			    "and set " TOKEN_VARIABLE);
	if (!account->token && token && *token) {
		account->token = xstrdup(token);
		free(account->origin);
		account->origin = xstrdup(TOKEN_VARIABLE);
	}
	if (!account->token && server && find_by_address(account))
		return -EINVAL;
	if (!account->token)
		return fail("there is no token for %s; set " TOKEN_VARIABLE
			    ", or add one with \"lavacli identities add\"",
			    account->url);
	if (travels_in_clear(account->url))
		warn("%s is not https, so the token travels unencrypted", account->url);
	return check_token(account);
}

void account_free(struct account *account)
{
	free(account->url);
	free(account->token);
	free(account->origin);
	free(account->proxy);
	*account = (struct account){ 0 };
}
