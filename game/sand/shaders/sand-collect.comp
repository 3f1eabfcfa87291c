#version 450
#include "sand/rule/blast.h"

LIST_MAIN(collect_fuse, LIST_FUSES)
