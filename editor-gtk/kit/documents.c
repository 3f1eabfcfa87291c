#include "documents.h"

const TpDocumentInfo *tp_document_info(TpDocumentId document)
{
    static const TpDocumentInfo documents[TP_DOCUMENT_COUNT] = {
        [TP_DOCUMENT_SCENE] = {"scene", "the scene", "scene.save", "unsaved",
                               offsetof(TpStatus, scene_unsaved), true},
        [TP_DOCUMENT_MATERIALS] = {"materials", "the materials", "material.save",
                                   "materialsUnsaved", offsetof(TpStatus, materials_unsaved),
                                   false},
    };
    return &documents[document];
}

bool tp_document_unsaved(TpDocumentId document, const TpStatus *status)
{
    return G_STRUCT_MEMBER(uint32_t, status, tp_document_info(document)->unsaved_offset) != 0;
}
