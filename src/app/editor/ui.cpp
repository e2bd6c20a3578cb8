#include "app/editor/ui.h"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

struct kith_ui {
    ImGuiContext *context = nullptr;
    std::array<ImFont *, 2> fonts{}; // for small windows and for large
    ImVector<char> scratch, typed;
    kith_ui_observer *observer = nullptr;
    void *user = nullptr;
};

static_assert(sizeof(kith_ui_vertex) == sizeof(ImDrawVert) &&
              sizeof(ImDrawIdx) == sizeof(uint16_t));

namespace
{

ImGuiIO &enter(const kith_ui *ui)
{
    ImGui::SetCurrentContext(ui->context);
    return ImGui::GetIO();
}

kith_ui *current()
{
    return static_cast<kith_ui *>(ImGui::GetIO().UserData);
}

// Tells the observer of the last widget, and passes on its result.
bool noted(const char *name, bool result)
{
    const kith_ui *ui = current();
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    if (ui->observer != nullptr && ImGui::IsItemVisible())
        ui->observer(ui->user, name, {corner.x, corner.y, size.x, size.y});
    return result;
}

ImVec4 color_of(kith_ui_tone tone)
{
    if (tone == KITH_UI_STRONG) return ImGui::ColorConvertU32ToFloat4(SDL_Swap32(KITH_UI_ACCENT));
    return ImGui::GetStyleColorVec4(tone == KITH_UI_FAINT ? ImGuiCol_TextDisabled : ImGuiCol_Text);
}

// Writes over the last widget, from `x` pixels into it, and returns where the text ends.
float overwrite(float x, kith_ui_tone tone, const char *text)
{
    const ImVec2 corner = ImGui::GetItemRectMin();
    const float y = corner.y + (ImGui::GetItemRectSize().y - ImGui::GetFontSize()) / 2;
    const char *end = text + std::strcspn(text, "\n");
    ImGui::GetWindowDrawList()->AddText({corner.x + x, y}, ImGui::GetColorU32(color_of(tone)), text,
                                        end);
    return x + ImGui::CalcTextSize(text, end).x + ImGui::GetFontSize() / 2;
}

void map_keys(ImGuiIO &io)
{
    // In the order of ImGuiKey.
    static const std::array<SDL_Scancode, ImGuiKey_A> keys = {
        SDL_SCANCODE_TAB,   SDL_SCANCODE_LEFT,   SDL_SCANCODE_RIGHT,    SDL_SCANCODE_UP,
        SDL_SCANCODE_DOWN,  SDL_SCANCODE_PAGEUP, SDL_SCANCODE_PAGEDOWN, SDL_SCANCODE_HOME,
        SDL_SCANCODE_END,   SDL_SCANCODE_INSERT, SDL_SCANCODE_DELETE,   SDL_SCANCODE_BACKSPACE,
        SDL_SCANCODE_SPACE, SDL_SCANCODE_RETURN, SDL_SCANCODE_ESCAPE,   SDL_SCANCODE_KP_ENTER};
    std::copy(keys.begin(), keys.end(), io.KeyMap);
    for (int i = 0; i < ImGuiKey_COUNT - ImGuiKey_A; i++) {
        const char letter = "acvxyz"[i];
        const SDL_Scancode code = SDL_GetScancodeFromKey(letter);
        io.KeyMap[ImGuiKey_A + i] =
            code != SDL_SCANCODE_UNKNOWN ? code : SDL_SCANCODE_A + letter - 'a';
    }
}

void set_text(ImVector<char> &to, const char *text)
{
    const size_t size = std::strlen(text) + 1;
    to.resize(static_cast<int>(size));
    std::memcpy(to.Data, text, size);
}

void use_clipboard(ImGuiIO &io)
{
    io.SetClipboardTextFn = [](void *, const char *text) { SDL_SetClipboardText(text); };
    io.GetClipboardTextFn = [](void *) -> const char * {
        static char *pasted;
        SDL_free(pasted);
        return pasted = SDL_GetClipboardText();
    };
}

void set_style(ImGuiStyle &style)
{
    style.WindowPadding = {6, 6};
    style.FramePadding = {4, 2};
    style.ItemSpacing = {4, 3};
    style.IndentSpacing = style.ScrollbarSize = 10;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = 3;
    style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.08F, 0.11F, 0.94F};
    style.Colors[ImGuiCol_PopupBg] = {0.11F, 0.12F, 0.16F, 1};
    style.Colors[ImGuiCol_TextDisabled] = {0.62F, 0.66F, 0.73F, 1};
}

} // namespace

kith_ui *kith_ui_create(const void *font, size_t font_size)
{
    static const std::array<ImWchar, 5> ranges = {0x20, 0x52f, 0x2010, 0x2027, 0}; // to Cyrillic
    auto *ui = IM_NEW(kith_ui);
    ui->context = ImGui::CreateContext();
    ImGuiIO &io = enter(ui);
    io.UserData = ui;
    io.IniFilename = io.LogFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    map_keys(io);
    use_clipboard(io);
    set_style(ImGui::GetStyle());
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.PixelSnapH = true;
    for (size_t i = 0; i < ui->fonts.size(); i++)
        ui->fonts[i] =
            io.Fonts->AddFontFromMemoryTTF(const_cast<void *>(font), static_cast<int>(font_size),
                                           i == 0 ? 14.0F : 19.0F, &config, ranges.data());
    return ui;
}

void kith_ui_destroy(kith_ui *ui)
{
    if (ui == nullptr) return;
    ImGui::DestroyContext(ui->context);
    IM_DELETE(ui);
}

const uint8_t *kith_ui_atlas(kith_ui *ui, int *width, int *height)
{
    unsigned char *pixels = nullptr;
    enter(ui).Fonts->GetTexDataAsAlpha8(&pixels, width, height);
    return pixels;
}

void kith_ui_observe(kith_ui *ui, kith_ui_observer *observer, void *user)
{
    ui->observer = observer;
    ui->user = user;
}

void kith_ui_take_event(kith_ui *ui, const SDL_Event *event)
{
    ImGuiIO &io = enter(ui);
    if (event->type == SDL_MOUSEMOTION)
        io.MousePos = {static_cast<float>(event->motion.x), static_cast<float>(event->motion.y)};
    if (event->type == SDL_MOUSEWHEEL) io.MouseWheel += static_cast<float>(event->wheel.y);
    if (event->type == SDL_TEXTINPUT) io.AddInputCharactersUTF8(event->text.text);
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        io.MousePos = {static_cast<float>(event->button.x), static_cast<float>(event->button.y)};
        if (event->button.button == SDL_BUTTON_LEFT)
            io.MouseDown[0] = event->type == SDL_MOUSEBUTTONDOWN;
    }
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        io.KeysDown[event->key.keysym.scancode] = event->type == SDL_KEYDOWN;
        io.KeyCtrl = (event->key.keysym.mod & KMOD_CTRL) != 0;
        io.KeyShift = (event->key.keysym.mod & KMOD_SHIFT) != 0;
        io.KeyAlt = (event->key.keysym.mod & KMOD_ALT) != 0;
    }
}

void kith_ui_begin_pass(kith_ui *ui, kith_vec2 size, float seconds)
{
    ImGuiIO &io = enter(ui);
    io.DisplaySize = {size.x, size.y};
    io.DeltaTime = std::max(seconds, 1e-4F);
    io.FontDefault = ui->fonts[size.x >= 1400 && size.y >= 900 ? 1 : 0];
    ImGui::NewFrame();
}

void kith_ui_end_pass()
{
    ImGui::Render();
}

bool kith_ui_has_keyboard(const kith_ui *ui)
{
    return enter(ui).WantTextInput;
}

bool kith_ui_has_mouse(const kith_ui *ui)
{
    return enter(ui).WantCaptureMouse;
}

void kith_ui_paint(kith_ui *ui, kith_ui_painter *painter, void *user)
{
    enter(ui);
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; i < data->CmdListsCount; i++) {
        const ImDrawList *list = data->CmdLists[i];
        for (const ImDrawCmd &command : list->CmdBuffer) {
            const ImVec4 clip = command.ClipRect;
            painter(
                user, {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y},
                reinterpret_cast<const kith_ui_vertex *>(list->VtxBuffer.Data + command.VtxOffset),
                list->IdxBuffer.Data + command.IdxOffset, static_cast<int>(command.ElemCount));
        }
    }
}

kith_ui_pointer kith_ui_get_pointer()
{
    const ImVec2 at = ImGui::GetMousePos();
    return {{at.x, at.y}, ImGui::IsMouseDown(0), ImGui::IsMouseClicked(0)};
}

float kith_ui_unit()
{
    return ImGui::GetFontSize();
}

void kith_ui_begin_panel(const char *label, kith_rect rect)
{
    ImGui::SetNextWindowPos({rect.x, rect.y});
    ImGui::SetNextWindowSize({rect.width, rect.height});
    ImGui::Begin(label, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);
}

void kith_ui_end_panel()
{
    ImGui::End();
}

void kith_ui_begin_scroll(const char *label, float margin)
{
    ImGui::BeginChild(label, {0, -margin});
}

void kith_ui_end_scroll()
{
    ImGui::EndChild();
}

void kith_ui_rows(int count, void (*row)(void *user, int index), void *user)
{
    ImGuiListClipper clipper;
    for (clipper.Begin(count); clipper.Step();)
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) row(user, i);
}

void kith_ui_push_scope(const char *name)
{
    ImGui::PushID(name);
}

void kith_ui_push_index(int index)
{
    ImGui::PushID(index);
}

void kith_ui_pop_scope()
{
    ImGui::PopID();
}

void kith_ui_same_line()
{
    ImGui::SameLine();
}

void kith_ui_begin_disabled(bool disabled)
{
    ImGui::BeginDisabled(disabled);
}

void kith_ui_end_disabled()
{
    ImGui::EndDisabled();
}

void kith_ui_share_line(int parts, float margin)
{
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    ImGui::SetNextItemWidth(std::max(
        (ImGui::GetContentRegionAvail().x - margin + gap) / static_cast<float>(parts) - gap, 1.0F));
}

void kith_ui_text(kith_ui_tone tone, const char *text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(tone));
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
    noted(text, true);
}

void kith_ui_paragraph(kith_ui_tone tone, const char *text)
{
    ImGui::PushTextWrapPos();
    kith_ui_text(tone, text);
    ImGui::PopTextWrapPos();
}

float kith_ui_paragraph_height(const char *text)
{
    return ImGui::CalcTextSize(text, nullptr, false, ImGui::GetContentRegionAvail().x).y +
           ImGui::GetStyle().ItemSpacing.y;
}

void kith_ui_name(const char *name)
{
    ImGui::Dummy({ImGui::GetContentRegionAvail().x * 0.31F, ImGui::GetFrameHeight()});
    const bool hovered = noted(name, ImGui::IsItemHovered());
    ImGui::PushClipRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), true);
    overwrite(0, KITH_UI_FAINT, name);
    ImGui::PopClipRect();
    if (hovered && ImGui::CalcTextSize(name).x > ImGui::GetItemRectSize().x)
        ImGui::SetTooltip("%s", name);
    ImGui::SameLine();
}

bool kith_ui_button(const char *label)
{
    return noted(label, ImGui::Button(label));
}

bool kith_ui_checkbox(const char *label, bool *value)
{
    return noted(label, ImGui::Checkbox(label, value));
}

bool kith_ui_drag_real(const char *label, double *value, float speed)
{
    // A narrow box shows fewer digits, until it is used.
    const bool narrow = ImGui::CalcItemWidth() < 5 * ImGui::GetFontSize();
    ImGuiStorage *storage = ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID(label);
    const char *brief = *value != 0 && std::abs(*value) < 1 ? "%.3f" : "%.4g";
    const char *format = narrow && !storage->GetBool(id) ? brief : "%.7g";
    const bool changed = ImGui::DragScalar(label, ImGuiDataType_Double, value, speed, nullptr,
                                           nullptr, format, ImGuiSliderFlags_NoRoundToFormat);
    if (narrow) storage->SetBool(id, ImGui::IsItemActive());
    return noted(label, changed);
}

bool kith_ui_drag_integer(const char *label, int64_t *value)
{
    return noted(label, ImGui::DragScalar(label, ImGuiDataType_S64, value, 0.25F));
}

bool kith_ui_slider(const char *label, int64_t *value, int64_t low, int64_t high)
{
    return noted(label, ImGui::SliderScalar(label, ImGuiDataType_S64, value, &low, &high,
                                            "step %lld", ImGuiSliderFlags_AlwaysClamp));
}

bool kith_ui_option(const char *text, bool selected)
{
    ImGui::PushID(text);
    const float width = std::max(ImGui::CalcTextSize(text).x, ImGui::GetContentRegionAvail().x);
    const bool chosen = noted(text, ImGui::Selectable("", selected, 0, {width, 0}));
    overwrite(2, KITH_UI_PLAIN, text);
    ImGui::PopID();
    return chosen;
}

const char *kith_ui_input(const char *label, const char *text, const char *hint, bool live)
{
    kith_ui *ui = current();
    set_text(ui->scratch, text);
    const ImGuiInputTextCallback grow = [](ImGuiInputTextCallbackData *data) {
        current()->scratch.resize(data->BufSize);
        data->Buf = current()->scratch.Data;
        return 0;
    };
    const bool changed = ImGui::InputTextWithHint(
        label, hint, ui->scratch.Data, static_cast<size_t>(ui->scratch.Size),
        ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_CallbackResize, grow);
    if (noted(label, changed)) set_text(ui->typed, ui->scratch.Data);
    const bool done =
        live ? changed
             : ImGui::IsItemDeactivatedAfterEdit() && !ImGui::IsKeyDown(SDL_SCANCODE_ESCAPE);
    return done && std::strcmp(ui->typed.Data, text) != 0 ? ui->typed.Data : nullptr;
}

bool kith_ui_begin_choice(const char *label, const char *shown)
{
    return ImGui::BeginCombo(label, shown) || noted(label, false);
}

void kith_ui_end_choice()
{
    ImGui::EndCombo();
}

bool kith_ui_begin_menu(const char *label)
{
    if (kith_ui_button(label)) ImGui::OpenPopup(label);
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y * 0.7F});
    return ImGui::BeginPopup(label);
}

void kith_ui_end_menu()
{
    ImGui::EndPopup();
}

bool kith_ui_begin_branch(const char *name, const char *summary)
{
    const bool open =
        noted(name, ImGui::TreeNodeEx(name, ImGuiTreeNodeFlags_SpanAvailWidth, "%s", ""));
    const float x = overwrite(ImGui::GetTreeNodeToLabelSpacing(), KITH_UI_FAINT, name);
    if (!open) overwrite(x, KITH_UI_PLAIN, summary);
    return open;
}

void kith_ui_end_branch()
{
    ImGui::TreePop();
}

bool kith_ui_section(const char *text)
{
    const ImGuiTreeNodeFlags flags =
        ImGuiTreeNodeFlags_CollapsingHeader | ImGuiTreeNodeFlags_DefaultOpen;
    return noted(text, ImGui::TreeNodeEx(text, flags, "%s", text));
}

bool kith_ui_tree_row(const char *text, const char *aside, int depth, bool *open, bool selected,
                      bool faint)
{
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         static_cast<float>(depth) * ImGui::GetStyle().IndentSpacing);
    if (open != nullptr) ImGui::SetNextItemOpen(*open);
    const bool now_open = ImGui::TreeNodeEx(
        "##row", ImGuiTreeNodeFlags_OpenOnArrow | ImGuiTreeNodeFlags_SpanAvailWidth |
                     ImGuiTreeNodeFlags_NoTreePushOnOpen |
                     (open != nullptr ? 0 : ImGuiTreeNodeFlags_Leaf) |
                     (selected ? ImGuiTreeNodeFlags_Selected : 0));
    if (open != nullptr) *open = now_open;
    const float indent = ImGui::GetTreeNodeToLabelSpacing();
    overwrite(overwrite(indent, faint ? KITH_UI_FAINT : KITH_UI_PLAIN, text), KITH_UI_FAINT, aside);
    // On release, so that a drag does not choose.
    return noted(aside, ImGui::IsItemDeactivated() && ImGui::IsItemHovered() &&
                            (open == nullptr ||
                             ImGui::GetMousePos().x > ImGui::GetItemRectMin().x + indent));
}

void kith_ui_drag_source(uint64_t number, const char *text)
{
    if (!ImGui::BeginDragDropSource()) return;
    ImGui::SetDragDropPayload("number", &number, sizeof number);
    ImGui::TextUnformatted(text);
    ImGui::EndDragDropSource();
}

bool kith_ui_drop_target(uint64_t *number)
{
    if (!ImGui::BeginDragDropTarget()) return false;
    const ImGuiPayload *payload = ImGui::AcceptDragDropPayload("number");
    if (payload != nullptr) std::memcpy(number, payload->Data, sizeof *number);
    ImGui::EndDragDropTarget();
    return payload != nullptr;
}
