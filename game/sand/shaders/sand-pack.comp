#version 450
#include "sand/rule/chunks.h"

LIST_MAIN(pack_chunk, LIST_CHANGED)
