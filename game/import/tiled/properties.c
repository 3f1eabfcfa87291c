/* Custom properties, as the text of a Properties component. */
#include "import/tiled/map.h"

#include <string.h>

static int compare_names(const void *a, const void *b, void *unused)
{
    return strcmp(a, b);
}

GTree *tp_tiled_properties_new(void)
{
    return g_tree_new_full(compare_names, NULL, g_free, g_free);
}

static char *value_of(const TpElement *property)
{
    const char *type = tp_element_text(property, "type", "string");
    const char *value = tp_element_text(property, "value", property->text->str);
    if (g_str_equal(type, "object"))
        return g_str_equal(value, "0") || !*value ? g_strdup("")
                                                  : g_strconcat(TP_TILED_ID "object-", value, NULL);
    if (g_str_equal(type, "color") && *value) {
        TpColor color = tp_element_color(property, "value", (TpColor){0});
        return g_strdup_printf("#%02x%02x%02x%02x", color.r, color.g, color.b, color.a);
    }
    return g_strdup(value);
}

/* The members of a class and the items of a list are NAME.MEMBER and NAME.0. */
static void add_members(GTree *properties, const TpElement *element, const char *prefix)
{
    for (unsigned i = 0; i < element->children->len; i++) {
        const TpElement *property = element->children->pdata[i];
        if (tp_names_find("property|item", property->name) < 0)
            continue;
        const char *own = tp_element_text(property, "name", NULL);
        g_autofree char *name =
            own ? g_strdup_printf("%s%.256s", prefix, own) : g_strdup_printf("%s%u", prefix, i);
        if (own && strlen(own) > 256) {
            tp_element_fail(property, "a property's name is past the limit of 256 bytes");
        } else if (property->children->len > 0) {
            g_autofree char *inner = g_strconcat(name, ".", NULL);
            add_members(properties, property, inner);
        } else {
            g_tree_replace(properties, g_steal_pointer(&name), value_of(property));
        }
    }
}

void tp_tiled_properties_add(GTree *properties, const TpElement *element)
{
    const char *class = tp_element_text(element, "class", "");
    if (!*class && tp_names_find("object|tile", element->name) >= 0)
        class = tp_element_text(element, "type", "");
    if (*class)
        g_tree_replace(properties, g_strdup("class"), g_strdup(class));
    add_members(properties, element, "");
}

int tp_tiled_properties_solid(GTree *properties, int otherwise)
{
    const char *value = g_tree_lookup(properties, "solid") ?: g_tree_lookup(properties, "collides");
    int place = value ? tp_names_find("false|true", value) : -1;
    return place < 0 ? otherwise : place;
}

void tp_tiled_properties_write(TpTiledMap *map, GTree *properties)
{
    if (g_tree_nnodes(properties) == 0)
        return;
    GString *out = g_string_append(tp_tiled_component(map, "Properties"), "\"names\": [");
    for (GTreeNode *each = g_tree_node_first(properties); each; each = g_tree_node_next(each))
        tp_put_text(out, NULL, g_tree_node_key(each));
    g_string_append(out, "], \"values\": [");
    for (GTreeNode *each = g_tree_node_first(properties); each; each = g_tree_node_next(each))
        tp_put_text(out, NULL, g_tree_node_value(each));
    g_string_append_c(out, ']');
}
