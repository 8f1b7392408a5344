/*
 * A netboot folder, as the packer, its CGI program and "bootvet run" know it (docs/lab.md).
 * A machine's log of tries is its cursor too, so one write moves both.
 */
#pragma once

#include "lib/diskless.h"
#include "lib/strlist.h"

/* Below the folder. */
/* A key of the sweep file: the iPXE command that leads home. */
#define IPXE_HOME_KEY "ipxe_home"
#define NETBOOT_ENTRY "boot.ipxe"
#define NETBOOT_CGI_FOLDER "cgi-bin"
#define NETBOOT_CGI_NAME "next.cgi"
#define NETBOOT_CGI NETBOOT_CGI_FOLDER "/" NETBOOT_CGI_NAME
#define NETBOOT_VARIANT_SCRIPT "bootvet/v%u.ipxe"
#define NETBOOT_STATE "state"
#define NETBOOT_LOG NETBOOT_STATE "/%s.log"

#define NETBOOT_LARGEST_FILE (64 * MIB)
/* Tells the web server of "bootvet run" where the folder is. */
#define NETBOOT_FOLDER_VARIABLE "BOOTVET_NETBOOT_FOLDER"

/* iPXE's settings, which the CGI program sets for a variant's script. */
#define NETBOOT_MACHINE_SETTING "bootvet-machine"
#define NETBOOT_SLOT_SETTING "bootvet-slot"

/* The values of "failed" in a request, and what each means. */
#define NETBOOT_FAILED_FETCH "fetch"
#define NETBOOT_FAILED_FETCH_TEXT "iPXE could not fetch the kernel or the archive"
#define NETBOOT_FAILED_START "start"
#define NETBOOT_FAILED_START_TEXT "iPXE could not start the kernel"

/* How far one machine has come. */
struct netboot_walk {
	uint32_t cursor; /* the next slot, or two past the last once it has been sent home */
	bool settled;	 /* the slot before the cursor has an outcome */
};

/* Reads the text of DISKLESS_PLAN_LOG. -EBADMSG unless every line is a frame of one plan. */
int netboot_read_plan(const char *text, size_t size, uint64_t *sweep, struct strlist *records);
/* Reads the text of a machine's log. Damaged lines and other sweeps' count for nothing. */
struct netboot_walk netboot_read_walk(const char *text, size_t size, uint64_t sweep,
				      uint32_t slot_count);
