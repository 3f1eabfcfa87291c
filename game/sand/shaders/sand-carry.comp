#version 450
#include "sand/rule/level.h"

LIST_MAIN(carry, LIST_AWAKE)
