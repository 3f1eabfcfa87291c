#version 450
#include "sand/rule/write.h"

OPERATION_MAIN(write_run)
