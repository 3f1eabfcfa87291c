/* The attributes that Tiled's formats have, so that any other is warned of. Those that only concern
 * Tiled's own editing, such as `locked`, are listed too: leaving them out changes nothing. */
#include "import/tiled/element.h"

#define LAYER                                                                               \
    "id|name|class|type|x|y|width|height|opacity|visible|locked|tintcolor|offsetx|offsety|" \
    "parallaxx|parallaxy|mode"
#define FILE_MARKS "type|version|tiledversion"
#define JSON_IMAGE "imagewidth|imageheight|transparentcolor"

static const struct {
    const char *elements, *attributes;
} known[] = {
    {"map", FILE_MARKS "|class|orientation|renderorder|compressionlevel|width|height|tilewidth|"
                       "tileheight|hexsidelength|staggeraxis|staggerindex|parallaxoriginx|"
                       "parallaxoriginy|backgroundcolor|nextlayerid|nextobjectid|infinite|xmlns|"
                       "xmlns:xsi|xsi:schemalocation"},
    {"tileset",
     FILE_MARKS "|" JSON_IMAGE "|firstgid|source|name|class|tilewidth|tileheight|spacing|"
                "margin|tilecount|columns|objectalignment|tilerendersize|fillmode|"
                "backgroundcolor"},
    {"template", FILE_MARKS},
    {"tileoffset", "x|y"},
    {"image", "source|trans|width|height|format|encoding"},
    {"tile", JSON_IMAGE "|id|type|class|probability|x|y|width|height"},
    {"frame", "tileid|duration"},
    {"layer", LAYER "|encoding|compression|startx|starty"},
    {"chunk", "x|y|width|height"},
    {"objectgroup", LAYER "|color|draworder"},
    {"imagelayer", LAYER "|" JSON_IMAGE "|repeatx|repeaty"},
    {"group", LAYER},
    {"object", "id|name|type|class|x|y|width|height|rotation|opacity|gid|visible|template"},
    {"polygon|polyline", "points"},
    {"ellipse|capsule|point", ""},
    {"text", "fontfamily|pixelsize|wrap|color|bold|italic|underline|strikeout|halign|valign"},
    {"property|item", "name|type|propertytype|value"},
};

static void check(const TpElement *element, GHashTable *told)
{
    size_t row = 0;
    while (row < G_N_ELEMENTS(known) && tp_names_find(known[row].elements, element->name) < 0)
        row++;
    /* An element that is not listed is warned of as a whole, or is the editor's own. */
    if (row == G_N_ELEMENTS(known))
        return;
    for (unsigned i = 0; i < element->attributes->len; i += 2) {
        const char *name = element->attributes->pdata[i];
        if (tp_names_find(known[row].attributes, name) < 0 &&
            g_hash_table_add(told, g_strconcat(element->name, " ", name, NULL)))
            tp_element_warn(element, "%s attribute '%.40s' is not supported, and is ignored",
                            element->name, name);
    }
    for (unsigned i = 0; i < element->children->len; i++)
        check(element->children->pdata[i], told);
}

void tp_element_check_attributes(const TpElement *root)
{
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    check(root, told);
}
