/* Writes the model to standard output, or one line to standard error that says why it cannot. */
#include "models/reader/reader.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

void tp_models_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *each = message; *each; each++)
        *each = g_ascii_iscntrl(*each) ? ' ' : *each;
    fprintf(stderr, "\n%s\n", message);
    _exit(TP_MODEL_REFUSED);
}

static void list(TpModelReader *reader, TpModelTable table, const char *text)
{
    if (g_hash_table_add(reader->listed, g_strdup(text)))
        tp_model_add(&reader->builder, table,
                     &(uint32_t){tp_model_add_text(&reader->builder, text)}, 1);
}

void tp_models_warn(TpModelReader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    list(reader, TP_MODEL_WARNINGS, message);
}

void tp_models_note_file(TpModelReader *reader, const char *path)
{
    list(reader, TP_MODEL_FILES, path);
}

static void set_limits(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){TP_MODEL_MAX_SECONDS, TP_MODEL_MAX_SECONDS + 1});
    alarm(4 * TP_MODEL_MAX_SECONDS);
#ifndef __SANITIZE_ADDRESS__ /* whose shadow memory would count */
    setrlimit(RLIMIT_DATA, &(struct rlimit){TP_MODEL_MAX_MEMORY, TP_MODEL_MAX_MEMORY});
#endif
}

/* Assimp mends some damage by leaving things out, and says so only in its log. */
static void hear_assimp(const char *message, char *context)
{
    if (strstr(message, "out-of-range indices") || strstr(message, "Mesh had no valid faces"))
        tp_models_refuse("a triangle has a vertex that is not there");
}

static const struct aiScene *read_scene(TpModelReader *reader)
{
    /* Joining vertices loses a skin's weights in Assimp 5.2, and only OBJ needs it. */
    unsigned steps = aiProcess_Triangulate | aiProcess_FlipUVs |
                     (reader->is_obj ? aiProcess_JoinIdenticalVertices : 0);
    struct aiFileIO files = tp_models_file_system(reader);
    aiAttachLogStream(&(struct aiLogStream){hear_assimp});
    const struct aiScene *scene = aiImportFileEx(reader->file, steps, &files);
    if (scene && scene->mRootNode) {
        if (reader->file_error)
            tp_models_warn(reader, "%s", reader->file_error->message);
        return scene;
    }
    const char *cause = aiGetErrorString();
    if (reader->file_error && !(reader->is_obj && !strstr(cause, "Unable to open")))
        tp_models_refuse("%s", reader->file_error->message);
    if (strstr(cause, "bad_alloc"))
        tp_models_refuse("reading it takes more than the limit of %zu GiB of memory",
                         TP_MODEL_MAX_MEMORY >> 30);
    if (!*cause || strstr(cause, "No suitable reader"))
        tp_models_refuse("it is not a whole glTF, GLB or OBJ model");
    tp_models_refuse("it is not a readable model (%s)", cause);
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] != '/') {
        fputs("usage: tephra-model-reader /PATH/OF/MODEL; a game runs this by itself\n", stderr);
        return 2;
    }
    /* Nothing that the library prints may get into the model. */
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    set_limits();

    const char *dot = strrchr(argv[1], '.');
    TpModelReader reader = {
        .file = argv[1],
        .folder = g_path_get_dirname(argv[1]),
        .is_obj = dot && g_ascii_strcasecmp(dot, ".obj") == 0,
        .sources = g_ptr_array_new(),
        .named = g_hash_table_new(g_str_hash, g_str_equal),
        .images = g_hash_table_new(g_str_hash, g_str_equal),
        .listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    tp_model_builder_init(&reader.builder);
    reader.scene = read_scene(&reader);
    tp_models_add_nodes(&reader);
    tp_models_add_clips(&reader);

    GError *error = NULL;
    GBytes *model = tp_model_finish(&reader.builder, &error);
    if (!model)
        tp_models_refuse("%s", error->message);
    bool is_sent =
        out && fwrite(g_bytes_get_data(model, NULL), g_bytes_get_size(model), 1, out) == 1;
    /* Taking a large scene apart again would only keep the game waiting. */
    _exit(is_sent && fflush(out) == 0 ? 0 : 1);
}
