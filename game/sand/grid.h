/* The inside of a TpSand, and what a back end has to provide. Coordinates here are those of the
 * planes, which rule/cell.h describes; they are a whole number of chunks wide and high. */
#pragma once

#include "sand/operation.h"
#include "sand/palette.h"
#include "sand/sand.h"

typedef struct {
    uint32_t x, y, width, height;
} TpSandArea;

typedef struct TpMirror TpMirror;

struct TpSandBuffer {
    TpSand *sand;
    size_t count;
    bool for_host; /* it is written where the host can read it without a copy on the device */
    void *own;     /* the back end's */
    uint32_t *words;
    size_t words_room; /* on the GPU, where `words` has only what was last opened */
};

/* The keys of a tick's draws. */
typedef struct {
    uint32_t moves[MOVE_PHASES];
    uint32_t changes[CHANGE_PHASES];
    uint32_t flip; /* for move_offset_x() */
} TpTickKeys;

/* Work is recorded, in order, and is sure to run only once it is submitted. What cannot return an
 * error keeps it for the submission. */
typedef struct {
    /* `stop` is called even if this fails. */
    bool (*start)(TpSand *sand, GError **error);
    void (*stop)(TpSand *sand);

    bool (*make_buffer)(TpSandBuffer *buffer, const char *label, GError **error);
    void (*free_buffer)(TpSandBuffer *buffer);
    void (*write)(TpSandBuffer *buffer, size_t first, size_t count, const uint32_t *words);
    void (*copy)(TpSandBuffer *from, size_t from_first, TpSandBuffer *to, size_t first,
                 size_t count);

    /* Submits, and gives the words until the buffer is next used. They may be the buffer itself or
     * a copy, so changes to them have to be written. */
    uint32_t *(*open)(TpSandBuffer *buffer, size_t first, size_t count, GError **error);

    void (*run)(TpSand *sand, const TpSandOperation *operation, const TpSandWork *work);

    /* The part of a tick that looks at every awake cell: it lists the awake chunks, and runs their
     * phases of movement and of change. */
    void (*advance)(TpSand *sand, const TpTickKeys *keys);

    /* Each awake column's bid, as rule/level.h has it. */
    void (*probe)(TpSand *sand, uint32_t key);

    bool (*submit)(TpSand *sand, GError **error);

    /* Whether the last tick is known to have had nothing to do. */
    bool (*was_idle)(const TpSand *sand);

    /* Records what brings those chunks of the pictures up to date. */
    bool (*color)(TpSand *sand, TpCommands *commands, TpSandArea chunks, GError **error);
} TpSandMethods;

extern const TpSandMethods tp_sand_cpu;
extern const TpSandMethods tp_sand_gpu;

struct TpSand {
    TpSandDesc desc; /* holds a reference to the tables */
    const TpSandMethods *methods;
    void *state; /* the back end's */
    Shape shape;
    TpPalette *palette;
    uint32_t tables_revision;
    TpSandBuffer *tables, *matter, *heat, *ledger, *pool;
    TpSandBuffer *input; /* what the host gives one operation; it grows as needed */

    uint64_t tick;
    uint32_t chance_writes; /* in this tick, so that each draws differently */
    uint64_t revision;

    /* Copies of the count of awake chunks on their way to the host, used in turn. */
    TpSandBuffer *run_counts[TP_FRAMES_IN_FLIGHT + 2];
    unsigned next_run_count;

    TpSandArea watched; /* chunks */
    TpMirror *mirror;   /* NULL until it is first read */

    TpTexture *picture; /* a texel for each cell of the chunks; NULL until the sand is drawn */
    TpTexture *picture_traits; /* for effects; on the CPU, NULL until they first ask */
    TpDescriptorSet *picture_set;
    bool picture_is_new; /* one of the two has yet to be coloured at all */
    GHashTable *warned;  /* unknown materials that emitters have named */
};

/* A block may reach one cell past the last chunk, so the planes have rows to spare. */
#define TP_SAND_SPARE_ROWS 2u

static inline uint32_t tp_sand_chunk_count(const TpSand *sand)
{
    return sand->shape.chunk_columns * sand->shape.chunk_rows;
}

static inline TpSandArea tp_sand_all_chunks(const TpSand *sand)
{
    return (TpSandArea){0, 0, sand->shape.chunk_columns, sand->shape.chunk_rows};
}

static inline size_t tp_sand_plane_words(const TpSand *sand)
{
    return (size_t)sand->shape.pitch * (sand->shape.chunk_rows * CHUNK_SIDE + TP_SAND_SPARE_ROWS);
}

/* sand.c */

/* The part of `rect` that is in the grid; both sides are 0 if there is none. */
TpSandArea tp_sand_clip(const TpSand *sand, const TpSandRect *rect);

/* The chunks that hold any of `area`. */
TpSandArea tp_sand_chunks_of(TpSandArea area);

/* Calls `visit` for each row of `area`, from the bottom, with the row's first cell in the area.
 * Through tp_sand_edit_rows() it may change the cells. */
typedef void (*TpRowVisit)(void *context, uint32_t *matter, uint32_t *heat, uint32_t width);
bool tp_sand_read_rows(TpSand *sand, TpSandArea area, TpRowVisit visit, void *context,
                       GError **error);
bool tp_sand_edit_rows(TpSand *sand, TpSandArea area, TpRowVisit visit, void *context,
                       GError **error);

/* Takes the palette, in which the cells' ids must be good or about to be made so. */
bool tp_sand_take_palette(TpSand *sand, TpPalette *palette, GError **error);

/* operation.c */

TpSandBuffer *tp_sand_make_buffer(TpSand *sand, const char *label, size_t words, bool for_host,
                                  GError **error);

/* Records the words into `input`. */
bool tp_sand_give_input(TpSand *sand, const uint32_t *words, size_t count, GError **error);

/* tick.c. All but the key only record. */

/* A key that depends on the seed, the tick and `purpose`. */
uint32_t tp_sand_key(const TpSand *sand, uint32_t purpose);

/* Wakes the chunks, and marks them for the mirror and the picture. */
void tp_sand_touch(TpSand *sand, TpSandArea chunks);

/* Adds to `list` those of `chunks` that have `flag`, and those outside `known`. */
void tp_sand_list_chunks(TpSand *sand, TpSandArea chunks, TpSandArea known, uint32_t flag,
                         uint32_t list);

/* Carries out the cells' events. Thrown ones get `velocity`. */
void tp_sand_launch(TpSand *sand, uint32_t velocity);

/* After an operation that may have thrown with up to this many orders. */
void tp_sand_settle_pool(TpSand *sand, uint32_t orders);

/* paint.c */

/* The arguments of rule/write.h. */
typedef struct {
    TpSandArea area; /* may be empty */
    uint32_t action, material, heat, over, chance, key;
} TpSandWrite;

/* A write that makes all of `area` the material, at its own temperature. */
TpSandWrite tp_sand_plain_write(const TpSand *sand, uint32_t material, TpSandArea area);

/* `spans` is NULL, or has a word for each row. */
bool tp_sand_write(TpSand *sand, const TpSandWrite *write, const uint32_t *spans, GError **error);

/* These check their argument. A NULL `temperature` is the material's own. */
bool tp_sand_heat_word(const TpSand *sand, uint32_t material, const double *temperature,
                       uint32_t *heat, GError **error);
bool tp_sand_velocity_word(TpVec2 velocity, uint32_t *word, GError **error);

/* throw.c */

bool tp_sand_check_blast(TpSandBlast blast, GError **error);

/* measure.c */

/* The cells in `area` by material id: TP_MATERIAL_IDS numbers, to be freed. */
uint64_t *tp_sand_census(TpSand *sand, TpSandArea area, GError **error);

static inline double tp_sand_degrees(const TpSand *sand, Cell cell)
{
    int warmth = warmth_of(thermal_of(sand->palette->words, cell.matter), cell.heat);
    return TP_ROOM_TEMPERATURE + (double)warmth / TP_WARMTH_PER_DEGREE;
}
