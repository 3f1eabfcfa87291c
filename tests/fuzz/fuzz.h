/* A fuzz target: libFuzzer calls it with inputs of its own making, and replay.c with those kept
 * under corpus/. It aborts if it finds a fault. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
