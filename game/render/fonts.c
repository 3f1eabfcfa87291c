#include "render/fonts.h"

#include <SDL_ttf.h>
#include <gio/gio.h>
#include <math.h>

#define BUILT_IN_FONT "/tephra/fonts/default.ttf"

/* Pixels to an em: at which measures are taken, up to which every size has pictures of its own,
 * and of the largest pictures. */
#define MEASURING_SIZE 1024
#define EXACT_SIZES 48
#define LARGEST_SIZE 256

struct TpFont {
    TpFonts *all;
    TpFont *fallback; /* NULL in the built-in one */
    GBytes *file;
    TTF_Font *measuring;
    TTF_Font *painting;
    int painting_size;
    GHashTable *advances; /* character -> pixels at the measuring size */
    GHashTable *glyphs;   /* size above character -> TpGlyph */
};

struct TpFonts {
    TpAtlas *atlas;
    TpAssets *assets;
    TpFont *built_in;    /* once it is needed */
    GHashTable *by_name; /* NULL for one that failed */
    size_t pixels;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SDL_Surface, SDL_FreeSurface)

static void free_font(void *data)
{
    TpFont *font = data;
    if (!font)
        return;
    TTF_CloseFont(font->measuring);
    TTF_CloseFont(font->painting);
    g_hash_table_unref(font->advances);
    g_hash_table_unref(font->glyphs);
    g_bytes_unref(font->file);
    g_free(font);
}

static TTF_Font *open_face(GBytes *file, int hinting)
{
    size_t size;
    const void *bytes = g_bytes_get_data(file, &size);
    TTF_Font *face = TTF_OpenFontRW(SDL_RWFromConstMem(bytes, size), true, MEASURING_SIZE);
    if (face)
        TTF_SetFontHinting(face, hinting);
    return face;
}

static TpFont *open_font(TpFonts *fonts, GBytes *file, GError **error)
{
    TpFont *font = g_new(TpFont, 1);
    *font = (TpFont){
        .all = fonts,
        .fallback = fonts->built_in,
        .file = g_bytes_ref(file),
        .measuring = open_face(file, TTF_HINTING_NONE),
        .painting = open_face(file, TTF_HINTING_LIGHT),
        .advances = g_hash_table_new(NULL, NULL),
        .glyphs = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    if (font->measuring && font->painting)
        return font;
    tp_fail(error, TP_ERROR_INVALID, "it is not a TrueType or OpenType font");
    free_font(font);
    return NULL;
}

TpFonts *tp_fonts_new(TpAtlas *atlas, TpAssets *assets)
{
    TpFonts *fonts = g_new(TpFonts, 1);
    *fonts =
        (TpFonts){atlas, assets,
                  .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_font)};
    return fonts;
}

void tp_fonts_free(TpFonts *fonts)
{
    if (!fonts)
        return;
    g_hash_table_unref(fonts->by_name);
    if (fonts->built_in) {
        free_font(fonts->built_in);
        TTF_Quit();
    }
    g_free(fonts);
}

size_t tp_fonts_pixels(const TpFonts *fonts)
{
    return fonts->pixels;
}

bool tp_font_check(GBytes *file, GError **error)
{
    TTF_Init();
    TpFont *font = open_font(&(TpFonts){0}, file, error);
    bool opened = font != NULL;
    free_font(font);
    TTF_Quit();
    return opened;
}

TpFont *tp_fonts_get(TpFonts *fonts, const char *name, TpEntity user)
{
    if (!fonts->built_in) {
        g_autoptr(GBytes) file = g_resources_lookup_data(BUILT_IN_FONT, 0, NULL);
        if (TTF_Init() != 0 || !(fonts->built_in = open_font(fonts, file, NULL)))
            g_error("cannot open the built-in font: %s", TTF_GetError());
    }
    void *font = NULL;
    if (*name && !g_hash_table_lookup_extended(fonts->by_name, name, NULL, &font)) {
        GBytes *file = tp_assets_get(fonts->assets, TP_ASSET_FONT, name, user)->contents;
        font = file ? open_font(fonts, file, NULL) : NULL;
        g_hash_table_insert(fonts->by_name, g_strdup(name), font);
    }
    return font ?: fonts->built_in;
}

TpFontMeasures tp_font_measures(const TpFont *font)
{
    return (TpFontMeasures){(float)TTF_FontAscent(font->measuring) / MEASURING_SIZE,
                            (float)-TTF_FontDescent(font->measuring) / MEASURING_SIZE,
                            (float)TTF_FontLineSkip(font->measuring) / MEASURING_SIZE};
}

static TpFont *provider(TpFont *font, gunichar character)
{
    return !font->fallback || TTF_GlyphIsProvided32(font->measuring, character) ? font
                                                                                : font->fallback;
}

float tp_font_advance(TpFont *font, gunichar character)
{
    void *known;
    if (!g_hash_table_lookup_extended(font->advances, GUINT_TO_POINTER(character), NULL, &known)) {
        int advance = 0;
        TTF_GlyphMetrics32(provider(font, character)->measuring, character, NULL, NULL, NULL, NULL,
                           &advance);
        known = GINT_TO_POINTER(advance);
        g_hash_table_insert(font->advances, GUINT_TO_POINTER(character), known);
    }
    return (float)GPOINTER_TO_INT(known) / MEASURING_SIZE;
}

float tp_font_kerning(TpFont *font, gunichar left, gunichar right)
{
    return (float)TTF_GetFontKerningSizeGlyphs32(font->measuring, left, right) / MEASURING_SIZE;
}

int tp_font_picture_size(float pixels)
{
    if (!(pixels < LARGEST_SIZE))
        return LARGEST_SIZE;
    if (pixels <= EXACT_SIZES)
        return MAX(lroundf(pixels), 1);
    /* Four to each doubling, or zooming would fill the atlas. */
    return (int)ceilf(exp2f(ceilf(4 * log2f(pixels)) / 4));
}

static uint8_t alpha_at(const SDL_Surface *surface, int x, int y)
{
    return ((const uint32_t *)((const char *)surface->pixels + (size_t)y * surface->pitch))[x] >>
           24;
}

/* The ink, with a clear pixel all round for smoothing to fade into; NULL if there is none. */
static TpImage *cut_out(const SDL_Surface *surface, TpIVec2 *corner)
{
    TpIVec2 low = {surface->w, surface->h};
    TpIVec2 high = {-1, -1};
    for (int y = 0; y < surface->h; y++) {
        for (int x = 0; x < surface->w; x++) {
            if (!alpha_at(surface, x, y))
                continue;
            low = (TpIVec2){MIN(low.x, x), MIN(low.y, y)};
            high = (TpIVec2){MAX(high.x, x), y};
        }
    }
    if (high.x < 0)
        return NULL;
    *corner = (TpIVec2){low.x - 1, low.y - 1};
    TpImage *image = tp_image_new((TpIVec2){high.x - low.x + 3, high.y - low.y + 3}, NULL);
    for (int y = low.y; image && y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++)
            image->pixels[(y - corner->y) * image->size.x + x - corner->x] =
                (TpColor){255, 255, 255, alpha_at(surface, x, y)};
    }
    return image;
}

static void paint(TpFont *font, gunichar character, int size, TpGlyph *glyph)
{
    TTF_Font *face = font->painting;
    if (font->painting_size != size && TTF_SetFontSize(face, size) != 0)
        return;
    font->painting_size = size;
    int left, top;
    if (TTF_GlyphMetrics32(face, character, &left, NULL, NULL, &top, NULL) != 0)
        return;
    g_autoptr(SDL_Surface) surface =
        TTF_RenderGlyph32_Blended(face, character, (SDL_Color){255, 255, 255, 255});
    TpIVec2 corner;
    TpImage *image = surface ? cut_out(surface, &corner) : NULL;

    font->all->pixels += image ? (size_t)image->size.x * image->size.y : 0;

    /* The surface starts at the pen and the ascent, or further out if the glyph does. */
    if (image && tp_atlas_add(font->all->atlas, image, &glyph->region, NULL))
        glyph->corner =
            (TpIVec2){MIN(left, 0) + corner.x, MAX(top, TTF_FontAscent(face)) - corner.y};
}

const TpGlyph *tp_font_glyph(TpFont *font, gunichar character, int size)
{
    void *key = GUINT_TO_POINTER((unsigned)size << 21 | character);
    TpGlyph *glyph = g_hash_table_lookup(font->glyphs, key);
    if (!glyph) {
        glyph = g_new0(TpGlyph, 1);
        paint(provider(font, character), character, size, glyph);
        g_hash_table_insert(font->glyphs, key, glyph);
    }
    return glyph;
}
