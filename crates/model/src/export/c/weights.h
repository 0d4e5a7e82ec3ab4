/* Adds a feature's weights to `sums`. */
static inline void prefix_add(int32_t *sums, int stage, int32_t feature) {
    const int16_t *row = &prefix_table[((int32_t)(stage % PREFIX_TABLES) * PREFIX_FEATURES + feature) * PREFIX_UNITS];
    int i;
    for (i = 0; i < PREFIX_UNITS; i++) sums[i] += row[i];
}

/* Fills sums[PREFIX_WIDTH] with the integer sums of a board's weights, and returns its stage. */
static inline int prefix_accumulate(const unsigned char *board, int32_t *sums);

/* The value that such sums stand for. */
static inline float prefix_value(const int32_t *sums, int stage) {
#if PREFIX_WIDTH == 1
    return (float)sums[0] * prefix_step[stage] * PREFIX_SCALE;
#else
    float value = prefix_output_bias[stage];
    int i;
    for (i = 0; i < PREFIX_WIDTH; i++) {
        const int unit = stage * PREFIX_UNITS + i % PREFIX_UNITS;
        const float hidden = (float)sums[i] * prefix_step[stage % PREFIX_TABLES] + prefix_hidden_bias[unit];
        value += (hidden > 0.0f ? hidden : 0.0f) * prefix_output[unit] + hidden * prefix_skip[unit];
    }
    return value * PREFIX_SCALE;
#endif
}

/* The value of an unfinished position for the player to move. */
static inline float prefix_evaluate(const unsigned char *board) {
    int32_t sums[PREFIX_WIDTH];
    return prefix_value(sums, prefix_accumulate(board, sums));
}

/* A board that follows moves by difference. It may be copied. The top of this file explains its codes and `mover`. */
typedef struct prefix_position prefix_position;

/* Sets up a position from a board. */
static inline void prefix_start(prefix_position *position, const unsigned char *board);

/* Gives one cell another code. To take a move back, set its cells back. */
static inline void prefix_set(prefix_position *position, int cell, int code);

/* The value of an unfinished position for `mover`, who is to move. */
static inline float prefix_current(const prefix_position *position, int mover);

/* Fills logits[count] for so many legal actions of `mover`. The prior is their softmax. */
static inline void prefix_logits(const prefix_position *position, int mover, const int *actions, int count,
                                 float *logits);
