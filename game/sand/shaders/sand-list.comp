#version 450
#include "sand/rule/chunks.h"

OPERATION_MAIN(list_chunk)
