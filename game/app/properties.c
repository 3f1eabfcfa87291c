#include <tephra/properties.h>

#include <string.h>

TP_COMPONENT(Properties, TP_FIELD(names, .element = TP_KIND_TEXT),
             TP_FIELD(values, .element = TP_KIND_TEXT, .help = "One for each name"));

const char *tp_property(const TpWorld *world, TpEntity entity, const char *name)
{
    const Properties *properties = tp_get(world, entity, Properties);
    if (!properties)
        return NULL;
    const TpStore *store = tp_world_store(world);
    size_t names_size, values_size;
    const TpText *names = tp_list_items(store, properties->names, &names_size);
    const TpText *values = tp_list_items(store, properties->values, &values_size);
    for (size_t i = 0; i < MIN(names_size, values_size) / sizeof(TpText); i++) {
        if (strcmp(tp_text_string(store, names[i]), name) == 0)
            return tp_text_string(store, values[i]);
    }
    return NULL;
}

double tp_property_number(const TpWorld *world, TpEntity entity, const char *name, double otherwise)
{
    const char *text = tp_property(world, entity, name) ?: "";
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return *text == 't';
    char *end;
    double number = g_ascii_strtod(text, &end);
    return end > text && !*end ? number : otherwise;
}
