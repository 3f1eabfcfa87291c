#version 450
#include "sand/rule/event.h"

LIST_MAIN(forget_events, LIST_STRUCK)
