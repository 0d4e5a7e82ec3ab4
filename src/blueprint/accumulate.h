static inline int prefix_accumulate(const unsigned char *board, int32_t *sums) {
    static const unsigned char digits[] = {/* digits */};
    static const unsigned char stages[] = {/* stages */};
    int32_t d[PREFIX_ROWS * PREFIX_COLS];
    int marked = 0, stage, i;
    for (i = 0; i < PREFIX_ROWS * PREFIX_COLS; i++) {
        d[i] = digits[board[i]];
        marked += board[i] != 0;
    }
    stage = stages[marked];
    for (i = 0; i < PREFIX_WIDTH; i++) sums[i] = 0;
    /* look-ups */
    return stage;
}
