#version 450
#include "sand/rule/stamp.h"

OPERATION_MAIN(crumble_pixel)
