/* A material's rules, in words. */
#pragma once

#include <adwaita.h>
#include <json-glib/json-glib.h>

#define TP_TYPE_RULE_LIST (tp_rule_list_get_type())
G_DECLARE_FINAL_TYPE(TpRuleList, tp_rule_list, TP, RULE_LIST, AdwBin)

/* `rules` is the array from a material, or NULL. */
void tp_rule_list_show(TpRuleList *self, JsonNode *rules);
