/* What the files of rounds on this machine share. */
#pragma once

#include "host/search/private.h"

#define ROUNDS_FOLDER "/var/lib/bootvet/rounds"
#define UNIT_NAME "bootvet-rounds.service"
/* Set for the command that the service runs. */
#define UNATTENDED_VARIABLE "BOOTVET_UNATTENDED"
/* In a command's folder: what it printed when the service ran it. */
#define ANSWER_NAME "answer.txt"
#define MESSAGES_NAME "messages.txt"

/*
 * errand.c
 *
 * The errand is the last command that armed a round here, with all that it takes to repeat it:
 *
 *	command, name, folder	of its rounds
 *	words, here, variables	how to run it
 *	sweep, hash		its sweep file
 *	wait			the seconds that home waits before it reboots
 *	state, reason		"running", "waiting" for a person, "stopped", "failed" or "finished"
 *	served, tries		the most rounds that it has come through, and the turns since then
 *	deadline		the time from which there is no more reboot
 */

/* NULL if there is none. Prints nothing. */
json_t *errand_read(void);
json_t *errand_of(const struct rounds *rounds);
int errand_write(const json_t *errand);
/* The reason may be NULL. */
int errand_set_state(json_t *errand, const char *state, const char *reason);
int errand_remove(void);
/* The value of "folder", "here" or "sweep", and one of "words". Both in new memory. */
char *errand_path(const json_t *errand, const char *key);
char *bytes_of_json(const json_t *value);
bool errand_has_changed(const json_t *errand);
/* Puts the calling process where the command was, for struct process. */
bool errand_prepare(const void *errand);

/*
 * unit.c
 *
 * The systemd unit. It is the service's switch: without it, the service ends within seconds.
 */

/* This command as a shell finds it, in new memory; or NULL. */
char *own_program(void);
int unit_add(void);
bool unit_is_there(void);
int unit_remove(void);
/* Keeps the service and those who take over from it apart. Waits, and returns the descriptor. */
int unit_lock(void);
bool unit_is_at_work(void);

/*
 * obstacles.c
 *
 * What keeps this machine from rebooting with nobody there. The texts are in new memory, or NULL.
 */

/* Why that file or folder would be out of reach after a reboot. */
char *why_it_goes(const char *path);
/* Why it would not come back to the command by itself. */
char *why_by_hand(const struct rounds *rounds);
/* The first volume of that crypttab which waits for a passphrase at boot. */
char *volume_that_asks(const char *crypttab);
/* The name of someone who is logged in, by systemd's sessions or by utmp. */
char *someone_logged_in(const char *sessions, const char *utmp);

/*
 * rounds.c
 */

/* Removes the folder's round from this machine, and keeps the results if it came through. */
int home_collect(const char *folder);
