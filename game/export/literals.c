/* A literal counts only where it is a whole value: an argument, a member, or an arm of a `?:` that
 * is one. What it names follows from the call or the structure around it, or else from its shape.
 */
#include "export/literals.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Functions by their argument, and structures by their first member. */
static const struct {
    const char *name;
    unsigned place;
    const char *sort;
    const char *member; /* its name, in a structure */
} users[] = {
    {"tp_spawn_prefab", 1, "prefab"},
    {"tp_spawn_prefab3d", 1, "prefab"},
    {"tp_ui_add", 2, "prefab"},
    {"tp_push_scene", 1, "scene"},
    {"tp_change_scene", 1, "scene"},
    {"tp_play_clip", 2, "clip"},
    {"tp_picture_size", 1, "texture"},
    {"tp_data_file", 1, "data file"},
    {"tp_data_number", 1, "data file"},
    {"tp_data_text", 1, "data file"},
    {"tp_data_count", 1, "data file"},
    {"tp_data_read_type", 1, "data file"},
    {"tp_fill_cells", 2, "material"},
    {"tp_paint_cells", 2, "material"},
    {"tp_spawn_cells", 3, "material"},
    {"tp_make_pixel_body", 2, "material"},
    {"TpSandFilter", 0, "material", "material"},
    {"TpSound", 0, "sound", "name"},
    {"TpMusic", 0, "music", "name"},
};

#define PATH_PATTERN                                                  \
    "^(assets|prefabs|scenes|clips|animators|data)/[^%|*\\n]*[^%|*/]" \
    "\\.(json|xml|png|jpe?g|bmp|gif|wav|ogg|ttf|otf|gltf|glb|obj)$"

typedef struct {
    const char *text; /* a word, one character, or the value of a run of literals */
    bool is_literal;
    const char *file;
    unsigned line;
    int opener;     /* the index of the bracket that it is in, or -1 */
    unsigned place; /* the commas between that and it */
} Token;

typedef struct {
    GArray *tokens;
    GStringChunk *texts;
    const char *file;
    unsigned line;
    int opener;
    unsigned place;
} Source;

static const Token *token_at(const Source *source, int index)
{
    static const Token none = {"", .opener = -1};
    bool exists = index >= 0 && (guint)index < source->tokens->len;
    return exists ? &g_array_index(source->tokens, Token, index) : &none;
}

static bool is(const Source *source, int index, const char *text)
{
    return !token_at(source, index)->is_literal && strcmp(token_at(source, index)->text, text) == 0;
}

static bool is_one_of(const Source *source, int index, const char *characters)
{
    const Token *token = token_at(source, index);
    return !token->is_literal && token->text[0] && strchr(characters, token->text[0]);
}

/* Reading */

static void add_token(Source *source, const char *text, size_t length, bool is_literal)
{
    int index = (int)source->tokens->len;
    Token token = {g_string_chunk_insert_len(source->texts, text, (gssize)length),
                   is_literal,
                   source->file,
                   source->line,
                   source->opener,
                   source->place};
    g_array_append_val(source->tokens, token);
    if (is_one_of(source, index, "([{")) {
        source->opener = index;
        source->place = 0;
    } else if (is_one_of(source, index, ")]}")) {
        source->place = token_at(source, source->opener)->place;
        source->opener = token_at(source, source->opener)->opener;
    } else if (is(source, index, ",")) {
        source->place++;
    }
}

/* Returns where the quoted text ends. */
static const char *read_quoted(const char *at, char **value)
{
    const char *end = at + 1;
    while (*end && *end != *at && *end != '\n')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    g_autofree char *written = g_strndup(at + 1, end - at - 1);
    *value = g_strcompress(written);
    return *end == *at ? end + 1 : end;
}

static void add_literal(Source *source, const char *value)
{
    int last = (int)source->tokens->len - 1;
    if (!token_at(source, last)->is_literal) {
        add_token(source, value, strlen(value), true);
        return;
    }
    g_autofree char *joined = g_strconcat(token_at(source, last)->text, value, NULL);
    g_array_index(source->tokens, Token, last).text = g_string_chunk_insert(source->texts, joined);
}

static void read_line(Source *source, const char *at)
{
    while (*at && *at != '\n') {
        const char *start = at;
        if (*at == '"' || *at == '\'') {
            g_autofree char *value = NULL;
            at = read_quoted(at, &value);
            if (*start == '"')
                add_literal(source, value);
            else
                add_token(source, start, 1, false);
            continue;
        }
        while (g_ascii_isalnum(*at) || *at == '_')
            at++;
        at += at == start;
        if (!g_ascii_isspace(*start))
            add_token(source, start, at - start, false);
    }
}

/* A line marker is `# LINE "FILE"`, and speaks of the line after it. */
static void read_source(Source *source, const char *at)
{
    for (; *at; at += *at == '\n') {
        char *rest = NULL;
        unsigned long line = at[0] == '#' && at[1] == ' ' ? strtoul(at + 1, &rest, 10) : 0;
        if (rest && rest[0] == ' ' && rest[1] == '"') {
            g_autofree char *file = NULL;
            read_quoted(rest + 1, &file);
            source->file = g_string_chunk_insert_const(source->texts, file);
            source->line = line - 1;
        } else if (at[0] != '#' && !g_path_is_absolute(source->file)) {
            read_line(source, at);
        }
        source->line++;
        at = strchrnul(at, '\n');
    }
}

/* Understanding */

static bool is_whole_value(const Source *source, int index)
{
    return is_one_of(source, index - 1, "({,?:=") && is_one_of(source, index + 1, ")},:;");
}

/* Whether what starts at `index` is given to a member of that name. */
static bool is_member(const Source *source, int index, const char *name)
{
    return is(source, index - 1, "=") && is(source, index - 2, name) &&
           is_one_of(source, index - 3, ".>");
}

/* The function of `f(`, or the type of `(Type){` or `Type name = {`. */
static const char *user_of(const Source *source, int opener)
{
    int back = is(source, opener, "(")       ? 1
               : is(source, opener - 1, ")") ? 2
               : is(source, opener - 1, "=") ? 3
                                             : 0;
    return token_at(source, opener - back)->text;
}

/* The `.asset` of the TP_FIELD that has this `.initial_text`. */
static const char *hinted_sort(const Source *source, int index)
{
    int opener = token_at(source, index)->opener;
    for (int i = opener + 1; opener >= 0 && token_at(source, i)->opener >= opener; i++) {
        if (token_at(source, i)->is_literal && is_member(source, i, "asset"))
            return token_at(source, i)->text;
    }
    return NULL;
}

static const char *sort_by_use(const Source *source, int index)
{
    const Token *token = token_at(source, index);
    const char *user = user_of(source, token->opener);
    if (is_member(source, index, "initial_text"))
        return hinted_sort(source, index);
    if (strcmp(user, "tp_text") == 0)
        return is_member(source, token->opener - 1, "texture_name") ? "texture" : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++) {
        bool is_placed = is(source, index - 1, "=")
                             ? is_member(source, index, users[i].member ?: "")
                             : token->place == users[i].place;
        if (is_placed && strcmp(user, users[i].name) == 0)
            return users[i].sort;
    }
    return NULL;
}

void tp_find_asset_literals(const char *preprocessed, TpLiteralFound *found, void *context)
{
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    Source source = {tokens, texts, "", 1, -1};
    read_source(&source, preprocessed);

    g_autoptr(GRegex) path = g_regex_new(PATH_PATTERN, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    for (int i = 0; i < (int)tokens->len; i++) {
        const Token *token = token_at(&source, i);
        if (!token->is_literal || !token->text[0] || !is_whole_value(&source, i))
            continue;
        const char *sort = sort_by_use(&source, i);
        if (sort || g_regex_match(path, token->text, 0, NULL))
            found(context, sort ?: "file", token->text, token->file, token->line);
    }
}
