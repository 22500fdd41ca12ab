/* A fast hash, the same on every machine. It only finds candidates: always confirm by comparing. */
#ifndef CORE_BASE_HASH_H
#define CORE_BASE_HASH_H

#include "core/base/text.h"

#include <stdint.h>

uint64_t hash_text(text value);

#endif
