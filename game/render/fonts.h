/* Fonts and their glyphs. Measures are in ems and the same at every size, so that text keeps its
 * lines when it is zoomed. Pictures are made for the size on screen, on first use. */
#pragma once

#include "assets/database.h"
#include "render/atlas.h"

typedef struct TpFonts TpFonts;
typedef struct TpFont TpFont;

#define TP_MAX_FONT_BYTES (64u << 20)

typedef struct {
    float ascent;
    float descent; /* positive */
    float line_height;
} TpFontMeasures;

/* In pixels of its picture. */
typedef struct {
    TpRegion region; /* has no sheet if there is nothing to see */
    TpIVec2 corner;  /* the top left, from the pen on the baseline, Y up */
} TpGlyph;

/* The arguments outlive it. With no atlas it only measures. */
TpFonts *tp_fonts_new(TpAtlas *atlas, TpAssets *assets);
void tp_fonts_free(TpFonts *fonts);

/* What cannot be loaded is the built-in font, with one warning about `user`. So is "". */
TpFont *tp_fonts_get(TpFonts *fonts, const char *name, TpEntity user);

/* Of all the glyphs' pictures so far. */
size_t tp_fonts_pixels(const TpFonts *fonts);

/* Whether the file is a font. The error is the cause alone. */
bool tp_font_check(GBytes *file, GError **error);

TpFontMeasures tp_font_measures(const TpFont *font);

/* A character that the font lacks comes from the built-in one. */
float tp_font_advance(TpFont *font, gunichar character);
float tp_font_kerning(TpFont *font, gunichar left, gunichar right);

/* The size, in pixels to an em, of the pictures to use for text that is this large on screen. */
int tp_font_picture_size(float pixels);

const TpGlyph *tp_font_glyph(TpFont *font, gunichar character, int size);
