# shellcheck shell=bash
# write FILE BEFORE COUNT PIECE AFTER, where each @ in PIECE is its number and each ~ the one before.
write() {
    awk -v before="$2" -v count="$3" -v piece="$4" -v after="$5" 'BEGIN {
        printf "%s", before
        last = split(piece, parts, /[@~]/)
        gsub(/[^@~]/, "", piece)
        for (i = 1; i <= count; i++) {
            for (p = 1; p < last; p++) printf "%s%d", parts[p], i - (substr(piece, p, 1) == "~")
            printf "%s", parts[last]
        }
        printf "%s", after }' >"$1"
}
