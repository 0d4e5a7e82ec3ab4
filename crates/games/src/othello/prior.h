
static inline void prefix_logits(const prefix_position *position, int mover, const int *actions, int count,
                                 float *logits) {
    int move, i;
    for (move = 0; move < count; move++) {
        prefix_position after = *position;
        int32_t sum = 0;
        prefix_play(&after, mover, actions[move]);
        for (i = 0; i < PREFIX_LOOKUPS; i++) {
            sum += prefix_prior_table[after.features[2 - mover][i] + prefix_after_shifts[position->marked]];
        }
        logits[move] = (float)sum * prefix_prior_step[0];
    }
}
