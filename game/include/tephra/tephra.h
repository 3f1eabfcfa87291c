/* All that a game is written against. docs/api.md is the map. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tephra/animation.h>
#include <tephra/assets.h>
#include <tephra/audio.h>
#include <tephra/brush.h>
#include <tephra/character.h>
#include <tephra/draw.h>
#include <tephra/emitter.h>
#include <tephra/input.h>
#include <tephra/light.h>
#include <tephra/log.h>
#include <tephra/mesh.h>
#include <tephra/particles.h>
#include <tephra/physics3d.h>
#include <tephra/pixel-body.h>
#include <tephra/profile.h>
#include <tephra/program.h>
#include <tephra/properties.h>
#include <tephra/saves.h>
#include <tephra/script.h>
#include <tephra/shapes.h>
#include <tephra/sprite.h>
#include <tephra/text.h>
#include <tephra/tilemap.h>
#include <tephra/timing.h>
#include <tephra/ui.h>
#include <tephra/vector.h>
#include <tephra/version.h>
#include <tephra/view.h>

/* In gameplay code, what takes a world or a store takes the game too. Given the game, destroying
 * and removing are tp_destroy_later() and tp_remove_later(), and a query is tp_query_holding(). */

/* clang-format off */
#define TP_WORLD_OF(from) _Generic(from, TpGame *: tp_world((TpGame *)(from)), default: (from))
#define TP_STORE_OF(from) \
    _Generic(from, TpGame *: tp_world_store(tp_world((TpGame *)(from))), default: (from))

#define tp_destroy(from, entity) \
    _Generic(from, TpGame *: tp_destroy_later, default: tp_destroy)(from, entity)
#define tp_remove_id(from, entity, type) \
    _Generic(from, TpGame *: tp_remove_later, default: tp_remove_id)(from, entity, type)
#define tp_query_terms(from, ...) \
    _Generic(from, TpGame *: tp_query_holding, default: tp_query_terms)(TP_WORLD_OF(from), __VA_ARGS__)
/* clang-format on */

#define tp_create(from, ...) tp_create(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_create_with(from, ...) tp_create_with(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_create_many(from, ...) tp_create_many(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_alive(from, ...) tp_alive(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_get_id(from, ...) tp_get_id(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_set_id(from, ...) tp_set_id(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_query_parallel(from, ...) tp_query_parallel(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_types_of(from, ...) tp_types_of(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_order(from, ...) tp_order(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_set_order(from, ...) tp_set_order(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_next_order(from, ...) tp_next_order(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_set_entity_id(from, ...) tp_set_entity_id(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_id(from, ...) tp_id(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_name(from, ...) tp_name(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_set_name(from, ...) tp_set_name(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_find_id(from, ...) tp_find_id(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_find_name(from, ...) tp_find_name(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_find_type(from, ...) tp_find_type(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_parent(from, ...) tp_parent(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_set_parent(from, ...) tp_set_parent(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_first_child(from, ...) tp_first_child(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_next_sibling(from, ...) tp_next_sibling(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_tree_next(from, ...) tp_tree_next(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_world_transform(from, ...) tp_world_transform(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_world_transform3d(from, ...) tp_world_transform3d(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_property(from, ...) tp_property(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_property_number(from, ...) tp_property_number(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_tilemap_locate(from, ...) tp_tilemap_locate(TP_WORLD_OF(from), __VA_ARGS__)
#define tp_tilemap_size(from, ...) tp_tilemap_size(TP_STORE_OF(from), __VA_ARGS__)
#define tp_tilemap_get(from, ...) tp_tilemap_get(TP_STORE_OF(from), __VA_ARGS__)
#define tp_tilemap_set(from, ...) tp_tilemap_set(TP_STORE_OF(from), __VA_ARGS__)
#define tp_text(from, ...) tp_text(TP_STORE_OF(from), __VA_ARGS__)
#define tp_text_string(from, ...) tp_text_string(TP_STORE_OF(from), __VA_ARGS__)
#define tp_list(from, ...) tp_list(TP_STORE_OF(from), __VA_ARGS__)
#define tp_list_items(from, ...) tp_list_items(TP_STORE_OF(from), __VA_ARGS__)
