/* An experiment is a test of materials: what to paint on an empty grid, how long to run it, and how
 * many cells of what are expected then. The game runs them; docs/materials.md has the format. */
#pragma once

#include <tephra/materials.h>

#define TP_MAX_EXPERIMENTS 4096
#define TP_MAX_EXPERIMENT_SIDE 1024 /* cells */
#define TP_MAX_EXPERIMENT_TICKS 36000
#define TP_MAX_EXPERIMENT_STEPS 4096

/* Fills `rect` if that has an area, or else drags a disc. It paints `material`, or with none adds
 * the heat of `degrees`. */
typedef struct {
    char *material;
    int32_t rect[4];
    TpVec2 from;
    TpVec2 to;
    float radius;
    float temperature; /* infinite for the material's own */
    float degrees;
} SetupStep;

typedef struct {
    char *material;
    uint32_t at_least;
    uint32_t at_most;
    int32_t rect[4]; /* with no area, the whole grid and what flies above it */
} Expectation;

typedef struct {
    char *description;
    TpIVec2 size;
    uint32_t ticks;
    uint32_t seed;
    GArray *setup;  /* SetupStep */
    GArray *expect; /* Expectation */
} TpExperiment;

TP_EXTERN_TYPE(SetupStep);
TP_EXTERN_TYPE(Expectation);
TP_EXTERN_TYPE(TpExperiment);

void tp_experiment_init(TpExperiment *experiment);
void tp_experiment_clear(TpExperiment *experiment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpExperiment, tp_experiment_clear)

/* `copy` is not yet initialised. */
void tp_experiment_copy(TpExperiment *copy, const TpExperiment *experiment);

/* Appends a step as in a file's "setup". One that repeats the last paints nothing new, and is left
 * out. */
bool tp_experiment_add_step(TpExperiment *experiment, JsonNode *step, GError **error);

/* Its steps and expectations of `from` become ones of `to`, or go if that is NULL. */
void tp_experiment_substitute(TpExperiment *experiment, const char *from, const char *to);

/* As the value of "setup", on one line. */
void tp_experiment_write_setup(const TpExperiment *experiment, GString *out);

/* "no wood", "at least 40 ash", "10 to 20 steam in [0, 0, 8, 8]" */
char *tp_expectation_text(const Expectation *expectation);

/* It lasts until the set changes. */
const TpExperiment *tp_materials_experiment(const TpMaterials *materials, const char *name,
                                            GError **error);

/* "experiments/x.json", or NULL for one that has not been read from a file. */
const char *tp_materials_experiment_file(const TpMaterials *materials, const char *name);
