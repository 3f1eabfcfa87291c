/* Keeping the bodies in step with their components, and the order of a step. */
#include "physics/pixels/body.h"

#include "render/textures.h"
#include <tephra/log.h>
#include <tephra/profile.h>

/* What stands in for a material that the project lacks. */
#define STAND_IN "wall"

/* Unpacking */

static const TpImage *find_image(TpPixels *pixels, const char *name, TpEntity user, GError **error)
{
    GBytes *image = tp_assets_get(pixels->desc.assets, TP_ASSET_TEXTURE, name, user)->contents;
    if (!image) {
        tp_fail(error, TP_ERROR_NOT_FOUND, "the image '%s' cannot be loaded", name);
        return NULL;
    }
    if (!g_hash_table_contains(pixels->images, image))
        g_hash_table_add(pixels->images, g_bytes_ref(image));
    return g_bytes_get_data(image, NULL);
}

static char *recipe_of(const PixelBody *component, const TpStore *store)
{
    GString *recipe = g_string_new(NULL);
    g_string_printf(recipe, "%d %d\n%s\n%s\n", component->size.x, component->size.y,
                    tp_text_string(store, component->material),
                    tp_text_string(store, component->image));
    g_string_append(recipe, tp_text_string(store, component->pixels));
    size_t bytes;
    const TpText *names = tp_list_items(store, component->materials, &bytes);
    for (size_t i = 0; i < bytes / sizeof *names; i++)
        g_string_append(g_string_append_c(recipe, '\n'), tp_text_string(store, names[i]));
    return g_string_free(recipe, false);
}

static uint16_t find_material(const TpPixels *pixels, const TpPixelBody *body, const char *name,
                              bool warns)
{
    g_autoptr(GError) error = NULL;
    int id = tp_material_tables_find(pixels->tables, name, warns ? &error : NULL);
    if (id > 0)
        return id;
    if (warns) {
        tp_log(TP_LOG_WARNING, body->entity, "A PixelBody has " STAND_IN " in its place: %s",
               error ? error->message : "no body can be made of " TP_EMPTY_MATERIAL);
    }
    return tp_material_tables_find(pixels->tables, STAND_IN, NULL);
}

static void weigh(const TpPixels *pixels, TpPixelBody *body, bool warns)
{
    const TpPixelMap *map = &body->map;
    double masses[TP_MAP_NAMES] = {0};
    for (int pixel = TP_OWN_MATERIAL; pixel < TP_MAP_NAMES; pixel++) {
        if (!map->names[pixel])
            continue;
        body->materials[pixel] = find_material(pixels, body, map->names[pixel], warns);
        masses[pixel] =
            fmax(pixels->tables->facts[body->materials[pixel]].density, 1) * TP_CELL_VOLUME;
    }
    double mass = 0;
    double moment[2] = {0};
    double sum[2] = {0};
    double inertia = 0;
    body->count = 0;
    const uint8_t *pixel = map->pixels;
    for (int row = 0; row < map->size.y; row++) {
        for (int column = 0; column < map->size.x; column++, pixel++) {
            double x = column + (1 - map->size.x) / 2.0;
            double y = row + (1 - map->size.y) / 2.0;
            if (!*pixel)
                continue;
            body->count++;
            sum[0] += x;
            sum[1] += y;
            mass += masses[*pixel];
            moment[0] += masses[*pixel] * x;
            moment[1] += masses[*pixel] * y;
            inertia += masses[*pixel] * (x * x + y * y + 1.0 / 6);
        }
    }
    body->mass = mass;
    if (mass > 0) {
        body->centre = (TpVec2){moment[0] / mass, moment[1] / mass};
        body->middle = (TpVec2){sum[0] / body->count, sum[1] / body->count};
        body->inertia = inertia - (moment[0] * moment[0] + moment[1] * moment[1]) / mass;
    }
    body->has_shape = false;
    body->is_stamped = false;
}

static void remember(TpPixelBody *body, const PixelBody *component, char *recipe)
{
    body->component = *component;
    g_free(body->recipe);
    body->recipe = recipe;
}

static void drop_map(TpPixels *pixels, TpPixelBody *body)
{
    if (pixels->stamper)
        tp_stamper_forget(pixels->stamper, body);
    tp_map_clear(&body->map);
    g_clear_pointer(&body->lost, g_free);
    body->is_damaged = false;
}

static void unpack(TpPixels *pixels, TpPixelBody *body)
{
    const TpStore *store = tp_world_store(pixels->desc.world);
    const PixelBody *component = &body->component;
    drop_map(pixels, body);

    g_autoptr(GError) error = NULL;
    const char *name = tp_text_string(store, component->image);
    body->image = tp_texture_is_shape(name) ? NULL : find_image(pixels, name, body->entity, &error);
    if (error && component->pixels.handle) {
        tp_log(TP_LOG_WARNING, body->entity, "A PixelBody lacks its colours: %s", error->message);
        g_clear_error(&error);
    }
    if (error || !tp_map_read(&body->map, component, store, body->image, pixels->tables, &error)) {
        tp_log(TP_LOG_WARNING, body->entity, "A PixelBody does nothing: %s", error->message);
        tp_map_clear(&body->map);
    }
    body->lost = g_malloc0(tp_map_area(&body->map));
    weigh(pixels, body, true);

    TpVec2 scale = tp_world_transform(pixels->desc.world, body->entity).scale;
    if (fabsf(scale.x) != 1 || fabsf(scale.y) != 1)
        tp_log(TP_LOG_WARNING, body->entity, "A PixelBody is not scaled: a pixel is one cell");
}

/* The list */

TpPixelBody *tp_pixels_find(const TpPixels *pixels, TpEntity entity)
{
    return g_hash_table_lookup(pixels->by_entity, &entity);
}

static TpPixelBody *new_body(TpPixels *pixels, TpEntity entity)
{
    TpPixelBody *body = g_new(TpPixelBody, 1);
    *body = (TpPixelBody){.entity = entity, .buried = -1};
    g_ptr_array_add(pixels->bodies, body);
    g_hash_table_insert(pixels->by_entity, &body->entity, body);
    return body;
}

static void free_body(TpPixels *pixels, TpPixelBody *body)
{
    g_hash_table_remove(pixels->by_entity, &body->entity);
    if (pixels->desc.physics && tp_alive(pixels->desc.world, body->entity))
        tp_physics_set_shape(pixels->desc.physics, body->entity, NULL);
    drop_map(pixels, body);
    tp_footprint_clear(&body->footprint);
    g_free(body->recipe);
    g_free(body);
}

TpPixelBody *tp_pixels_add(TpPixels *pixels, TpEntity entity, TpPixelMap *map)
{
    TpPixelBody *body = new_body(pixels, entity);
    body->map = *map;
    *map = (TpPixelMap){0};
    body->lost = g_malloc0(tp_map_area(&body->map));
    tp_pixels_commit(pixels, body);
    return body;
}

void tp_pixels_commit(TpPixels *pixels, TpPixelBody *body)
{
    TpStore *store = tp_world_store(pixels->desc.world);
    PixelBody *component = tp_get(pixels->desc.world, body->entity, PixelBody);
    if (!tp_map_write(&body->map, component, store))
        tp_log(TP_LOG_ERROR, body->entity,
               "the arena is full: a PixelBody's pixels are out of date");
    remember(body, component, recipe_of(component, store));
    body->is_damaged = false;
    body->ticks_damaged = 0;
    weigh(pixels, body, false);
}

static void refresh_body(TpPixels *pixels, TpEntity entity, const PixelBody *component)
{
    const TpStore *store = tp_world_store(pixels->desc.world);
    TpPixelBody *body = tp_pixels_find(pixels, entity) ?: new_body(pixels, entity);
    body->seen = pixels->refreshes;
    if (body->recipe && pixels->collections == tp_store_collections(store) &&
        memcmp(component, &body->component, sizeof *component) == 0)
        return;
    char *recipe = recipe_of(component, store);
    bool differs = g_strcmp0(recipe, body->recipe) != 0;
    remember(body, component, recipe);
    if (differs)
        unpack(pixels, body);
}

/* The ids in the slots mean nothing now, so each body starts again from the cells that it holds. */
static void take_new_tables(TpPixels *pixels)
{
    tp_material_tables_unref(pixels->tables);
    pixels->tables = tp_material_tables_ref(*pixels->desc.tables);
    for (guint i = 0; i < pixels->bodies->len; i++) {
        TpPixelBody *body = pixels->bodies->pdata[i];
        if (pixels->stamper)
            tp_stamper_forget(pixels->stamper, body);
        weigh(pixels, body, false);
    }
}

/* A body that has been damaged keeps its shape, and takes the new colours. */
static void take_new_images(TpPixels *pixels)
{
    TpWorld *world = pixels->desc.world;
    for (guint i = 0; i < pixels->bodies->len; i++) {
        TpPixelBody *body = pixels->bodies->pdata[i];
        const char *name = tp_text_string(tp_world_store(world), body->component.image);
        if (tp_texture_is_shape(name) ||
            find_image(pixels, name, body->entity, NULL) == body->image)
            continue;
        if (body->is_damaged)
            tp_pixels_commit(pixels, body);
        unpack(pixels, body);
    }
}

void tp_pixels_refresh(TpPixels *pixels)
{
    if (pixels->tables != *pixels->desc.tables)
        take_new_tables(pixels);
    pixels->refreshes++;
    TpRows rows = tp_query(pixels->desc.world, .with = {TP_ID(PixelBody)});
    while (tp_rows_next(&rows)) {
        const PixelBody *components = tp_column(&rows, PixelBody);
        for (uint32_t i = 0; i < rows.count; i++)
            refresh_body(pixels, tp_rows_entity(&rows, i), &components[i]);
    }
    pixels->collections = tp_store_collections(tp_world_store(pixels->desc.world));

    guint kept = 0;
    for (guint i = 0; i < pixels->bodies->len; i++) {
        TpPixelBody *body = pixels->bodies->pdata[i];
        if (body->seen == pixels->refreshes)
            pixels->bodies->pdata[kept++] = body;
        else
            free_body(pixels, body);
    }
    g_ptr_array_set_size(pixels->bodies, kept);

    uint32_t revision = tp_assets_revision(pixels->desc.assets, TP_ASSET_TEXTURE);
    if (pixels->images_revision != revision)
        take_new_images(pixels);
    pixels->images_revision = revision;
}

bool tp_pixels_pose(const TpPixels *pixels, const TpPixelBody *body, TpPose *pose)
{
    Transform place = tp_world_transform(pixels->desc.world, body->entity);
    return body->count > 0 && tp_pose_from_transform(&place, pose);
}

/* The whole */

TpPixels *tp_pixels_new(const TpPixelsDesc *desc)
{
    TpPixels *pixels = g_new(TpPixels, 1);
    *pixels = (TpPixels){
        .desc = *desc,
        .tables = tp_material_tables_ref(*desc->tables),
        .bodies = g_ptr_array_new(),
        .by_entity = g_hash_table_new(g_int64_hash, g_int64_equal),
        .images = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_bytes_unref, NULL),
    };
    if (desc->sand && desc->physics) {
        pixels->ground = tp_ground_new(desc->sand, desc->physics);
        pixels->stamper = tp_stamper_new(pixels);
    }
    return pixels;
}

void tp_pixels_free(TpPixels *pixels)
{
    if (!pixels)
        return;
    for (guint i = 0; i < pixels->bodies->len; i++)
        free_body(pixels, pixels->bodies->pdata[i]);
    tp_stamper_free(pixels->stamper);
    tp_ground_free(pixels->ground);
    g_ptr_array_unref(pixels->bodies);
    g_hash_table_unref(pixels->by_entity);
    g_hash_table_unref(pixels->images);
    tp_material_tables_unref(pixels->tables);
    g_free(pixels);
}

const TpPixelsDesc *tp_pixels_desc(const TpPixels *pixels)
{
    return &pixels->desc;
}

void tp_pixels_watch(TpPixels *pixels, const TpPixelsWatch *watch)
{
    pixels->watch = watch;
}

bool tp_pixels_prepare(TpPixels *pixels, TpVec2 gravity, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "pixel bodies");
    tp_pixels_refresh(pixels);
    if (pixels->stamper && !tp_stamper_collect(pixels->stamper, error))
        return false;
    tp_pixels_settle_damage(pixels, false);
    for (guint i = 0; i < pixels->bodies->len; i++)
        tp_pixels_update_shape(pixels, pixels->bodies->pdata[i]);
    if (pixels->ground) {
        tp_physics_sync(pixels->desc.physics);
        tp_pixels_apply_forces(pixels, gravity);
    }
    return true;
}

bool tp_pixels_stamp(TpPixels *pixels, GError **error)
{
    if (!pixels->stamper)
        return true;
    tp_pixels_refresh(pixels);
    return tp_stamper_run(pixels->stamper, error);
}

bool tp_pixels_adopt_cells(TpPixels *pixels, GError **error)
{
    return tp_pixels_stamp(pixels, error) && tp_stamper_sweep(pixels->stamper, error);
}

uint32_t tp_pixels_count(TpPixels *pixels, TpEntity entity)
{
    tp_pixels_refresh(pixels);
    const TpPixelBody *body = tp_pixels_find(pixels, entity);
    return body ? body->count : 0;
}

TpIVec2 tp_pixels_size(TpPixels *pixels, TpEntity entity)
{
    tp_pixels_refresh(pixels);
    const TpPixelBody *body = tp_pixels_find(pixels, entity);
    return body ? tp_map_bitmap(&body->map).size : (TpIVec2){0};
}

uint64_t tp_pixels_terrain_traces(const TpPixels *pixels)
{
    return pixels->ground ? tp_ground_traces(pixels->ground) : 0;
}
