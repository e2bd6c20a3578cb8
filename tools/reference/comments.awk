# Turns a header's plain comments into Doxygen's.
#
# - The first comment is about the file.
# - A comment above a run of functions, with no blank line between them, is about each of them.
# - A comment after a member or a constant is about that.
# - A comment that a blank line follows is about no one declaration, and joins the file's.
# - Indented lines in a comment are code.

BEGIN {
    listing = "grep -ohE 'kith_[a-z0-9_]+[(]' include/kith/*.h"
    while ((listing | getline name) > 0)
        if (name !~ /_fn[(]/) is_function[substr(name, 1, length(name) - 1)] = 1
}

# Doxygen links a header's name if it has no angle brackets, and a function's if it has parentheses.
function link(text,    linked, name) {
    while (match(text, /<kith\/[a-z_.]+>|kith_[a-z0-9_]+/)) {
        name = substr(text, RSTART, RLENGTH)
        linked = linked substr(text, 1, RSTART - 1)
        text = substr(text, RSTART + RLENGTH)
        if (name ~ /^</) name = substr(name, 2, length(name) - 2)
        linked = linked name (name in is_function && text !~ /^[(`]/ ? "()" : "")
    }
    return linked text
}

function add_line(text,    indented) {
    indented = text ~ /^  / || (in_code && text == "")
    if (indented != in_code) comment = comment (indented ? "/// @code\n" : "/// @endcode\n")
    in_code = indented
    comment = comment "/// " (in_code ? text : link(text)) "\n"
}

function finish_comment() {
    if (in_code) comment = comment "/// @endcode\n"
    in_code = in_comment = 0
}

/^ *\/\// {
    if (!in_comment) comment = NR == 1 ? "/// @file\n" : ""
    in_comment = 1
    sub(/^ *\/\/ ?/, "")
    add_line($0)
    next
}

{
    starts_function = /^[a-z_].*\(/ && !/^(typedef|template|extern) /
    trailing = match($0, / \/\/ /)
    if (trailing) $0 = substr($0, 1, RSTART) "///< " link(substr($0, RSTART + RLENGTH))
    if (in_comment) {
        finish_comment()
        printf "%s%s", $0 == "" ? "/// @file\n" : "", comment
        if (!starts_function) comment = ""
    } else if (starts_function) {
        printf "%s", comment
    } else if ($0 == "") {
        comment = ""
    }
    print
}
