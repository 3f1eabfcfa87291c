#version 450
#include "sand/rule/particle.h"

LIST_MAIN(fly, LIST_FLYING)
