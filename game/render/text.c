/* Text is laid out afresh for each picture, a character to a glyph, from left to right. */
#include "render/text.h"

#define SPACES_TO_A_TAB 4
#define REPLACEMENT 0xfffd

TP_COMPONENT(Text, TP_FIELD(text, .initial_text = "Text", .control = TP_CONTROL_LINES),
             TP_FIELD(font, .asset = "font",
                      .help = "A path, or a file's name under assets/; empty for the built-in one"),
             TP_FIELD(size, .initial = 16, .min = 0, .unit = "px"),
             TP_FIELD(color, .initial = {255, 255, 255, 255}),
             TP_FIELD(align, .choices = "left|center|right", .initial = TP_ALIGN_CENTER),
             TP_FIELD(anchor, .choices = "top|middle|bottom", .initial = TP_ANCHOR_MIDDLE),
             TP_FIELD(wrap_width, .min = 0, .unit = "px",
                      .help = "0: lines end only at a line break"),
             TP_BLEND_FIELD, TP_DEPTH_FIELDS);

/* Lengths are in ems. */
typedef struct {
    TpFont *font;
    const char *at;
    gunichar character; /* the last one taken */
    float start;        /* of that one */
    float x;
} Pen;

typedef struct {
    const char *end;
    const char *next; /* line; NULL after the last */
    float width;
} Span;

/* Such as a soft hyphen, or a joiner. */
static bool is_unseen(gunichar character)
{
    return g_unichar_iscntrl(character) || g_unichar_type(character) == G_UNICODE_FORMAT;
}

static void take(Pen *pen)
{
    gunichar character = g_utf8_get_char_validated(pen->at, -1);
    bool is_broken = character >= (gunichar)-2;
    pen->at = is_broken ? pen->at + 1 : g_utf8_next_char(pen->at);
    character = is_broken ? REPLACEMENT : character;
    if (pen->character)
        pen->x += tp_font_kerning(pen->font, pen->character, character);
    pen->start = pen->x;
    if (character == '\t')
        pen->x += SPACES_TO_A_TAB * tp_font_advance(pen->font, ' ');
    else if (!is_unseen(character))
        pen->x += tp_font_advance(pen->font, character);
    pen->character = character;
}

/* A line ends at its last space that fits, or else at its last character that does. */
static Span measure_line(TpFont *font, const char *start, float limit)
{
    Pen pen = {font, start};
    Span at_space = {0};
    while (*pen.at && *pen.at != '\n') {
        Span here = {pen.at, pen.at, pen.x};
        bool after_space = pen.character == ' ';
        take(&pen);
        if (pen.character == ' ') {
            at_space = after_space ? at_space : here;
            at_space.next = pen.at;
        } else if (pen.x > limit && here.end > start) {
            return at_space.end > start ? at_space : here;
        }
    }
    return (Span){pen.at, *pen.at ? pen.at + 1 : NULL, pen.x};
}

static float limit_of(const Text *style)
{
    return style->wrap_width > 0 ? style->wrap_width / style->size : INFINITY;
}

static float left_of(const Text *style, float width)
{
    return -width * MIN(style->align, TP_ALIGN_RIGHT) / 2;
}

static TpRect measure(TpFont *font, const Text *style, const char *string)
{
    TpFontMeasures measures = tp_font_measures(font);
    float width = 0;
    float height = measures.ascent + measures.descent - measures.line_height;
    for (Span line = {.next = string}; line.next; height += measures.line_height) {
        line = measure_line(font, line.next, limit_of(style));
        width = MAX(width, line.width);
    }
    float bottom = height * MIN(style->anchor, TP_ANCHOR_BOTTOM) / 2 - height;
    return (TpRect){left_of(style, width), bottom, width, height};
}

TpRect tp_text_bounds(TpFonts *fonts, const TpStore *store, TpEntity entity, const Text *text)
{
    TpFont *font = tp_fonts_get(fonts, tp_text_string(store, text->font), entity);
    TpRect box = measure(font, text, tp_text_string(store, text->text));
    float size = text->size;
    return (TpRect){box.x * size, box.y * size, box.width * size, box.height * size};
}

typedef struct {
    TpQuads *quads;
    const Text *style;
    TpDepth depth;
    int size;        /* of the glyphs' pictures */
    Transform place; /* in whose space a unit is a pixel of those */
} Setting;

/* Glyphs lie whole pixels apart, which keeps them sharp and keeps them together as the text moves.
 */
static void set_glyph(const Setting *setting, const Pen *pen, float baseline)
{
    if (g_unichar_isspace(pen->character) || is_unseen(pen->character))
        return;
    /* No picture is made of a glyph that is out of view. */
    const Transform *place = &setting->place;
    float em = setting->size;
    TpQuad reach = {tp_transform_point(place, (TpVec2){pen->start * em, baseline * em}),
                    {2 * em * place->scale.x, 2 * em * place->scale.y}};
    if (!tp_quad_in_view(&reach, setting->quads->centre, setting->quads->reach))
        return;
    const TpGlyph *glyph = tp_font_glyph(pen->font, pen->character, setting->size);
    if (!glyph->region.sheet)
        return;
    TpIVec2 size = glyph->region.size;
    TpVec2 centre = {roundf(pen->start * setting->size) + glyph->corner.x + size.x / 2.0f,
                     roundf(baseline * setting->size) + glyph->corner.y - size.y / 2.0f};
    TpQuad quad = {tp_transform_point(place, centre),
                   {size.x * place->scale.x, size.y * place->scale.y},
                   place->rotation,
                   setting->style->color};
    tp_quad_show(&quad, &glyph->region, (TpRect){0});
    quad.extent |= QUAD_SMOOTH | tp_quad_blending(setting->style->blend);
    tp_quads_add(setting->quads, &quad, glyph->region.sheet, setting->depth);
}

void tp_gather_string(const TpGatherer *gatherer, TpEntity entity, const Text *style,
                      const char *string, const Transform *place)
{
    TpVec2 em = {style->size * place->scale.x, style->size * place->scale.y};
    if (em.x == 0 || em.y == 0 || !*string)
        return;
    TpFont *font =
        tp_fonts_get(gatherer->fonts, tp_text_string(gatherer->store, style->font), entity);
    TpRect box = measure(font, style, string);
    TpQuads *quads = gatherer->quads;
    TpQuad reach = {place->position, {2 * (box.width + 1) * em.x, 2 * (box.height + 1) * em.y}};
    if (!tp_quad_in_view(&reach, quads->centre, quads->reach))
        return;

    int size = tp_font_picture_size(fmaxf(fabsf(em.x), fabsf(em.y)) * gatherer->camera->zoom);
    Setting setting = {quads,
                       style,
                       tp_depth(style->layer, style->order, entity),
                       size,
                       {place->position, {em.x / size, em.y / size}, place->rotation}};
    TpFontMeasures measures = tp_font_measures(font);
    float baseline = box.y + box.height - measures.ascent;
    for (Span line = {.next = string}; line.next; baseline -= measures.line_height) {
        Pen pen = {font, line.next};
        line = measure_line(font, line.next, limit_of(style));
        for (pen.x = left_of(style, line.width); pen.at < line.end;) {
            take(&pen);
            set_glyph(&setting, &pen, baseline);
        }
    }
}

static void gather_text(const TpGatherer *gatherer, TpEntity entity, const void *component,
                        const Transform *place)
{
    const Text *text = component;
    tp_gather_string(gatherer, entity, text, tp_text_string(gatherer->store, text->text), place);
}

void tp_gather_texts(const TpGatherer *gatherer)
{
    tp_gather_each(gatherer, TP_ID(Text), gather_text);
}
