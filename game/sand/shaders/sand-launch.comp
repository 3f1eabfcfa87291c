#version 450
#include "sand/rule/event.h"

LIST_MAIN(launch, LIST_STRUCK)
