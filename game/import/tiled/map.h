/* What the parts of the Tiled importer share. Lengths are Tiled's, with Y down, until they are
 * written. Functions report to the diagnostics and carry on where they can. */
#pragma once

#include "import/tiled/element.h"

#define TP_TILED_MAX_SIDE (1 << 20)   /* tiles; of a layer, and from the origin to a chunk */
#define TP_TILED_MAX_TILES (64 << 20) /* in all layers together */
#define TP_TILED_MAX_FILES 4096       /* tilesets; and templates */
#define TP_TILED_MAX_POINTS 4096      /* of an object */
#define TP_TILED_MAX_TILE_POINTS 256  /* of a polygon in a tile */
#define TP_TILED_MAX_SCENE_BYTES (256u << 20)

typedef struct {
    uint32_t first; /* the number of its tile 0 */
    uint32_t end;   /* past its last */
    const TpElement *element;
    TpVec2 offset;
    TpVec2 anchor; /* of its objects, in sizes from their top left */
    bool keeps_aspect;
} TpTiledSet;

/* A row of a Tileset's first table. */
typedef struct {
    uint32_t first;
    const TpTiledSet *set;
    const char *texture;
    TpIVec2 grid;
    TpRect rect;
    uint32_t spacing;
    TpRect box;
} TpTiledRun;

/* A tile of which its set says more than where it is. */
typedef struct {
    uint32_t number;
    GPtrArray *elements; /* old JSON has two */
    GArray *frames;      /* TpIVec2: a tile and milliseconds */
    GArray *pieces;      /* TpPiece, as a Tileset has them */
    bool is_slanted;     /* a piece is no upright box */
} TpTiledTile;

/* The scene that is being written, and what it keeps of the one that it replaces. */
typedef struct {
    GString *out;
    GHashTable *ids;     /* of what is written */
    const char *id;      /* of the entity that is open */
    GString *components; /* a '|' list of those that it has so far */
    bool replaces;
    bool is_rigid;      /* the old one */
    GString *settings;  /* the old scene's */
    GPtrArray *others;  /* JsonNode: its entities that did not come from the map */
    GHashTable *extras; /* JsonObject by id: the components that were added to those that did */
} TpTiledScene;

typedef struct {
    TpImport *import;
    const TpElement *root;
    TpIVec2 cell;
    TpVec2 origin; /* the map's bottom left */
    TpVec2 size;
    bool needs_rigid; /* it has a shape that the arcade solver lacks */
    unsigned unnumbered;

    GPtrArray *sets;       /* TpTiledSet, ascending */
    GArray *runs;          /* TpTiledRun, ascending */
    GHashTable *tiles;     /* TpTiledTile by number */
    GHashTable *documents; /* TpElement, or NULL after a failure, by sort and file */
    GHashTable *grids;     /* TpTiledGrid by its layer's element */
    size_t tile_count;
    GPtrArray *prefabs; /* the project's */
    TpTiledScene scene;
} TpTiledMap;

/* What a layer has from itself and its groups. */
typedef struct {
    const char *id;
    TpVec4 color; /* from 0 to 1 */
    TpVec2 parallax;
    bool adds;
    int order;
    int solid;     /* 1, 0, or -1 if no property says */
    float opacity; /* the colour's alpha without the tints' */
} TpTiledLayer;

/* grids.c */

typedef struct {
    TpIVec2 corner; /* the top left, in tiles */
    TpIVec2 size;
    uint32_t tiles[];
} TpTiledGrid;

TpTiledGrid *tp_tiled_read_grid(TpTiledMap *map, const TpElement *layer);

/* tilesets.c */

/* The external tileset or template that an attribute names, read once. */
const TpElement *tp_tiled_document(TpTiledMap *map, const TpElement *from, const char *attribute,
                                   const char *sort);
void tp_tiled_read_sets(TpTiledMap *map);
void tp_tiled_free_sets(TpTiledMap *map);

/* The set that a template refers to; it is added if the map lacks it. */
const TpTiledSet *tp_tiled_template_set(TpTiledMap *map, const TpElement *reference);

/* These take a tile with its flips, and give NULL if there is none. */
const TpTiledRun *tp_tiled_run(const TpTiledMap *map, uint32_t tile);
const TpTiledTile *tp_tiled_tile(const TpTiledMap *map, uint32_t tile);

const TpImportedImage *tp_tiled_image(TpTiledMap *map, const TpElement *image);

/* Where a tile of the run lies when it is given a box of `size`: from the box's bottom left, Y up.
 */
TpRect tp_tiled_fit(const TpTiledRun *run, TpVec2 size);

void tp_tiled_write_sets(TpTiledMap *map);

/* outlines.c */

/* An object's outline from its own origin, before it is turned; NULL after an error. */
GArray *tp_tiled_outline(const TpElement *shape, TpVec2 size);

/* The child that says what shape an object is; NULL for a rectangle. */
const TpElement *tp_tiled_shape(const TpElement *object);

/* Twice the area; positive if the points go from the X axis towards the Y axis. */
double tp_outline_area(const GArray *points);
bool tp_outline_is_convex(const GArray *points);

/* Appends the TpPiece that an object of a tile covers, for a tile of `size`. */
void tp_tiled_cut(const TpElement *object, TpVec2 size, GArray *pieces);

/* objects.c */

void tp_tiled_write_objects(TpTiledMap *map, const TpElement *group, const TpTiledLayer *layer);
bool tp_tiled_has_instances(TpTiledMap *map, const TpElement *group);

/* properties.c */

/* Values by name, in the order of the names. */
GTree *tp_tiled_properties_new(void);

/* Adds the element's class and properties, over those of the same names. */
void tp_tiled_properties_add(GTree *properties, const TpElement *element);

/* What the properties `solid` and `collides` say: 1, 0 or `otherwise`. */
int tp_tiled_properties_solid(GTree *properties, int otherwise);
void tp_tiled_properties_write(TpTiledMap *map, GTree *properties);

/* scene.c */

#define TP_TILED_ID "tiled-" /* starts the id of all that belongs to the map */

bool tp_tiled_scene_open(TpTiledMap *map);
bool tp_tiled_scene_stage(TpTiledMap *map);
void tp_tiled_scene_clear(TpTiledScene *scene);

/* Starts an entity, and ends the last. Its id is made of `sort` and `number` unless that is
 * negative, and lasts as long as the map. `parent` and `prefab` may be NULL. */
const char *tp_tiled_entity(TpTiledMap *map, const char *sort, int64_t number, const char *name,
                            const char *parent, const char *prefab);

/* Starts a component, and ends the last. Its fields are appended to the result. */
GString *tp_tiled_component(TpTiledMap *map, const char *name);

void tp_tiled_transform(TpTiledMap *map, TpVec2 position, float rotation);

/* The fields that all drawn components have; `tint` multiplies the layer's colour. */
void tp_tiled_look(GString *out, const TpTiledLayer *layer, TpColor tint);

/* Starts a Tilemap of the map's tiles. */
GString *tp_tiled_tilemap(TpTiledMap *map, const uint32_t *tiles, TpIVec2 size);

/* With no key, these append an item to a list. */
void tp_put_text(GString *out, const char *key, const char *text);
void tp_put_number(GString *out, const char *key, double number);
void tp_put_floats(GString *out, const char *key, const float *parts, size_t count);

#define TP_PUT(out, key, ...) \
    tp_put_floats(out, key, (const float[]){__VA_ARGS__}, G_N_ELEMENTS(((float[]){__VA_ARGS__})))
#define TP_TILED_WHITE ((TpColor){255, 255, 255, 255})
