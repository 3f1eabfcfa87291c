#version 450
#include "sand/rule/particle.h"

OPERATION_MAIN(spawn)
