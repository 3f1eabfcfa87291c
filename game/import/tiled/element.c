/* Reading the values of an element. */
#include "import/tiled/element.h"

#include <string.h>

const TpElement *tp_element_child(const TpElement *element, const char *name)
{
    TP_EACH_CHILD(child, element, name)
        return child;
    return NULL;
}

const char *tp_element_text(const TpElement *element, const char *name, const char *otherwise)
{
    for (unsigned i = element->attributes->len; i > 0; i -= 2) {
        if (g_ascii_strcasecmp(element->attributes->pdata[i - 2], name) == 0)
            return element->attributes->pdata[i - 1];
    }
    return otherwise;
}

void tp_element_set(TpElement *element, const char *name, const char *value)
{
    g_ptr_array_add(element->attributes, g_strdup(name));
    g_ptr_array_add(element->attributes, g_strdup(value));
}

static double read_number(const TpElement *element, const char *name, double least, double most,
                          bool is_whole, double otherwise)
{
    const char *text = tp_element_text(element, name, NULL);
    if (!text)
        return otherwise;
    char *end;
    double number = g_ascii_strtod(text, &end);
    if (end > text && !end[strspn(end, " ")] && number >= least && number <= most &&
        (!is_whole || number == floor(number)))
        return number;
    tp_element_fail(element, "%s %s: expected a %snumber from %.0f to %.0f, not '%.40s'",
                    element->name, name, is_whole ? "whole " : "", least, most, text);
    return otherwise;
}

double tp_element_number(const TpElement *element, const char *name, double otherwise)
{
    return read_number(element, name, -TP_TILED_MAX_COORDINATE, TP_TILED_MAX_COORDINATE, false,
                       otherwise);
}

int64_t tp_element_whole(const TpElement *element, const char *name, int64_t least, int64_t most,
                         int64_t otherwise)
{
    return (int64_t)read_number(element, name, least, most, true, otherwise);
}

bool tp_element_flag(const TpElement *element, const char *name, bool otherwise)
{
    const char *text = tp_element_text(element, name, NULL);
    int place = text ? tp_names_find("0|1|false|true", text) : -1;
    if (text && place < 0)
        tp_element_fail(element, "%s %s: expected true or false, not '%.40s'", element->name, name,
                        text);
    return place < 0 ? otherwise : place % 2;
}

TpColor tp_element_color(const TpElement *element, const char *name, TpColor otherwise)
{
    const char *text = tp_element_text(element, name, "");
    if (!*text)
        return otherwise;
    const char *digits = text + (*text == '#');
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 6 && count != 8)) {
        tp_element_fail(element, "%s %s: expected #RRGGBB or #AARRGGBB, not '%.40s'", element->name,
                        name, text);
        return otherwise;
    }
    uint32_t bits = g_ascii_strtoull(digits, NULL, 16) | (count == 6 ? 0xff000000 : 0);
    return (TpColor){bits >> 16 & 0xff, bits >> 8 & 0xff, bits & 0xff, bits >> 24};
}

int tp_element_choice(const TpElement *element, const char *name, const char *choices)
{
    const char *text = tp_element_text(element, name, NULL);
    int place = text ? tp_names_find(choices, text) : 0;
    if (place < 0)
        tp_element_warn(element, "%s %s '%.40s' is not supported, and is taken as '%.*s'",
                        element->name, name, text, (int)strcspn(choices, "|"), choices);
    return MAX(place, 0);
}

bool tp_element_require(const TpElement *element, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, "|", -1);
    for (char **name = list; *name; name++) {
        if (!tp_element_text(element, *name, NULL))
            return tp_element_fail(element, "the %s has no '%s'", element->name, *name);
    }
    return true;
}

void tp_element_expect(const TpElement *element, const char *names)
{
    for (unsigned i = 0; i < element->children->len; i++) {
        const TpElement *child = element->children->pdata[i];
        if (tp_names_find(names, child->name) < 0)
            tp_element_warn(child, "'%.40s' in the %s is not supported, and is left out",
                            child->name, element->name);
    }
}
