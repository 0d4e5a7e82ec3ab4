
/* As prefix_evaluate, from bitboards of the cells with the codes 1 and 2. A cell's bit is row * PREFIX_COLS + col. */
static inline float prefix_evaluate_bits(uint64_t mover, uint64_t opponent) {
    unsigned char board[PREFIX_ROWS * PREFIX_COLS];
    int i;
    for (i = 0; i < PREFIX_ROWS * PREFIX_COLS; i++) {
        board[i] = (unsigned char)((mover >> i & 1) | (opponent >> i & 1) << 1);
    }
    return prefix_evaluate(board);
}
