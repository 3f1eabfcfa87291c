#version 450
#include "sand/rule/blast.h"

OPERATION_MAIN(explode)
