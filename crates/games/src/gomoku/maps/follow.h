
/* As prefix_evaluate, on a board of any size. */
static inline float prefix_evaluate_sized(const unsigned char *board, int rows, int cols) {
    int32_t sums[PREFIX_WIDTH];
    return prefix_value(sums, prefix_accumulate_sized(board, rows, cols, sums));
}

/* These features are computed afresh for each position, so it holds only the board. */
struct prefix_position {
    unsigned char board[PREFIX_ROWS * PREFIX_COLS];
};

static inline void prefix_set(prefix_position *position, int cell, int code) {
    position->board[cell] = (unsigned char)code;
}

static inline void prefix_start(prefix_position *position, const unsigned char *board) {
    int cell;
    for (cell = 0; cell < PREFIX_ROWS * PREFIX_COLS; cell++) prefix_set(position, cell, board[cell]);
}

static inline float prefix_current(const prefix_position *position, int mover) {
    uint64_t room[PREFIX_ROOM(PREFIX_ROWS, PREFIX_COLS)];
    int32_t sums[PREFIX_WIDTH];
    prefix_count(room, position->board, PREFIX_ROWS, PREFIX_COLS, mover, sums);
    return prefix_value(sums, 0);
}

/* The value for the opponent after `mover` plays in an empty cell, if that does not end the game. */
static inline float prefix_after(const prefix_position *position, int mover, int cell) {
    prefix_position next = *position;
    prefix_set(&next, cell, mover);
    return prefix_current(&next, 3 - mover);
}

static inline void prefix_logits(const prefix_position *position, int mover, const int *actions, int count,
                                 float *logits) {
    uint64_t room[PREFIX_ROOM(PREFIX_ROWS, PREFIX_COLS)];
    uint16_t codes[PREFIX_ROWS * PREFIX_COLS][PREFIX_CODES] = {{0}};
    int at, move;
    prefix_load(room, position->board, PREFIX_ROWS, PREFIX_COLS, mover);
    for (at = 0; at < PREFIX_PRIOR_STEPS; at++) {
        const int16_t *step = &prefix_prior_steps[6 * at];
        const uint64_t *plane = prefix_take(room, step, PREFIX_WORDS(PREFIX_ROWS, PREFIX_COLS), PREFIX_COLS);
        for (move = 0; plane && move < count; move++) {
            const int bit = actions[move] + actions[move] / PREFIX_COLS;
            codes[move][step[4]] = (uint16_t)(codes[move][step[4]] | (plane[bit / 64] >> bit % 64 & 1) << step[5]);
        }
    }
    for (move = 0; move < count; move++) {
        int32_t sum = 0;
        for (at = 0; at < PREFIX_CODES; at++) sum += prefix_prior_table[prefix_code_starts[at] + codes[move][at]];
        logits[move] = (float)sum * prefix_prior_step[0];
    }
}
