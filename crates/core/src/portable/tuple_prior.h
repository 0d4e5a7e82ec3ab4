
static inline void prefix_logits(const prefix_position *position, int mover, const int *actions, int count,
                                 float *logits) {
    int move;
    for (move = 0; move < count; move++) {
        int32_t sum = 0, i;
        for (i = prefix_concerns_ends[actions[move]]; i < prefix_concerns_ends[actions[move] + 1]; i += 2) {
            sum += prefix_prior_table[position->features[mover - 1][prefix_concerns[i]] + prefix_concerns[i + 1]];
        }
        logits[move] = (float)sum * prefix_prior_step[0];
    }
}
