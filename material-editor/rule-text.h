/* A material's rules in words. Each function takes one rule, as in a material's file. */
#pragma once

#include <json-glib/json-glib.h>

/* "Touching water, above 100 °C"; "At any time" */
char *tp_rule_condition_text(JsonNode *rule);

/* "Becomes rock at 650 °C", and on a line of its own "The water becomes steam" */
char *tp_rule_effect_text(JsonNode *rule);

/* "25% a tick"; "at once" */
char *tp_rule_chance_text(JsonNode *rule);
