# The assembler includes the scripts, so the compiler's list of dependencies misses them.
$(B)/host/host/medium/loaders/grub-script.o: walkers/grub/walk.cfg
$(B)/host/host/medium/machine/grub-text.o: walkers/grub/menu.cfg
