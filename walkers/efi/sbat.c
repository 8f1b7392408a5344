/*
 * Shim starts only programs with this table, by which a faulty generation of one can be revoked.
 * Raise bootvet's number with each fix that closes a way round Secure Boot.
 */
__attribute__((section(".sbat"), used)) static const char sbat[] =
	"sbat,1,SBAT Version,sbat,1,https://github.com/rhboot/shim/blob/main/SBAT.md\n"
	"bootvet,1,bootvet,bootvet," BOOTVET_VERSION ",bootvet-install(7)\n";
