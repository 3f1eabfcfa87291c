/* Editing the text of the entry that has the focus. */
#include "ui/interact.h"

#include <string.h>

/* What the shoulders of a gamepad go through. */
static const char pad_alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-. ";

typedef struct {
    GString *text;
    size_t caret; /* bytes */
    uint32_t max_length;
} Draft;

static size_t before_caret(const Draft *draft)
{
    const char *text = draft->text->str;
    return draft->caret > 0 ? (size_t)(g_utf8_prev_char(text + draft->caret) - text) : 0;
}

static size_t after_caret(const Draft *draft)
{
    const char *at = draft->text->str + draft->caret;
    return *at ? (size_t)(g_utf8_next_char(at) - draft->text->str) : draft->caret;
}

static void insert(Draft *draft, const char *typed)
{
    for (; *typed && g_utf8_strlen(draft->text->str, -1) < draft->max_length;
         typed = g_utf8_next_char(typed)) {
        if (g_unichar_iscntrl(g_utf8_get_char(typed)))
            continue;
        g_string_insert_unichar(draft->text, (gssize)draft->caret, g_utf8_get_char(typed));
        draft->caret = after_caret(draft);
    }
}

static void erase(Draft *draft, size_t from, size_t to)
{
    g_string_erase(draft->text, (gssize)from, (gssize)(to - from));
    draft->caret = from;
}

static void use_key(Draft *draft, TpKey key)
{
    if (key == TP_KEY_BACKSPACE)
        erase(draft, before_caret(draft), draft->caret);
    else if (key == TP_KEY_DELETE)
        erase(draft, draft->caret, after_caret(draft));
    else if (key == TP_KEY_LEFT || key == TP_KEY_RIGHT)
        draft->caret = key == TP_KEY_LEFT ? before_caret(draft) : after_caret(draft);
    else
        draft->caret = key == TP_KEY_HOME ? 0 : draft->text->len;
}

static void follow_keys(TpInteraction *ui, Draft *draft, const TpInput *input)
{
    static const TpKey keys[] = {TP_KEY_BACKSPACE, TP_KEY_DELETE, TP_KEY_LEFT,
                                 TP_KEY_RIGHT,     TP_KEY_HOME,   TP_KEY_END};
    TpUiState *state = ui->state;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (input->keys[keys[i]].pressed) {
            use_key(draft, keys[i]);
            state->repeated_key = keys[i];
            state->until_key_repeat = TP_UI_REPEAT_DELAY;
        }
    }
    if (!input->keys[state->repeated_key].down) {
        state->repeated_key = 0;
    } else if (state->repeated_key && (state->until_key_repeat -= ui->seconds) <= 0) {
        use_key(draft, state->repeated_key);
        state->until_key_repeat = TP_UI_REPEAT_INTERVAL;
    }
}

static bool take_button(TpInteraction *ui, TpPadButton button)
{
    TpInputControl control = {TP_INPUT_PAD, button};
    tp_controls_take(ui->controls, control);
    return tp_control_state(control, tp_controls_whole_input(ui->controls)).pressed;
}

static void follow_pads(TpInteraction *ui, Draft *draft)
{
    if (take_button(ui, TP_PAD_X))
        use_key(draft, TP_KEY_BACKSPACE);
    if (take_button(ui, TP_PAD_Y))
        insert(draft, "A");
    int by = take_button(ui, TP_PAD_RIGHT_SHOULDER) - take_button(ui, TP_PAD_LEFT_SHOULDER);
    if (by == 0 || draft->caret == 0)
        return;
    int count = sizeof pad_alphabet - 1;
    const char *old = strchr(pad_alphabet, g_ascii_toupper(draft->text->str[before_caret(draft)]));
    int index = old ? ((int)(old - pad_alphabet) + count + by) % count : 0;
    use_key(draft, TP_KEY_BACKSPACE);
    insert(draft, (char[]){pad_alphabet[index], '\0'});
}

void tp_ui_edit(TpInteraction *ui, const TpNode *node)
{
    TpStore *store = tp_world_store(ui->layout->world);
    const TpInput *input = tp_controls_whole_input(ui->controls);
    const char *before = tp_text_string(store, node->entry->text);
    g_autoptr(GString) text = g_string_new(before);
    Draft draft = {text, tp_entry_caret(ui->state, before), node->entry->max_length};
    follow_keys(ui, &draft, input);
    insert(&draft, input->typed);
    follow_pads(ui, &draft);
    ui->state->after_caret = g_utf8_strlen(text->str + draft.caret, -1);
    if (strcmp(text->str, before) != 0) {
        node->entry->text = tp_text(store, text->str);
        ui->emit(ui->context, "changed", node->entity, (double)g_utf8_strlen(text->str, -1));
    }
    for (int key = TP_KEY_A; key < TP_KEY_COUNT; key++) {
        if (input->keys[key].pressed && (key < TP_KEY_F1 || key > TP_KEY_F12))
            tp_controls_take(ui->controls, (TpInputControl){TP_INPUT_KEY, key});
    }
}
