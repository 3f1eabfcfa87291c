/* From Assimp's materials to the few things that a part has. */
#include "models/reader/reader.h"

#include <assimp/material.h>

/* glTF's, of which Assimp's C headers name none. */
#define ALPHA_MODE "$mat.gltf.alphaMode", 0, 0
#define ALPHA_CUTOFF "$mat.gltf.alphaCutoff", 0, 0
#define MAGNIFICATION "$tex.mappingfiltermag", aiTextureType_DIFFUSE, 0
#define GLTF_NEAREST 9728

static uint8_t to_byte(float share)
{
    return share > 0 ? (uint8_t)lroundf(fminf(share, 1) * 255) : 0;
}

/* glTF's colours are linear; OBJ's are what its authors saw. */
static uint8_t encode(const TpModelReader *reader, float value)
{
    if (reader->is_obj)
        return to_byte(value);
    return to_byte(value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f);
}

TpColor tp_models_color(const TpModelReader *reader, struct aiColor4D color)
{
    return (TpColor){encode(reader, color.r), encode(reader, color.g), encode(reader, color.b),
                     to_byte(color.a)};
}

static float number_of(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float otherwise)
{
    float number;
    return aiGetMaterialFloatArray(material, key, type, index, &number, NULL) == aiReturn_SUCCESS &&
                   isfinite(number)
               ? number
               : otherwise;
}

static int whole_number_of(const struct aiMaterial *material, const char *key, unsigned type,
                           unsigned index)
{
    int number = 0;
    aiGetMaterialIntegerArray(material, key, type, index, &number, NULL);
    return number;
}

static TpModelImage make_image(TpModelReader *reader, const char *name)
{
    if (*name != '*') {
        g_autofree char *path = tp_models_locate(reader, name);
        return (TpModelImage){.path = tp_model_add_text(&reader->builder, path)};
    }
    guint64 number = g_ascii_strtoull(name + 1, NULL, 10);
    const struct aiTexture *inside =
        number < reader->scene->mNumTextures ? reader->scene->mTextures[number] : NULL;
    if (!inside || !inside->pcData || inside->mHeight != 0)
        tp_models_refuse("an image in it is missing");
    return (TpModelImage){
        .bytes = {tp_model_add(&reader->builder, TP_MODEL_BYTES, inside->pcData, inside->mWidth),
                  inside->mWidth}};
}

static uint32_t add_image(TpModelReader *reader, const char *name)
{
    void *known;
    if (g_hash_table_lookup_extended(reader->images, name, NULL, &known))
        return GPOINTER_TO_UINT(known);
    TpModelImage image = make_image(reader, name);
    uint32_t number = tp_model_add(&reader->builder, TP_MODEL_IMAGES, &image, 1);
    g_hash_table_insert(reader->images, g_strdup(name), GUINT_TO_POINTER(number));
    return number;
}

static void take_texture(TpModelReader *reader, const struct aiMaterial *material,
                         TpModelPart *part)
{
    struct aiString name;
    enum aiTextureMapMode wraps[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    part->image = TP_MODEL_NONE;
    if (aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &name, NULL, NULL, NULL, NULL,
                             wraps, NULL) != aiReturn_SUCCESS ||
        !*name.data)
        return;
    part->image = add_image(reader, name.data);
    if (wraps[0] == aiTextureMapMode_Clamp && wraps[1] == aiTextureMapMode_Clamp)
        part->flags |= TP_PART_CLAMPED;
    if (whole_number_of(material, MAGNIFICATION) == GLTF_NEAREST)
        part->flags |= TP_PART_PIXELATED;
}

static void take_alpha(const TpModelReader *reader, const struct aiMaterial *material,
                       TpModelPart *part)
{
    struct aiString mode = {0};
    aiGetMaterialString(material, ALPHA_MODE, &mode);
    if (reader->is_obj) {
        part->color.a = to_byte(number_of(material, AI_MATKEY_OPACITY, 1));
        part->cutoff = 0.5f;
    } else if (strcmp(mode.data, "BLEND") == 0) {
        part->flags |= TP_PART_BLENDED;
    } else {
        part->color.a = 255;
        part->cutoff = strcmp(mode.data, "MASK") == 0 ? number_of(material, ALPHA_CUTOFF, 0.5f) : 0;
    }
}

/* A part glows in its own colour, so a surface that is black but for its glow takes that colour. */
static void take_glow(const TpModelReader *reader, const struct aiMaterial *material,
                      TpModelPart *part)
{
    struct aiColor4D light = {0};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_EMISSIVE, &light);
    float strength = fmaxf(fmaxf(light.r, light.g), light.b);
    if (whole_number_of(material, AI_MATKEY_SHADING_MODEL) == aiShadingMode_Unlit &&
        !reader->is_obj)
        part->glow = 1;
    if (!(strength > 0) || aiGetMaterialTextureCount(material, aiTextureType_EMISSIVE) > 0)
        return;
    part->glow = fminf(strength, 1);
    if (part->image == TP_MODEL_NONE &&
        MAX(MAX(part->color.r, part->color.g), part->color.b) == 0) {
        light.a = part->color.a / 255.0f;
        part->color = tp_models_color(reader, light);
    }
}

void tp_models_dress(TpModelReader *reader, const struct aiMaterial *material, TpModelPart *part)
{
    take_texture(reader, material, part);
    struct aiColor4D color = {1, 1, 1, 1};
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    /* By custom, an OBJ's image takes the place of its colour. One with no material is white. */
    if (!reader->is_obj ||
        (part->image == TP_MODEL_NONE && strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0))
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    part->color = tp_models_color(reader, color);
    take_alpha(reader, material, part);
    take_glow(reader, material, part);
    part->gloss =
        reader->is_obj ? -1 : 1 - CLAMP(number_of(material, AI_MATKEY_ROUGHNESS_FACTOR, 1), 0, 1);
    /* OBJ does not say which side is the front, and its makers seldom care. */
    if (reader->is_obj || whole_number_of(material, AI_MATKEY_TWOSIDED))
        part->flags |= TP_PART_TWO_SIDED;
}
