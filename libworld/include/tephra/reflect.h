/* Reflection: a struct declares its fields once, and files, commands, undo and the inspector all
 * work from that declaration.
 *
 *     typedef struct {
 *         float height;
 *         TpText spell_name;
 *     } Levitate;
 *
 *     TP_COMPONENT(Levitate, TP_FIELD(height, .initial = 24, .max = 200, .unit = "px"),
 *                  TP_FIELD(spell_name, .initial_text = "Rise"));
 *
 * A field's kind comes from its C type. Files spell `spell_name` as `spellName`. */
#pragma once

#include <math.h>
#include <tephra/error.h>
#include <tephra/values.h>

/* Stored in the arena: append only. */
typedef enum {
    TP_KIND_NONE,
    TP_KIND_BOOL,
    TP_KIND_INT8,
    TP_KIND_UINT8,
    TP_KIND_INT16,
    TP_KIND_UINT16,
    TP_KIND_INT32,
    TP_KIND_UINT32,
    TP_KIND_INT64,
    TP_KIND_UINT64,
    TP_KIND_FLOAT,
    TP_KIND_DOUBLE,
    TP_KIND_VEC2,
    TP_KIND_VEC3,
    TP_KIND_VEC4,
    TP_KIND_IVEC2,
    TP_KIND_QUAT,
    TP_KIND_COLOR,
    TP_KIND_RECT,
    TP_KIND_ENUM,   /* 32 bits: an index into `choices` */
    TP_KIND_FLAGS,  /* 32 bits: bit i is named by entry i of `bits` */
    TP_KIND_TEXT,   /* TpText */
    TP_KIND_ASSET,  /* TpText that names something of the sort `asset` */
    TP_KIND_ENTITY, /* TpEntity */
    TP_KIND_STRING, /* an owned `char *`: for settings, never for components */
    TP_KIND_COUNT,
} TpKind;

/* Stored in the arena: append only. */
typedef enum {
    TP_SHAPE_SINGLE,
    TP_SHAPE_ARRAY, /* `count` values in a row */
    TP_SHAPE_LIST,  /* a TpList of values */
} TpShape;

/* How editors show a field, where its kind does not say. Stored in the arena: append only. */
typedef enum {
    TP_CONTROL_PLAIN,
    TP_CONTROL_RANGE, /* a vector of two: the least and the most */
    TP_CONTROL_BITS,  /* a 32-bit integer: a switch for each bit */
    TP_CONTROL_LINES, /* text with line breaks */
    TP_CONTROL_GRID,  /* a list of integers, in rows as long as the type's field `columns` says */
} TpControl;

/* Lists of names are separated by '|'. Text that was left out is NULL. */
typedef struct {
    const char *name; /* as files spell it */
    TpKind kind;      /* of one value */
    TpShape shape;
    uint32_t offset; /* bytes from the start of the struct */
    uint32_t count;  /* values in an array, else 1 */

    double initial[4];        /* a number, or the parts of a vector, colour or rectangle */
    const char *initial_text; /* for text, assets and strings */
    double min, max;          /* inclusive, for each part; infinite when not given */
    const char *unit;
    const char *help;
    const char *choices;     /* makes a 32-bit integer an enum: "box|circle" */
    const char *bits;        /* makes a 32-bit integer flags: "fire|ice" */
    const char *asset;       /* makes text a reference: "texture", "material", "prefab", ... */
    const char *former;      /* earlier names, which files may still use */
    const char *short_names; /* XML attributes for the parts: "x|y" */
    TpControl control;
    TpKind element; /* what a TpList holds; moved to `kind` on completion */
} TpField;

typedef uint16_t TpTypeId;

typedef enum {
    /* The engine's bookkeeping: not in files, commands or the inspector. */
    TP_TYPE_HIDDEN = 1 << 0,
    /* No script declares it any more. Entities keep theirs, but tools offer it for no others. */
    TP_TYPE_RETIRED = 1 << 1,
} TpTypeFlags;

/* A component, or a plain struct of settings. Members that are not declared as fields are state
 * of the moment: they start as zero and are not saved. A tag has size 0. */
typedef struct TpType {
    const char *name;
    uint32_t size;
    uint32_t flags; /* TpTypeFlags */
    uint32_t field_count;
    const TpField *fields;
    const char *former;   /* earlier names */
    const void *defaults; /* `size` bytes; set in the types that a store or reader hands out */
    TpTypeId id;          /* given by the store that adopts the type; never 0 after that */
    const char *file;     /* where it is declared; NULL in those that a store or reader hands out */
    unsigned line;
    struct TpType *next; /* in the list of registered types */
} TpType;

#define TP_MAX_TYPES 2048
#define TP_MAX_COMPONENT_SIZE 16384

/* Bytes in one value. */
size_t tp_kind_size(TpKind kind);

/* Numbers in one value: 4 for a colour, 1 for a float or integer, 0 for text and entities. */
unsigned tp_kind_parts(TpKind kind);

/* Whether the parts are whole numbers. */
bool tp_kind_is_whole(TpKind kind);

/* The least and greatest value that a part of the field may take: its range, within its kind's. */
void tp_field_range(const TpField *field, double *min, double *max);

/* Bytes that the field takes in its struct. */
size_t tp_field_size(const TpField *field);

/* Reads and writes part `part` of one value of a numeric kind. */
double tp_value_get_part(TpKind kind, const void *value, unsigned part);
void tp_value_set_part(TpKind kind, void *value, unsigned part, double number);

/* The position of `name` in a '|' list, in any letter case, or -1. `names` may be NULL. */
int tp_names_find(const char *names, const char *name);

/* Whether two names differ in letter case at most. */
bool tp_names_equal(const char *a, const char *b);

/* Finds a field by its name or a former one, in any letter case. */
const TpField *tp_type_find_field(const TpType *type, const char *name);

/* The field of a newer declaration that takes over from `field`, or NULL. */
const TpField *tp_type_find_successor(const TpType *type, const TpField *field);

/* Gives a struct of settings its initial values, and frees its strings. */
void tp_settings_init(const TpType *type, void *settings);
void tp_settings_clear(const TpType *type, void *settings);

/* The components that have registered themselves, linked by `next`. */
TpType *tp_registered_types(void);

/* Cuts those that came after `last` off that list, and returns them: the types of a module. */
TpType *tp_take_registered_types(TpType *last);

/* For the macros below. */
void tp_type_complete(TpType *type, TpField *fields, size_t count);
void tp_type_register(TpType *type);

/* clang-format off */
#define TP_KIND_OF_(type, kind) type: kind, type *: kind /* NOLINT(bugprone-macro-parentheses) */
#define TP_KIND_OF(value) _Generic((value),                                                  \
    TP_KIND_OF_(bool, TP_KIND_BOOL),                                                         \
    TP_KIND_OF_(int8_t, TP_KIND_INT8), TP_KIND_OF_(uint8_t, TP_KIND_UINT8),                  \
    TP_KIND_OF_(int16_t, TP_KIND_INT16), TP_KIND_OF_(uint16_t, TP_KIND_UINT16),              \
    TP_KIND_OF_(int32_t, TP_KIND_INT32), TP_KIND_OF_(uint32_t, TP_KIND_UINT32),              \
    TP_KIND_OF_(int64_t, TP_KIND_INT64), TP_KIND_OF_(uint64_t, TP_KIND_UINT64),              \
    TP_KIND_OF_(float, TP_KIND_FLOAT), TP_KIND_OF_(double, TP_KIND_DOUBLE),                  \
    TP_KIND_OF_(TpVec2, TP_KIND_VEC2), TP_KIND_OF_(TpVec3, TP_KIND_VEC3),                    \
    TP_KIND_OF_(TpVec4, TP_KIND_VEC4), TP_KIND_OF_(TpIVec2, TP_KIND_IVEC2),                  \
    TP_KIND_OF_(TpQuat, TP_KIND_QUAT), TP_KIND_OF_(TpColor, TP_KIND_COLOR),                  \
    TP_KIND_OF_(TpRect, TP_KIND_RECT), TP_KIND_OF_(TpText, TP_KIND_TEXT),                    \
    TP_KIND_OF_(TpEntity, TP_KIND_ENTITY), char *: TP_KIND_STRING, TpList: TP_KIND_NONE,    \
    default: TP_KIND_COUNT)

/* Zero, or a message that says what to do. */
#define TP_CHECK_KIND_(member) (0 * sizeof(struct {                                          \
    _Static_assert(TP_KIND_OF(((TpDeclared *)0)->member) != TP_KIND_COUNT,                   \
        #member " cannot be a field. Text is a TpText, a reference a TpEntity and a list a " \
        "TpList; a pointer or a struct of your own cannot be saved");                        \
    char unused; }))

/* A member of the struct being declared, then any of TpField's hints. `count` holds the member's
 * size in bytes until the type is completed. */
#define TP_FIELD(member, ...)                                                                \
    {.name = #member, .kind = TP_KIND_OF(((TpDeclared *)0)->member),                         \
     .offset = offsetof(TpDeclared, member) + TP_CHECK_KIND_(member),                        \
     .count = sizeof(((TpDeclared *)0)->member),                                             \
     .min = -INFINITY, .max = INFINITY, __VA_ARGS__}

/* Hints override the defaults of TP_FIELD, and `.initial = 2` leaves out a pair of braces. */
#define TP_DECLARE_(Type, type_flags, former_names, then, ...)                               \
    extern TpType tp_type_##Type;                                                            \
    _Pragma("GCC diagnostic push")                                                           \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")                                   \
    _Pragma("GCC diagnostic ignored \"-Woverride-init\"")                                    \
    __attribute__((constructor)) static void tp_declare_##Type(void)                         \
    {                                                                                        \
        typedef Type TpDeclared __attribute__((unused));                                     \
        static TpField fields[] = {{0}, __VA_ARGS__};                                        \
        tp_type_complete(&tp_type_##Type, fields + 1, G_N_ELEMENTS(fields) - 1);             \
        then(&tp_type_##Type);                                                               \
    }                                                                                        \
    _Pragma("GCC diagnostic pop")                                                            \
    TpType tp_type_##Type = {.name = #Type, .size = sizeof(Type), .flags = (type_flags),     \
                             .former = (former_names), .file = __FILE__, .line = __LINE__}
/* clang-format on */

/* Declares and registers a component; at file scope, once. */
#define TP_COMPONENT(Type, ...) TP_DECLARE_(Type, 0, NULL, tp_type_register, __VA_ARGS__)

/* The same for a component that files may know by earlier names. */
#define TP_RENAMED_COMPONENT(Type, former_names, ...) \
    TP_DECLARE_(Type, 0, former_names, tp_type_register, __VA_ARGS__)

#define TP_HIDDEN_COMPONENT(Type, ...) \
    TP_DECLARE_(Type, TP_TYPE_HIDDEN, NULL, tp_type_register, __VA_ARGS__)

/* Defines, declares and registers a component with no data. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared */
#define TP_TAG(Type) \
    typedef struct { \
    } Type;          \
    TP_COMPONENT(Type)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Declares a struct that files hold but entities do not: a project, a material. */
#define TP_SETTINGS(Type, ...) TP_DECLARE_(Type, 0, NULL, (void), __VA_ARGS__)

/* In a header, beside the struct, for a type that other files use. */
#define TP_EXTERN_TYPE(Type) extern TpType tp_type_##Type

#define TP_TYPE(Type) (&tp_type_##Type)
#define TP_ID(Type) (tp_type_##Type.id)
