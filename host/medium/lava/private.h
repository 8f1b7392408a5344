/* What this folder gives to the rest of host/medium. */
#pragma once

#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/medium/medium.h"
#include "host/results/results.h"

#include <curl/curl.h>
#include <stdbool.h>

/*
 * account.c
 *
 * Which LAVA server, and the token for it. No message from here holds a token.
 */

struct account {
	char *url; /* with no user, no /RPC2 and no last slash */
	char *token;
	char *origin; /* where the token came from, for messages */
	char *proxy;  /* or NULL */
	bool any_certificate;
};

/* Exactly one is given: the server's address, or the name of one of lavacli's identities. */
int account_find(const char *server, const char *identity, struct account *account);
void account_free(struct account *account);

/*
 * tree.c
 *
 * LAVA speaks JSON and YAML. Here both are jansson's trees.
 */

/*
 * Reads a YAML document. Every scalar becomes a string, but for a null. Returns NULL if it is no
 * YAML, and then gives the line, from 1. line may be NULL.
 */
json_t *tree_from_yaml(const char *text, size_t size, unsigned int *line);
/* In new memory. The tree holds objects, arrays, strings, integers and booleans. */
char *tree_to_yaml(json_t *tree);

/* What the keys lead to, one within the other; or NULL. */
#define tree_at(tree, ...) tree_follow(tree, (const char *const[]){ __VA_ARGS__, NULL })
json_t *tree_follow(const json_t *tree, const char *const *keys);
/* The string under that key, or else "". */
const char *tree_text(const json_t *object, const char *key);
/* The number under that key, or 0 if there is none that fits. */
uint32_t tree_u32(const json_t *object, const char *key);

/*
 * server.c
 *
 * Requests to LAVA's REST API, version 0.2. Errors have been said, except these:
 *
 *	-ENOENT	the server has no such thing
 *	-EINTR	the user asked to stop
 */

struct server {
	struct account account;
	uint64_t poll; /* nanoseconds between two looks, and before the first retry */
	CURL *curl;
	struct curl_slist *headers;
	bool answered;	      /* ever */
	uint64_t retry_after; /* nanoseconds, if the last answer asked for a pause */
	char trouble[400];    /* of the last request that may be tried again */
};

/* Sets up for the account that is in it. */
void server_open(struct server *server);
void server_close(struct server *server);

/* Paths are below /api/v0.2/. These try again for as long as server_wait() lets them. */
int server_get_text(struct server *server, const char *path, char **text, size_t *size);
int server_get(struct server *server, const char *path, json_t **object);
/* Every page of a list, as one array. The path has a query. */
int server_get_list(struct server *server, const char *path, json_t **items);

/*
 * Tries once. -EAGAIN, which is not said: it may or may not have been done. -EPERM: the server
 * refused what was posted.
 */
int server_post(struct server *server, const char *path, const json_t *content, json_t **answer);
/* After the given number of failed tries in a row: waits, or says that it gives up. */
int server_wait(struct server *server, unsigned int failures);
/* Waits until the next look. */
int server_rest(const struct server *server);

/* Makes the server's words fit to print. A proxy's or a debugging server's may hold the token. */
void server_clean(const struct server *server, char *text);
/* As part of a URL, in new memory. */
char *server_escape(const char *text);

/*
 * api.c
 *
 * Jobs on a LAVA server. Errors are as in server.c.
 */

struct job_status {
	bool started, finished, cancelled;
	char device[256]; /* "" until the scheduler has chosen one */
	char comment[256];
};

/* The first job of that name; *id is 0 if there is none. Cancels its submitter's later ones. */
int lava_find(struct server *server, const char *name, uint32_t *id);
/*
 * Submits a job whose name no other has. In doubt, it may have been submitted before. -EPERM, which
 * is not said: the server refused it, and server->trouble has why.
 */
int lava_submit(struct server *server, const char *name, const char *definition, bool in_doubt,
		uint32_t *id);
int lava_status(struct server *server, uint32_t id, struct job_status *status);
/* Some whole lines of the job's log from that one on, counting from 0; none if there are none. */
int lava_log(struct server *server, uint32_t id, size_t line, char **text, size_t *size);
int lava_cancel(struct server *server, uint32_t id);

/*
 * method.c
 *
 * How LAVA starts a kernel on a device.
 */

#define IPXE_PROMPT "Press Ctrl-B for the iPXE command line"

struct method {
	const char *name;
	struct strlist commands; /* for a loader's prompt, with LAVA's {KERNEL} and {RAMDISK} */
	char *console;		 /* as those commands give it to the kernel; or NULL */
	char *prompt; /* a regular expression: the loader can be interrupted now; or NULL */
};

/* With the commands that most devices take, for when there is no server to ask. */
void method_guess(const char *name, struct method *method);
/* From a device's configuration: the wanted method, or if that is NULL the first that it has. */
int method_read(const json_t *configuration, const char *device, const char *wanted,
		struct method *method);
bool method_equal(const struct method *a, const struct method *b);
void method_free(struct method *method);

bool method_is_qemu(const struct method *method);
/* What in a command line this method can't pass to a kernel, or NULL. */
const char *method_refuses(const struct method *method, const char *cmdline);
/* The commands, with this command line in place of the lab's. archive is a file's name. */
void method_commands(const struct method *method, const char *cmdline, const char *archive,
		     struct strlist *commands);

#define auto_method CLEANUP(method_free)

/*
 * device.c
 *
 * A machine of the sweep: the device that runs its slots, and how far it has come.
 */

struct lab_device {
	/* Kept from one run of the command to the next. */
	char *name;	/* of the device, or of the type if LAVA picks the device */
	char *type;	/* of the device */
	char *hostname; /* NULL until LAVA has picked it */
	bool picked;	/* by LAVA */
	uint32_t next;	/* the first slot that no closed job has run */
	uint32_t jobs;	/* how many were begun */
	uint32_t last;	/* the last slot of the open job; 0 if none is open */
	uint32_t job;	/* its id; 0 until the server is known to have it */

	/* Looked up in each run. */
	struct method method;
	struct strlist tags;
	bool pinned; /* those tags leave the scheduler one device */
};

struct lab_device_list {
	struct lab_device *items;
	size_t count;
};

/* Of a device, or with hostname NULL of whichever of that type LAVA picks. */
struct lab_device *lab_device_add(struct lab_device_list *list, const char *type,
				  const char *hostname);
void lab_device_list_free(struct lab_device_list *list);

/*
 * folder.c
 *
 * The folder that "bootvet farm" works in, and the state that lets it resume (docs/lab.md).
 */

struct folder {
	const char *path;
	int lock;

	uint64_t id;  /* of the sweep; 0 in a new folder */
	char *plan;   /* a fingerprint of it */
	char *server; /* that the jobs went to */
	char *choice; /* the options that chose the devices */
	struct lab_device_list devices;
};

/* Makes it if need be, keeps any other "bootvet farm" out of it, and reads its state. */
int folder_open(struct folder *folder, const char *path);
/* Whether a job was ever on its way to a server. */
bool folder_is_used(const struct folder *folder);
int folder_save(const struct folder *folder);
/* Stages the planned sweep, which gets the folder's id if it is the same sweep. */
int folder_stage(struct folder *folder, struct bundle *bundle);
void folder_close(struct folder *folder);

/* These are in new memory. */
char *folder_files(const struct folder *folder);
/* Of the device's open job: its definition, and its log as LAVA has it. */
char *folder_job(const struct folder *folder, const struct lab_device *device);
char *folder_job_log(const struct folder *folder, const struct lab_device *device);
/* The serial log of a device's slot. */
char *folder_slot_log(const struct folder *folder, const struct lab_device *device, uint32_t slot);
void folder_drop_logs(const struct folder *folder, const struct lab_device *device);
/* The plan, and every serial log that there is. */
int folder_list_logs(const struct folder *folder, struct strlist *paths);

/*
 * job.c
 *
 * A LAVA job that runs some slots in a row: a deploy, a boot and a test action for each. LAVA
 * keeps one device for a whole job, and the test action outlives a dead kernel.
 */

#define ACTIONS_A_SLOT 3

/* Says so if a variant's command line can't reach its kernel on this device. */
int job_check(const struct job_settings *settings, const struct lab_device *device);
/* These are of the device's open job, and in new memory. No other job has that name. */
char *job_name(uint64_t sweep, const struct lab_device *device);
char *job_definition(const struct job_settings *settings, const struct lab_device *device);

/*
 * lab.c
 *
 * The lab's devices: which ones the user means, and how to get a job onto one of them.
 */

struct lab {
	struct server *server;
	const struct device_choice *choice;
	json_t *devices; /* all that aren't retired */
	json_t *tags;
};

int lab_read(struct lab *lab);
int lab_choose(const struct lab *lab, struct lab_device_list *devices);
/* With no server to ask: from the choice's types alone. */
int lab_guess(const struct device_choice *choice, struct lab_device_list *devices);

/*
 * Fills in tags and pinned. A job can't name a device: it names a type and tags, and the scheduler
 * takes any device that has them all.
 */
void lab_pin(const struct lab *lab, struct lab_device *device);
/* Also fills in the method, and says so if the device can't run. */
int lab_prepare(const struct lab *lab, struct lab_device *device);
/* Warns if the device's device takes no jobs just now. */
int lab_check_health(const struct lab *lab, const struct lab_device *device);
void lab_free(struct lab *lab);

/*
 * follow.c
 *
 * Takes each machine through the plan: submits its jobs, reads their logs, and retries the lab.
 */

struct farm {
	struct folder *folder;
	struct lab *lab;
	const struct job_settings *settings;
	uint32_t slots_a_job; /* where the next job is sure to get the same device */
	uint32_t retries;     /* of one slot, after a failure of the lab */
};

/* Until each machine is through or given up. A device with no method is given up from the start. */
int farm_follow(const struct farm *farm);
/* Writes each machine's next job, submits nothing, and gives the files' paths. */
int farm_write_jobs(const struct farm *farm, struct strlist *paths);
/* Takes in what lava-run printed for the only machine's job. */
int farm_take_log(const struct farm *farm, const char *path);
/* Needs no settings. */
int farm_cancel(const struct farm *farm);

/*
 * reader.c
 *
 * Reads the log of one of our jobs, and tells what the kernels did from what the lab did. A slot
 * counts only if LAVA watched it to its end.
 */

/* What the console has shown of the slot in hand. */
struct log_events {
	char *console;
	size_t size;
	bool testing; /* its test action has started */
	bool began, ended;
	bool left;   /* the init said that the slot is over */
	bool over;   /* the monitor saw its end */
	bool silent; /* the monitor ran out of time */
	enum slot_status status;
	char death[512];
};

struct reader {
	uint64_t sweep;
	const char *machine;
	uint32_t first, last; /* the job's slots */
	/* Called for each slot in turn, with a serial log of it that "bootvet report" reads. */
	int (*on_slot)(void *data, uint32_t slot, enum slot_status status, const char *log,
		       size_t size);
	void *data;

	size_t lines;	  /* of the job's log so far */
	uint32_t counted; /* slots so far */
	char error[400];  /* why LAVA says that the job failed, or "" */

	uint32_t slot;
	bool complete; /* LAVA says that the job is */
	struct {
		char *log; /* of a slot that is over and does not count yet; or NULL */
		size_t size;
		enum slot_status status;
	} held;
	struct log_events seen;
	struct transcript transcript;
};

/* Takes whole lines, as the server gives them or as lava-run prints them. */
int reader_feed(struct reader *reader, const char *text, size_t size);
/* After the job's last line. */
int reader_finish(struct reader *reader);
void reader_free(struct reader *reader);
