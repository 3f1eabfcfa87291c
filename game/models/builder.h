/* Makes a model, row by row. */
#pragma once

#include "models/model.h"

typedef struct {
    GArray *tables[TP_MODEL_TABLES];
} TpModelBuilder;

void tp_model_builder_init(TpModelBuilder *builder);
void tp_model_builder_clear(TpModelBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpModelBuilder, tp_model_builder_clear)

/* Both return the number of the first row that they add. */
uint32_t tp_model_add(TpModelBuilder *builder, TpModelTable table, const void *rows,
                      uint32_t count);
uint32_t tp_model_add_text(TpModelBuilder *builder, const char *text);

/* Good until that table grows. */
void *tp_model_row(TpModelBuilder *builder, TpModelTable table, uint32_t row);

/* Gives a part the sphere round its vertices. */
void tp_model_enclose(TpModelBuilder *builder, TpModelPart *part);

/* Works out the nodes' places at rest and the model's radius. Fails if it is too large. */
GBytes *tp_model_finish(TpModelBuilder *builder, GError **error);
