/* Adds a feature's weights to `sums`. */
static inline void prefix_add(int32_t *sums, int stage, int32_t feature) {
    const int16_t *row = &prefix_table[((int32_t)stage * PREFIX_FEATURES + feature) * PREFIX_WIDTH];
    int i;
    for (i = 0; i < PREFIX_WIDTH; i++) sums[i] += row[i];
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
        float hidden = (float)sums[i] * prefix_step[stage] + prefix_hidden_bias[stage * PREFIX_WIDTH + i];
        if (hidden > 0.0f) value += hidden * prefix_output[stage * PREFIX_WIDTH + i];
    }
    return value * PREFIX_SCALE;
#endif
}

/* The value of an unfinished position for the player to move. */
static inline float prefix_evaluate(const unsigned char *board) {
    int32_t sums[PREFIX_WIDTH];
    return prefix_value(sums, prefix_accumulate(board, sums));
}
