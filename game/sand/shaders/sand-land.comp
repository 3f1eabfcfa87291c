#version 450
#include "sand/rule/particle.h"

LIST_MAIN(land, LIST_FLYING)
