
#define PREFIX_CELLS (PREFIX_ROWS * PREFIX_COLS)

/* A board that follows moves by difference. It may be copied. The top of this file explains its codes and `mover`. */
typedef struct prefix_position {
    unsigned char board[PREFIX_CELLS];
    int marks;
    /* The observation's part of the accumulator, with player 1 to move and with player 2. */
    int32_t sums[2][PREFIX_UNITS];
} prefix_position;

#if PREFIX_HAS_PATTERNS
/* Adds a feature's weight in the table to sums[0], and its row of the accumulator to the rest. */
static inline void prefix_add(int32_t *sums, int stage, int32_t feature) {
#if PREFIX_FEATURE_SUMS > 1
    int i;
    for (i = 0; i < PREFIX_UNITS; i++) sums[1 + i] += prefix_accumulator_features[feature * PREFIX_UNITS + i];
#endif
#if PREFIX_TABLE_FEATURES
    sums[0] += prefix_table[(int32_t)stage * PREFIX_TABLE_FEATURES + feature];
#endif
    (void)stage;
}

/* Fills sums[PREFIX_FEATURE_SUMS] for a board's features, and returns the table's stage. */
static inline int prefix_sum_features(const unsigned char *board, int32_t *sums);
#endif

#if PREFIX_MOVE_PLANES
static inline int prefix_marks_move(const unsigned char *board, int plane, int cell);
#endif

/* Player 2 sees the codes 1 and 2 swapped. */
static inline int prefix_seen_by(int mover, int code) {
    return PREFIX_CODES > 2 && mover == 2 && (code == 1 || code == 2) ? 3 - code : code;
}

static inline void prefix_add_bit(int32_t *sums, int32_t bit, int sign) {
    int i;
    for (i = 0; i < PREFIX_UNITS; i++) sums[i] += sign * prefix_accumulator_bits[bit * PREFIX_UNITS + i];
}

static inline void prefix_mark(prefix_position *position, int cell, int code, int sign) {
    int32_t at;
    int mover;
    position->marks += sign * (prefix_planes_ends[code + 1] - prefix_planes_ends[code]);
    for (mover = 1; PREFIX_OBSERVES && mover <= 2; mover++) {
        const int seen = prefix_seen_by(mover, code);
        for (at = prefix_planes_ends[seen]; at < prefix_planes_ends[seen + 1]; at++) {
            prefix_add_bit(position->sums[mover - 1], prefix_planes[at] * PREFIX_STRIDE + cell, sign);
        }
    }
}

/* Gives one cell another code. To take a move back, set its cells back. */
static inline void prefix_set(prefix_position *position, int cell, int code) {
    prefix_mark(position, cell, position->board[cell], -1);
    prefix_mark(position, cell, code, 1);
    position->board[cell] = (unsigned char)code;
}

/* Sets up a position from a board. */
static inline void prefix_start(prefix_position *position, const unsigned char *board) {
    int i;
    position->marks = 0;
    for (i = 0; i < PREFIX_UNITS; i++) position->sums[0][i] = position->sums[1][i] = 0;
    for (i = 0; i < PREFIX_CELLS; i++) prefix_mark(position, i, position->board[i] = board[i], 1);
}

/* Fills sums[PREFIX_WIDTH] with the table's sum and then the accumulator's units, and returns the stage. That counts
 * through the dense layers, and then through the table's stages. */
static inline int prefix_activate(const prefix_position *position, int mover, const int *actions, int count,
                                  int32_t *sums) {
    int stage = prefix_heads[position->marks], i;
    const int16_t *biases = &prefix_accumulator_bias[stage * PREFIX_UNITS];
    unsigned char board[PREFIX_CELLS];
    int32_t *units = sums + 1;
    sums[0] = 0;
    for (i = 0; i < PREFIX_CELLS; i++) board[i] = (unsigned char)prefix_seen_by(mover, position->board[i]);
    for (i = 0; i < PREFIX_UNITS; i++) units[i] = position->sums[mover - 1][i] + biases[i];
#if PREFIX_MOVE_PLANES
    for (i = 0; i < PREFIX_MOVE_PLANES * PREFIX_CELLS; i++) {
        const int plane = i / PREFIX_CELLS, cell = i % PREFIX_CELLS;
        if (!prefix_marks_move(board, plane, cell)) continue;
        prefix_add_bit(units, PREFIX_FIRST_MOVE_BIT + plane * PREFIX_STRIDE + cell, 1);
    }
#elif PREFIX_TAKES_MOVES
    {
        unsigned char seen[PREFIX_PARTS] = {0};
        for (i = 0; i < count * PREFIX_PARTS_PER_ACTION; i++) {
            const int32_t part =
                prefix_parts[actions[i / PREFIX_PARTS_PER_ACTION] * PREFIX_PARTS_PER_ACTION + i % PREFIX_PARTS_PER_ACTION];
            if (!seen[part]) prefix_add_bit(units, PREFIX_FIRST_MOVE_BIT + part, 1);
            seen[part] = 1;
        }
    }
#endif
#if PREFIX_HAS_PATTERNS
    {
        int32_t of_features[PREFIX_FEATURE_SUMS];
        const int table_stage = prefix_sum_features(board, of_features);
        for (i = 0; i < PREFIX_FEATURE_SUMS; i++) sums[i] += of_features[i];
        stage += PREFIX_TABLE_FEATURES ? table_stage * PREFIX_HEADS : 0;
    }
#endif
    for (i = 0; i < PREFIX_UNITS; i++) units[i] = units[i] < 0 ? 0 : units[i] > INT16_MAX ? INT16_MAX : units[i];
    (void)board, (void)actions, (void)count;
    return stage;
}

static inline float prefix_dot(const int32_t *units, const int16_t *row) {
    int32_t sum = 0;
    int i;
    for (i = 0; i < PREFIX_UNITS; i++) sum += units[i] * row[i];
    return (float)sum;
}

/* The value that such sums stand for. */
static inline float prefix_value(const int32_t *sums, int stage) {
    const int head = stage % PREFIX_HEADS;
    const int32_t *units = sums + 1;
#if PREFIX_TABLE_FEATURES
    const float table = (float)sums[0] * prefix_step[stage / PREFIX_HEADS];
#else
    const float table = 0.0f;
#endif
    float net = prefix_output_bias[head];
    int row;
    for (row = head * PREFIX_HIDDEN; row < (head + 1) * PREFIX_HIDDEN; row++) {
        const float hidden =
            prefix_dot(units, &prefix_dense_weight[row * PREFIX_UNITS]) * prefix_dense_step[row] + prefix_dense_bias[row];
        /* The last unit has no ReLU. */
        if (hidden > 0.0f || row % PREFIX_HIDDEN == PREFIX_HIDDEN - 1) net += hidden * prefix_output_weight[row];
    }
    return (table + net * PREFIX_GAIN) * PREFIX_SCALE;
}

/* The value of an unfinished position for `mover`, who has so many legal actions. */
static inline float prefix_current_with(const prefix_position *position, int mover, const int *actions, int count) {
    int32_t sums[PREFIX_WIDTH];
    return prefix_value(sums, prefix_activate(position, mover, actions, count, sums));
}

/* Fills logits[count] for all the legal actions of `mover`. The prior is their softmax. */
static inline void prefix_logits(const prefix_position *position, int mover, const int *actions, int count,
                                 float *logits) {
    int32_t sums[PREFIX_WIDTH];
    int move, i;
    prefix_activate(position, mover, actions, count, sums);
    for (move = 0; move < count; move++) {
        logits[move] = prefix_prior_bias[actions[move]];
        for (i = 0; i < PREFIX_PARTS_PER_ACTION; i++) {
            const int32_t part = prefix_parts[actions[move] * PREFIX_PARTS_PER_ACTION + i];
            logits[move] += prefix_dot(sums + 1, &prefix_prior_weight[part * PREFIX_UNITS]) * prefix_prior_step[part];
        }
    }
}

/* A net that must be told the legal actions has only prefix_current_with. */
#if !PREFIX_TAKES_MOVES
static inline float prefix_current(const prefix_position *position, int mover) {
    return prefix_current_with(position, mover, 0, 0);
}

/* As prefix_activate, for the player to move on a board. */
static inline int prefix_accumulate(const unsigned char *board, int32_t *sums) {
    prefix_position position;
    prefix_start(&position, board);
    return prefix_activate(&position, 1, 0, 0, sums);
}

/* The value of an unfinished position for the player to move. */
static inline float prefix_evaluate(const unsigned char *board) {
    int32_t sums[PREFIX_WIDTH];
    return prefix_value(sums, prefix_accumulate(board, sums));
}
#endif

