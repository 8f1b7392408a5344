#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "lib/clock.h"

#include <ctype.h>
#include <sys/param.h>

#define API "/api/v0.2/"
#define CONNECT_SECONDS 30L
#define STALL_SECONDS 120L
#define MOST_BYTES (256 * MIB)
#define PAGE_ITEMS 100

/* The pause doubles up to LONGEST_PAUSE polls: about half an hour in all, by default. */
#define MOST_TRIES 12
#define LONGEST_PAUSE 16U
/* A server that has never answered is more likely misspelt than down. */
#define MOST_FIRST_TRIES 2
#define LONGEST_RETRY_AFTER 3600

struct body {
	char *text;
	size_t size;
};

static size_t take_bytes(char *bytes, size_t one, size_t count, void *data)
{
	struct body *body = data;

	(void)one;
	if (body->size + count > MOST_BYTES)
		return 0;
	body->text = xappend_bytes(body->text, &body->size, bytes, count);
	return count;
}

static int check_for_stop(void *data, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d)
{
	(void)data, (void)a, (void)b, (void)c, (void)d;
	return stop_asked();
}

void server_open(struct server *server)
{
	const struct account *account = &server->account;
	auto_free char *authorization = xasprintf("Authorization: Token %s", account->token);
	const char *authorities = getenv("SSL_CERT_FILE");
	CURL *curl = server->curl = curl_easy_init();

	if (!curl)
		abort();
	server->headers = curl_slist_append(NULL, authorization);
	server->headers = curl_slist_append(server->headers, "Content-Type: application/json");
	server->headers = curl_slist_append(server->headers, "Accept: application/json");
	server->headers = curl_slist_append(server->headers, "Expect:");
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, server->headers);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "bootvet/" BOOTVET_VERSION);
	curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, STALL_SECONDS);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_for_stop);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
	curl_easy_setopt(curl, CURLOPT_PROXY, account->proxy);
	if (authorities && *authorities)
		curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
	if (account->any_certificate) {
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
	}
}

void server_close(struct server *server)
{
	curl_easy_cleanup(server->curl);
	curl_slist_free_all(server->headers);
	account_free(&server->account);
	*server = (struct server){ 0 };
}

void server_clean(const struct server *server, char *text)
{
	const char *token = server->account.token;

	for (char *at = text; (at = strstr(at, token)); at += strlen(token))
		memset(at, '*', strlen(token));
	for (; *text; text++)
		if (iscntrl((unsigned char)*text))
			*text = ' ';
}

/* LAVA explains under "message", and Django's REST framework under "detail" or a field's name. */
static void describe_answer(struct server *server, long status, const struct body *body)
{
	json_auto_t *answer = json_loadb(body->text, body->size, 0, NULL);
	const char *said = tree_text(answer, *tree_text(answer, "detail") ? "detail" : "message");
	auto_free char *text = *said || !answer ? xstrdup(said) : json_dumps(answer, 0);
	const char *location = NULL;

	curl_easy_getinfo(server->curl, CURLINFO_REDIRECT_URL, &location);
	if (location)
		xappend(&text, "see %s", location);
	server_clean(server, text);
	snprintf(server->trouble, sizeof(server->trouble), "HTTP %ld%s%s", status,
		 *text ? ": " : "", text);
}

static int judge_answer(struct server *server, bool posted, const struct body *body)
{
	const struct account *account = &server->account;
	curl_off_t seconds = 0;
	long status = 0;

	curl_easy_getinfo(server->curl, CURLINFO_RESPONSE_CODE, &status);
	curl_easy_getinfo(server->curl, CURLINFO_RETRY_AFTER, &seconds);
	server->retry_after = (uint64_t)MIN(MAX(seconds, 0), LONGEST_RETRY_AFTER) * NS_PER_S;
	server->answered = true;
	if (status / 100 == 2)
		return 0;
	describe_answer(server, status, body);
	if (status == 408 || status == 429 || status / 100 == 5)
		return -EAGAIN;
	if (status == 404 && !posted)
		return -ENOENT;
	if (status == 401 || status == 403)
		return fail("%s refused the token in %s (%s); see your tokens at %s/api/tokens/",
			    account->url, account->origin, server->trouble, account->url);
	if (status / 100 == 3)
		return fail("%s redirects (%s), and the token goes only where you said; name the "
			    "server by that address",
			    account->url, server->trouble);
	return posted ? -EPERM : fail("%s refused a request (%s)", account->url, server->trouble);
}

static int request(struct server *server, const char *path, const char *post, struct body *body)
{
	auto_free char *url = xasprintf("%s" API "%s", server->account.url, path);
	CURLcode code;

	if (stop_asked())
		return -EINTR;
	free(body->text);
	*body = (struct body){ xstrdup(""), 0 };
	server->retry_after = 0;
	curl_easy_setopt(server->curl, CURLOPT_URL, url);
	curl_easy_setopt(server->curl, CURLOPT_WRITEDATA, body);
	/* If a reused connection dies without an answer, libcurl sends the request again. */
	curl_easy_setopt(server->curl, CURLOPT_FRESH_CONNECT, post ? 1L : 0L);
	if (post)
		curl_easy_setopt(server->curl, CURLOPT_POSTFIELDS, post);
	else
		curl_easy_setopt(server->curl, CURLOPT_HTTPGET, 1L);
	code = curl_easy_perform(server->curl);
	if (code == CURLE_OK)
		return judge_answer(server, post != NULL, body);
	if (code == CURLE_ABORTED_BY_CALLBACK)
		return -EINTR;
	if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
		return fail("can't verify the certificate of %s; set SSL_CERT_FILE to a file that "
			    "holds the lab's authority",
			    server->account.url);
	snprintf(server->trouble, sizeof(server->trouble), "%s", curl_easy_strerror(code));
	return -EAGAIN;
}

static int pause_for(uint64_t duration)
{
	uint64_t deadline = now_ns() + duration;
	int left;

	while (!stop_asked() && (left = ms_until(deadline)))
		sleep_ns((uint64_t)MIN(left, 100) * NS_PER_MS);
	return stop_asked() ? -EINTR : 0;
}

int server_rest(const struct server *server)
{
	return pause_for(server->poll);
}

int server_wait(struct server *server, unsigned int failures)
{
	uint64_t duration = server->answered
				    ? MIN(1U << (failures - 1), LONGEST_PAUSE) * server->poll
				    : MIN(server->poll, NS_PER_S);

	if (failures >= (server->answered ? MOST_TRIES : MOST_FIRST_TRIES))
		return fail("%s: %s; giving up after %u tries", server->account.url,
			    server->trouble, failures);
	duration = MAX(duration, server->retry_after);
	warn("%s: %s; trying again in %g s", server->account.url, server->trouble,
	     (double)duration / 1e9);
	return pause_for(duration);
}

/* A proxy in trouble may answer with a page of its own, and call that a success. */
static int parse(struct server *server, const struct body *body, json_t **object)
{
	*object = json_loadb(body->text, body->size, JSON_ALLOW_NUL, NULL);
	if (*object)
		return 0;
	snprintf(server->trouble, sizeof(server->trouble),
		 "the answer is not JSON, as LAVA's would be");
	return -EAGAIN;
}

/* object may be NULL. */
static int get(struct server *server, const char *path, struct body *body, json_t **object)
{
	for (unsigned int failures = 1;; failures++) {
		bool answered = server->answered;
		int err = request(server, path, NULL, body);

		if (!err && object && (err = parse(server, body, object)))
			server->answered = answered;
		if (err != -EAGAIN || (err = server_wait(server, failures)))
			return err;
	}
}

int server_get_text(struct server *server, const char *path, char **text, size_t *size)
{
	struct body body = { 0 };
	int err = get(server, path, &body, NULL);

	*text = body.text;
	*size = body.size;
	return err;
}

int server_get(struct server *server, const char *path, json_t **object)
{
	struct body body = { 0 };
	int err = get(server, path, &body, object);

	free(body.text);
	return err;
}

/*
 * By our own offsets. The address under "next" is the one that the server believes it has, which
 * behind a proxy may be another host, or plain http.
 */
int server_get_list(struct server *server, const char *path, json_t **items)
{
	*items = json_array();
	for (;;) {
		auto_free char *next = xasprintf("%s&limit=%d&offset=%zu", path, PAGE_ITEMS,
						 json_array_size(*items));
		json_auto_t *page = NULL;
		int err = server_get(server, next, &page);
		json_t *results = json_object_get(page, "results");

		if (err == -ENOENT || (!err && !json_is_array(results)))
			return fail("%s has no list at " API "%.*s; is it a LAVA server?",
				    server->account.url, (int)strcspn(path, "?"), path);
		if (err)
			return err;
		json_array_extend(*items, results);
		if (!json_array_size(results) || !*tree_text(page, "next") ||
		    json_array_size(*items) >= tree_u32(page, "count"))
			return 0;
	}
}

int server_post(struct server *server, const char *path, const json_t *content, json_t **answer)
{
	auto_free char *text = json_dumps(content, JSON_COMPACT);
	struct body body = { 0 };
	int err = request(server, path, text, &body);

	if (!err)
		err = parse(server, &body, answer);
	free(body.text);
	return err;
}

char *server_escape(const char *text)
{
	char *escaped = curl_easy_escape(NULL, text, 0), *copy = xstrdup(escaped);

	curl_free(escaped);
	return copy;
}
