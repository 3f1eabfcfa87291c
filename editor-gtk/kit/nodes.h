/* Commands' arguments, built in one expression, and vectors read back from results.
 *
 *     g_autoptr(JsonObject) arguments = tp_object("id", tp_node_text(id), "position",
 *                                                 tp_node_vector(position), NULL); */
#pragma once

#include <json-glib/json-glib.h>
#include <tephra/values.h>

/* Names and nodes in turn. It takes the nodes, and leaves out those that are NULL. */
JsonObject *tp_object(const char *name, ...) G_GNUC_NULL_TERMINATED;

/* Takes the object. */
JsonNode *tp_node_object(JsonObject *object);

/* NULL for NULL. */
JsonNode *tp_node_text(const char *text);

JsonNode *tp_node_texts(const char *const *texts);
JsonNode *tp_node_number(double number);
JsonNode *tp_node_vector(TpVec2 vector);
JsonNode *tp_node_rect(TpRect rect);
JsonNode *tp_node_vector3(TpVec3 vector);
JsonNode *tp_node_rotation(TpQuat rotation);

/* What is missing reads as zero. */
TpVec2 tp_vector_from_json(JsonNode *json);
TpRect tp_rect_from_json(JsonNode *json);
TpVec3 tp_vector3_from_json(JsonNode *json);
TpQuat tp_rotation_from_json(JsonNode *json);

/* The strings of an array, ending in NULL. Free with g_strfreev(). */
char **tp_texts_from_json(JsonNode *json);
