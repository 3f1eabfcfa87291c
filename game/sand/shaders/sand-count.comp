#version 450
#include "sand/rule/event.h"

LIST_MAIN(count_events, LIST_STRUCK)
