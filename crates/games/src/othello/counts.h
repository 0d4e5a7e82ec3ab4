
/* Adds to each corner's sums the rows for the mover's legal cells, for its discs and for its opponent's. */
static inline void prefix_add_counts(const unsigned char *board, int mover, int32_t *sums) {
    int counts[3] = {0, 0, 0}, cell, group, i;
    for (cell = 0; cell < PREFIX_ROWS * PREFIX_COLS; cell++) {
        counts[0] += prefix_marks_move(board, mover - 1, cell);
        counts[1] += board[cell] == mover;
        counts[2] += board[cell] == 3 - mover;
    }
    for (group = 0; group < PREFIX_GROUPS; group++) {
        for (i = 0; i < 3; i++) prefix_add(sums + group * PREFIX_UNITS, 0, prefix_count_starts[i] + counts[i]);
    }
}
