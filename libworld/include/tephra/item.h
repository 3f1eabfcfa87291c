/* Clips and animators are trees of small structs. Each kind of struct has a schema, from which one
 * reader and one writer work, so that a file and any part of it can be edited and saved again. */
#pragma once

#include <tephra/fields.h>

#define TP_ITEM_LISTS 3

typedef struct TpItemSchema TpItemSchema;

/* The first member of each such struct. */
typedef struct {
    const TpItemSchema *schema;
    char *unknown; /* members that this version does not know, to be saved again */
    unsigned line; /* 0 unless it was read from a file */
} TpItem;

struct TpItemSchema {
    const TpType *type;   /* its first field is written even if it has its default */
    const char *noun;     /* for messages: "a key" */
    const char *required; /* a '|' list of members */
    size_t value;         /* the offset of a JsonNode pointer for the member "value", or 0 */
    bool is_file;         /* it has a version */
    bool is_one_line;     /* its lists too */
    struct {
        const char *name;
        size_t offset; /* of a GPtrArray pointer, which is never NULL */
        const TpItemSchema *schema;
        unsigned limit;
    } lists[TP_ITEM_LISTS];
};

/* With its defaults, and empty lists. */
void *tp_item_new(const TpItemSchema *schema);
void tp_item_free(void *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpItem, tp_item_free)

/* NULL after reporting every error. */
void *tp_item_read(const TpReading *reading, const TpItemSchema *schema, JsonNode *object);

/* Canonical: members in the schema's order, no defaults, and a line for each item of a list. */
void tp_item_write(const void *item, GString *out);

/* The same as a tree; and a deep copy. */
JsonNode *tp_item_to_json(const void *item);
void *tp_item_copy(const void *item);

/* Its list of that name, and the schema of what that holds; NULL if it has none. */
GPtrArray *tp_item_list(const void *item, const char *name, const TpItemSchema **schema);
