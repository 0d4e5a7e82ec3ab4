
/* Gives each cell the code that tuples read, and returns a bit for each rank on the board. */
static inline int32_t prefix_read_codes(const unsigned char *board, int32_t *codes) {
    int32_t set = 0, code = 0, code_of_rank[16];
    int i;
    for (i = 0; i < 16; i++) set |= (int32_t)1 << board[i];
    for (i = 0; i < 16; i++) {
        code_of_rank[i] = code < PREFIX_RADIX ? code : PREFIX_RADIX - 1;
        code += i < PREFIX_LARGE || (set >> i & 1);
    }
    for (i = 0; i < 16; i++) codes[i] = code_of_rank[board[i]];
    return set;
}

/* The feature of one tuple in one image of the board. */
static inline int32_t prefix_look_up(const int32_t *codes, const unsigned char *cells, int length, int tuple, int image) {
    int32_t feature = tuple;
    int i;
    for (i = 0; i < length; i++) feature = feature * PREFIX_RADIX + codes[cells[(tuple * 8 + image) * length + i]];
    return feature;
}

static inline int prefix_accumulate(const unsigned char *board, int32_t *sums) {
    int32_t codes[16];
    int i;
    sums[0] = 0;
    prefix_add(sums, 0, PREFIX_SETS + (prefix_read_codes(board, codes) >> PREFIX_FIRST_IN_SET));
    for (i = 0; i < PREFIX_TUPLES * 8; i++)
        prefix_add(sums, 0, prefix_look_up(codes, prefix_cells, PREFIX_LENGTH, i / 8, i % 8));
    return 0;
}

/* A slide moves most tiles, so following it by difference would gain nothing. */
struct prefix_position {
    unsigned char board[16];
};

static inline void prefix_start(prefix_position *position, const unsigned char *board) {
    int i;
    for (i = 0; i < 16; i++) position->board[i] = board[i];
}

static inline void prefix_set(prefix_position *position, int cell, int code) {
    position->board[cell] = (unsigned char)code;
}

static inline float prefix_current(const prefix_position *position, int mover) {
    (void)mover;
    return prefix_evaluate(position->board);
}

static inline void prefix_logits(const prefix_position *position, int mover, const int *actions, int count,
                                 float *logits) {
    int32_t codes[16];
    int move, i;
    (void)mover;
    prefix_read_codes(position->board, codes);
    for (move = 0; move < count; move++) {
        int32_t sum = 0;
        for (i = 0; i < PREFIX_MOVE_TUPLES * 2; i++)
            sum += prefix_prior_table[prefix_look_up(codes, prefix_move_cells, PREFIX_MOVE_LENGTH, i / 2,
                                                     i % 2 * 4 + actions[move])];
        logits[move] = (float)sum * prefix_prior_step[0];
    }
}
