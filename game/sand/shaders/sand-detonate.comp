#version 450
#include "sand/rule/blast.h"

LIST_MAIN(detonate, LIST_FUSES)
