/* Signs that a Linux system on this machine is hibernated. */
#pragma once

#include "walkers/efi/program.h"

bool sees_hibernation(const struct program *program);
