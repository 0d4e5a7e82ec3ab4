
static inline int prefix_accumulate(const unsigned char *board, int32_t *sums) {
    int32_t d[PREFIX_ROWS * PREFIX_COLS];
    int marked = 0, stage, i;
    for (i = 0; i < PREFIX_ROWS * PREFIX_COLS; i++) {
        d[i] = prefix_digits[board[i]];
        marked += board[i] != 0;
    }
    stage = prefix_stages[marked];
    for (i = 0; i < PREFIX_WIDTH; i++) sums[i] = 0;
    /* look-ups */
#ifdef PREFIX_COUNTS
    prefix_add_counts(board, 1, sums);
#endif
    return stage;
}
