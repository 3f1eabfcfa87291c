/* What the tests of files share: components of their own, and a project in a temporary folder. */
#pragma once

#include <tephra/fields.h>
#include <tephra/files.h>
#include <tephra/scene.h>
#include <tephra/transform.h>

/* One field of every kind and shape. */
typedef struct {
    bool flag;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float real;
    double wide;
    TpVec2 v2;
    TpVec3 v3;
    TpVec4 v4;
    TpIVec2 cell;
    TpQuat turn;
    TpColor tint;
    TpRect box;
    uint32_t mode;
    uint32_t powers;
    TpText note;
    TpText picture;
    TpEntity target;
    float weights[3];
    TpText titles[2];
    TpEntity pair[2];
    TpList path;
    TpList words;
    TpList friends;
} Everything;

typedef struct {
    TpText texture_name;
    TpVec2 size;
    TpColor color;
    int32_t layer;
    float opacity;
} Look;

typedef struct {
    TpEntity target;
    TpList others;
} Aim;

typedef struct {
} Frozen;

TP_EXTERN_TYPE(Everything);
TP_EXTERN_TYPE(Frozen);
TP_EXTERN_TYPE(Look);
TP_EXTERN_TYPE(Aim);

typedef struct {
    char *folder;
    TpStore *store;
    TpProject *project;
    TpScene *scene; /* the last that loaded */
    TpWorld *world; /* its world */
    char *messages; /* of the last load */
    char *text;     /* the last that a function below returned */
} Fixture;

void add_test(const char *path, void (*test)(Fixture *f));

/* JSON in these tests is written with ' for ", and ` for '. */
char *requote(const char *text);

void put_file(Fixture *f, const char *path, const char *text);
void put_bytes(Fixture *f, const char *path, const void *data, size_t size);
const char *file_text(Fixture *f, const char *path);
const char *full_path(Fixture *f, const char *path);

/* Returns whether it loaded. */
bool open_scene(Fixture *f, const char *path);
bool try_text(Fixture *f, const char *text);

/* Asserts that it loads without a message. */
void load_text(Fixture *f, const char *text);

/* Asserts that it does not load, and that the messages hold `message`. */
void assert_refused(Fixture *f, const char *text, const char *message);

const char *scene_text(Fixture *f);

/* Asserts that the scene's text loads, and then gives the same text. */
void assert_round_trip(Fixture *f);

TpEntity entity(Fixture *f, const char *id);
TpEntity create(Fixture *f, const char *json, GError **error);
bool set(Fixture *f, const char *id, const char *json, GError **error);

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);
