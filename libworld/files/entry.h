/* An entry: the JSON object that describes one entity, in a scene, a prefab or a command. */
#pragma once

#include <tephra/fields.h>
#include <tephra/project.h>
#include <tephra/world.h>

typedef enum {
    TP_ENTRY_SCENE,  /* components lie under "components" */
    TP_ENTRY_PREFAB, /* any member that is not reserved is a component, and "children" nest */
    TP_ENTRY_STATE,  /* as in a scene, plus "link" and "kept"; what it omits is at its default */
} TpEntryForm;

typedef enum {
    TP_MEMBER_ID,
    TP_MEMBER_NAME,
    TP_MEMBER_PARENT,
    TP_MEMBER_ORDER,
    TP_MEMBER_PREFAB,
    TP_MEMBER_REMOVED,
    TP_MEMBER_COMPONENTS,
    TP_MEMBER_FORM_1, /* "children" in a prefab, "link" in a state */
    TP_MEMBER_FORM_2, /* "version" in a prefab, "kept" in a state */
    TP_MEMBER_COUNT,

    TP_MEMBER_CHILDREN = TP_MEMBER_FORM_1,
    TP_MEMBER_LINK = TP_MEMBER_FORM_1,
    TP_MEMBER_KEPT = TP_MEMBER_FORM_2,
} TpMember;

/* It borrows from the JSON and from itself, so it cannot be copied. Strings not given are NULL. */
typedef struct {
    TpEntryForm form;
    JsonNode *node;
    JsonNode *members[TP_MEMBER_COUNT];
    const char *id;
    const char *name;
    const char *parent; /* "" for none */
    const char *prefab;
    double order;       /* if that member is there */
    bool is_removed;    /* "removed": true, for a child that an instance does without */
    char digits[2][24]; /* for an id and a parent that were written as numbers */
} TpEntry;

/* The '|' list of the members that mean something in that form. */
const char *tp_entry_reserved(TpEntryForm form);

/* Reads all but the components. Unknown members go to `kept`, which may be NULL if reading is
 * strict. */
bool tp_entry_read(const TpReading *reading, JsonNode *node, TpEntryForm form, TpEntry *entry,
                   GString *kept);

/* Reads the name and components onto `entity`, and takes off those that are "removed". With a NULL
 * `world` it only checks them. */
bool tp_entry_apply(const TpReading *reading, const TpEntry *entry, TpWorld *world, TpEntity entity,
                    GString *kept);

/* Puts the slashes and letter case of an asset's path right, lets the project check it, and reports
 * at `node`. Returns the name to keep. */
char *tp_asset_vet(const TpProject *project, const TpReading *reading, JsonNode *node,
                   const char *sort, const char *name);

/* Fails for text that cannot be an id. */
bool tp_id_check(const char *id, GError **error);
