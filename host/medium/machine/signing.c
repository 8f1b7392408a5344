#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#define SECURITY_VARIABLE(name) name "-d719b2cb-3d3a-4596-a3bc-dad00e67656f"
/* Shim's own copy. The variable holds only the start of a long list. */
#define MOK_LIST "/sys/firmware/efi/mok-variables/MokListRT"
/* Shim starts no program whose certificate has this purpose. Ubuntu's keys for DKMS do. */
#define MODULES_ONLY "1.3.6.1.4.1.2312.16.1.2"
#define OWNER_SIZE 16

/* UEFI specification 2.10, section 32.4.1. Each entry is an owner's GUID, and then its data. */
struct signature_list {
	uint8_t type[16];
	uint32_t size, header_size, entry_size;
};

static const char *const usual_places[][2] = {
	{ "/var/lib/sbctl/keys/db/db.key", "/var/lib/sbctl/keys/db/db.pem" },
	{ "/usr/share/secureboot/keys/db/db.key", "/usr/share/secureboot/keys/db/db.pem" },
	{ "/etc/kernel/secure-boot-private-key.pem", "/etc/kernel/secure-boot-certificate.pem" },
	{ "/var/lib/shim-signed/mok/MOK.priv", "/var/lib/shim-signed/mok/MOK.der" },
	{ "/var/lib/dkms/mok.key", "/var/lib/dkms/mok.pub" },
	{ "/etc/pki/akmods/private/private_key.priv", "/etc/pki/akmods/certs/public_key.der" },
	{ "/etc/refind.d/keys/refind_local.key", "/etc/refind.d/keys/refind_local.crt" },
};

static void free_certificate(X509 **certificate)
{
	X509_free(*certificate);
}

#define auto_certificate CLEANUP(free_certificate)

/* mokutil takes only DER, and sbctl keeps only PEM. */
static X509 *read_certificate(const char *path)
{
	BIO *file = BIO_new_file(path, "rb");
	X509 *certificate = file ? PEM_read_bio_X509(file, NULL, NULL, NULL) : NULL;

	if (file && !certificate && BIO_seek(file, 0) >= 0)
		certificate = d2i_X509_bio(file, NULL);
	BIO_free(file);
	return certificate;
}

static bool is_vouched_for(X509 *certificate, const uint8_t *entry, size_t size)
{
	auto_certificate X509 *enrolled = d2i_X509(NULL, &entry, (long)size);

	return enrolled && (X509_cmp(enrolled, certificate) == 0 ||
			    (X509_check_issued(enrolled, certificate) == X509_V_OK &&
			     X509_verify(certificate, X509_get0_pubkey(enrolled)) == 1));
}

static bool is_listed(X509 *certificate, const uint8_t *lists, size_t size)
{
	struct signature_list list;

	for (size_t at = 0; lists && at + sizeof(list) <= size; at += list.size) {
		memcpy(&list, lists + at, sizeof(list));
		if (list.size < sizeof(list) || list.size > size - at ||
		    list.entry_size <= OWNER_SIZE)
			return false;
		for (size_t in = sizeof(list) + list.header_size; in + list.entry_size <= list.size;
		     in += list.entry_size)
			if (is_vouched_for(certificate, lists + at + in + OWNER_SIZE,
					   list.entry_size - OWNER_SIZE))
				return true;
	}
	return false;
}

static bool is_in_variable(X509 *certificate, const char *name)
{
	size_t size;
	auto_free uint8_t *lists = firmware_get(name, &size);

	return is_listed(certificate, lists, size);
}

static bool is_owner_key(X509 *certificate)
{
	auto_free char *lists = NULL;
	size_t size = 0;

	return read_file(MOK_LIST, MIB, &lists, &size)
		       ? is_in_variable(certificate, SHIM_VARIABLE("MokListRT"))
		       : is_listed(certificate, (uint8_t *)lists, size);
}

static bool is_for_modules_only(const X509 *certificate)
{
	EXTENDED_KEY_USAGE *purposes = X509_get_ext_d2i(certificate, NID_ext_key_usage, NULL, NULL);
	bool found = false;
	char name[64];

	for (int i = 0; i < sk_ASN1_OBJECT_num(purposes); i++)
		found |=
			OBJ_obj2txt(name, sizeof(name), sk_ASN1_OBJECT_value(purposes, i), 1) > 0 &&
			streq(name, MODULES_ONLY);
	EXTENDED_KEY_USAGE_free(purposes);
	return found;
}

/* With such a request, shim would look for its key manager beside the walker, and power off. */
static bool shim_has_request(void)
{
	static const char *const requests[] = {
		"MokNew", "MokDel", "MokXNew", "MokXDel",  "MokSB",
		"MokDB",  "MokPW",  "MokAuth", "MokXAuth", "MokListTrustedNew"
	};

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		auto_free char *name = xasprintf(SHIM_VARIABLE("%s"), requests[i]);

		if (firmware_has(name))
			return true;
	}
	return false;
}

/* Shim waits for a person when it refuses a program, so the key must be sure to be trusted. */
static char *take(const char *key, const char *path, struct signer *signer)
{
	auto_certificate X509 *certificate = read_certificate(path);
	auto_free char *shim = NULL;

	if (access(key, R_OK))
		return xasprintf("the key %s can't be read", key);
	if (!certificate)
		return xasprintf("%s is not a certificate", path);
	if (is_in_variable(certificate, SECURITY_VARIABLE("dbx")) ||
	    is_in_variable(certificate, SHIM_VARIABLE("MokListXRT")))
		return xasprintf("%s has been revoked", path);
	if (!is_in_variable(certificate, SECURITY_VARIABLE("db"))) {
		shim = booted_program();
		if (shim_has_request())
			return xstrdup("a request of mokutil waits for the next boot");
		if (!is_owner_key(certificate) || !shim || !program_is_shim(shim))
			return xasprintf("%s is not enrolled, in the firmware or in shim", path);
		if (is_for_modules_only(certificate))
			return xasprintf("%s may sign only modules", path);
	}
	*signer = (struct signer){ xstrdup(key), xstrdup(path), shim ? xstrdup(shim) : NULL };
	return NULL;
}

char *signer_find(const struct machine_options *options, struct signer *signer)
{
	auto_free char *tool = find_program("sbsign");
	char *why = options->key ? take(options->key, options->certificate, signer) : NULL;

	for (size_t i = 0; i < ARRAY_SIZE(usual_places) && !options->key && !signer->key; i++) {
		if (!is_file(usual_places[i][0]))
			continue;
		free(why);
		why = take(usual_places[i][0], usual_places[i][1], signer);
	}
	if (!signer->key)
		return why ? why : xstrdup("no key of yours was found");
	if (tool)
		return NULL;
	signer_free(signer);
	return xstrdup("sbsign, of the package sbsigntool or sbsigntools, is not installed");
}

/* sbsign takes a certificate only as PEM. It asks for a key's passphrase by itself. */
int signer_sign(const struct signer *signer, const char *program, const char *scratch)
{
	auto_certificate X509 *certificate = read_certificate(signer->certificate);
	auto_free char *pem = xasprintf("%s/certificate.pem", scratch), *text = NULL;
	auto_free char *unsigned_copy = xasprintf("%s/unsigned.efi", scratch);
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);
	int err;

	if (certificate)
		PEM_write_X509(out, certificate);
	fclose(out);
	err = put_text(pem, text);
	if (!err)
		err = copy_file(program, unsigned_copy);
	return err ? err
		   : tool_run((const char *[]){ "sbsign", "--key", signer->key, "--cert", pem,
						"--output", program, unsigned_copy, NULL });
}

void signer_free(struct signer *signer)
{
	free(signer->key);
	free(signer->certificate);
	free(signer->shim);
	*signer = (struct signer){ 0 };
}
