#include "documents.h"

#include "fields/value-text.h"

const TpDocumentInfo *tp_document_info(TpDocumentId document)
{
    static const TpDocumentInfo documents[] = {
        [TP_DOCUMENT_PREFAB] = {.save_command = "prefab.write", .can_overwrite = true},
        [TP_DOCUMENT_SCENE] = {.name = "scene",
                               .phrase = "the scene",
                               .save_command = "scene.save",
                               .unsaved_member = "unsaved",
                               .unsaved_offset = offsetof(TpStatus, scene_unsaved),
                               .locked_in_play = true,
                               .can_overwrite = true},
        [TP_DOCUMENT_MATERIALS] = {.name = "materials",
                                   .phrase = "the materials",
                                   .save_command = "material.save",
                                   .unsaved_member = "materialsUnsaved",
                                   .unsaved_offset = offsetof(TpStatus, materials_unsaved),
                                   .can_overwrite = true},
        [TP_DOCUMENT_FILES] = {.save_command = "document.save",
                               .unsaved_member = "filesUnsaved",
                               .can_overwrite = true},
    };
    return &documents[document];
}

bool tp_document_unsaved(TpDocumentId document, TpConnection *connection)
{
    const TpDocumentInfo *info = tp_document_info(document);
    if (info->unsaved_offset)
        return G_STRUCT_MEMBER(uint32_t, tp_connection_status(connection), info->unsaved_offset);
    return tp_connection_game(connection) &&
           tp_answer_is_true(tp_connection_about(connection), info->unsaved_member);
}

char **tp_unsaved_files(JsonNode *status)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    JsonNode *files = tp_json_member(status, "files");
    for (unsigned i = 0; i < tp_array_length(files); i++) {
        if (tp_answer_is_true(tp_array_item(files, i), "unsaved"))
            g_strv_builder_add(paths, tp_answer_text(tp_array_item(files, i), "file"));
    }
    return g_strv_builder_end(paths);
}
