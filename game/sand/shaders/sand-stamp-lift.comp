#version 450
#include "sand/rule/stamp.h"

OPERATION_MAIN(lift_pixel)
