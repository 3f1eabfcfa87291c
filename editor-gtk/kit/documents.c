#include "documents.h"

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
    };
    return &documents[document];
}

bool tp_document_unsaved(TpDocumentId document, const TpStatus *status)
{
    return G_STRUCT_MEMBER(uint32_t, status, tp_document_info(document)->unsaved_offset) != 0;
}
