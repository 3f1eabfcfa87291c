#version 450
#include "sand/rule/evict.h"

OPERATION_MAIN(evict)
