/* Clips and animators as documents. One change record holds the whole canonical text, so whatever
 * an edit does, the game sees only what it could also have read from a file. */
#pragma once

#include "edit/asset-document.h"
#include <tephra/animation-files.h>

extern const TpAssetKind tp_clip_kind, tp_animator_kind;

/* Its TpClip or TpMachine, good until the next change. */
const void *tp_item_document_item(const TpAssetDocument *document);

/* Makes the document hold `item`, as one edit; `item` stays the caller's. It refuses what a file
 * could not hold, and a problem that the document does not have already. */
bool tp_item_document_replace(TpAssetDocument *document, void *item, const char *merge,
                              GError **error);

/* What does not keep it from being read: unknown members, and tracks that fit no field. */
TpDiagnostics *tp_item_document_problems(const TpAssetDocument *document);

/* What a new file holds. `clip` is for an animator's one state, and may be NULL. */
char *tp_new_clip_text(void);
char *tp_new_animator_text(const char *clip);

/* Makes a list of edits, as docs/commands.md describes them, to a clip or an animator
 * (item-edits.c). After a failure `*root` may be partly changed. */
bool tp_item_edit(TpItem **root, JsonNode *edits, GError **error);
