/* A project: a folder with a project.json. */
#pragma once

#include <tephra/json.h>
#include <tephra/reflect.h>

typedef enum {
    TP_PROJECT_BACKEND_GL,
    TP_PROJECT_BACKEND_VULKAN,
} TpProjectBackend;

typedef enum {
    TP_EFFECTS_AUTO, /* high, but low on a software device */
    TP_EFFECTS_OFF,
    TP_EFFECTS_LOW,
    TP_EFFECTS_MEDIUM,
    TP_EFFECTS_HIGH,
} TpEffectsLevel;

#define TP_EFFECTS_LEVELS "auto|off|low|medium|high"

typedef struct {
    TpIVec2 size; /* pixels */
    bool fullscreen;
    bool vsync;
} TpProjectWindow;

typedef struct {
    char *folder;     /* absolute */
    char *name;       /* the folder's, if the file gives none */
    char *scene;      /* the first scene, relative to the folder */
    uint32_t backend; /* TpProjectBackend */
    uint32_t effects; /* TpEffectsLevel */
    TpProjectWindow window;
    bool is_assumed; /* the folder has no project.json */

    /* The game may set this to vet each asset that a scene, prefab or command names. `sort` is the
     * field's `.asset`. To object, it sets `error` and `severity` and returns false. */
    bool (*check_asset)(void *context, const char *sort, const char *name, TpSeverity *severity,
                        GError **error);
    void *check_asset_context;

    /* While this is set, a prefab that cannot be loaded is taken as it last could be, by whichever
     * scene, with a warning. */
    bool forgives_prefabs;
    GHashTable *good_prefabs; /* private: clean path -> GBytes */

    /* Private: members that this version does not know, to be saved again. */
    GString *unknown;
    GString *unknown_in_window;
} TpProject;

/* `folder` may also be the path of the project.json itself. Returns NULL after adding at least one
 * error to `diagnostics`. */
TpProject *tp_project_load(const char *folder, TpDiagnostics *diagnostics);

/* The same, but a folder with no project.json is taken for a project of that `name`, with the
 * default settings. */
TpProject *tp_project_load_or_assume(const char *folder, const char *name,
                                     TpDiagnostics *diagnostics);

/* The declarations of their settings. */
TP_EXTERN_TYPE(TpProject);
TP_EXTERN_TYPE(TpProjectWindow);

/* Reads the members of `changes`, which is shaped as the file is, over the project. An unknown name
 * or a scene that does not exist is refused, and the project may then be partly changed. */
bool tp_project_set(TpProject *project, JsonNode *changes, GError **error);

/* Appends the settings as an object on one line. */
void tp_project_write(const TpProject *project, GString *out);

bool tp_project_save(const TpProject *project, GError **error);

void tp_project_free(TpProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpProject, tp_project_free)
