
/* As prefix_evaluate, on a board of any size. */
static inline float prefix_evaluate_sized(const unsigned char *board, int rows, int cols) {
    int32_t sums[PREFIX_WIDTH];
    return prefix_value(sums, prefix_accumulate_sized(board, rows, cols, sums));
}

/* A stone changes its own cell and those within reach on four lines, for both players. */
#define PREFIX_MOST_CHANGES (2 + 16 * PREFIX_REACH)

/* Index 0 is for player 1, and 1 for player 2. */
struct prefix_position {
    unsigned char board[PREFIX_ROWS * PREFIX_COLS];
    /* For each cell: its window on each line, and its four shapes as one number. */
    int32_t windows[PREFIX_ROWS * PREFIX_COLS][4][2];
    int32_t packed[PREFIX_ROWS * PREFIX_COLS][2];
    /* The accumulator for each player to move. */
    int32_t sums[2][PREFIX_WIDTH];
};

/* The combination of a player at some cell went from `before` to `after`. */
typedef struct {
    int player, before, after;
} prefix_change;

/* How many cells within reach lie on the board, going one way along a line. */
static inline int prefix_room(int cell, int line, int way) {
    static const int downs[4] = {0, 1, 1, -1}, acrosses[4] = {1, 0, 1, 1};
    const int row = cell / PREFIX_COLS, col = cell % PREFIX_COLS, down = way * downs[line], across = way * acrosses[line];
    const int rows = down > 0 ? PREFIX_ROWS - 1 - row : down < 0 ? row : PREFIX_REACH;
    const int cols = across > 0 ? PREFIX_COLS - 1 - col : across < 0 ? col : PREFIX_REACH;
    const int room = rows < cols ? rows : cols;
    return room < PREFIX_REACH ? room : PREFIX_REACH;
}

/* Lists what giving a cell this code changes, and returns how many changes there are. `kept` is null, or else
 * `position` itself, whose windows and shapes then follow. */
static inline int prefix_changes(const prefix_position *position, int cell, int code, prefix_position *kept,
                                 prefix_change *changes) {
    static const int32_t digits[3][2] = {{0, 0}, {1, 2}, {2, 1}};
    static const int steps[4] = {1, PREFIX_COLS, PREFIX_COLS + 1, 1 - PREFIX_COLS};
    const int old = position->board[cell];
    int32_t own[2] = {0, 0}, place = 1;
    int count = 0, line, offset, player;
    for (line = 0; line < 4; line++, place *= PREFIX_SHAPES) {
        const int last = prefix_room(cell, line, 1);
        for (offset = -prefix_room(cell, line, -1); offset <= last; offset++) {
            const int other = cell + offset * steps[line];
            for (player = 0; player < 2; player++) {
                const int32_t was = position->windows[other][line][player], packed = position->packed[other][player];
                const int32_t window =
                    was + (digits[code][player] - digits[old][player]) * prefix_powers[PREFIX_REACH - offset];
                const int32_t repacked = packed + (prefix_shapes[window] - prefix_shapes[was]) * place;
                if (kept) kept->windows[other][line][player] = window;
                if (offset == 0) {
                    own[player] += prefix_shapes[window] * place;
                    continue;
                }
                if (kept) kept->packed[other][player] = repacked;
                /* Written always and counted only if it differs, since a branch here is often mispredicted. */
                changes[count].player = player;
                changes[count].before = prefix_combinations[packed];
                changes[count].after = prefix_combinations[repacked];
                count += changes[count].before != changes[count].after;
            }
        }
    }
    for (player = 0; player < 2; player++) {
        changes[count].player = player;
        changes[count].before = prefix_combinations[position->packed[cell][player]];
        changes[count].after = prefix_combinations[own[player]];
        count += changes[count].before != changes[count].after;
        if (kept) kept->packed[cell][player] = own[player];
    }
    return count;
}

/* Writes to `out` the accumulator for `mover` after these changes. */
static inline void prefix_apply(const prefix_position *position, int mover, const prefix_change *changes, int count,
                                int32_t *out) {
    int32_t sums[PREFIX_WIDTH];
    int at, i;
    for (i = 0; i < PREFIX_WIDTH; i++) sums[i] = position->sums[mover - 1][i];
    for (at = 0; at < count; at++) {
        const int side = changes[at].player != mover - 1;
        const int32_t *before = &prefix_folded[(2 * changes[at].before + side) * PREFIX_WIDTH];
        const int32_t *after = &prefix_folded[(2 * changes[at].after + side) * PREFIX_WIDTH];
        for (i = 0; i < PREFIX_WIDTH; i++) sums[i] += after[i] - before[i];
    }
    for (i = 0; i < PREFIX_WIDTH; i++) out[i] = sums[i];
}

static inline void prefix_set(prefix_position *position, int cell, int code) {
    prefix_change changes[PREFIX_MOST_CHANGES];
    const int count = prefix_changes(position, cell, code, position, changes);
    position->board[cell] = (unsigned char)code;
    prefix_apply(position, 1, changes, count, position->sums[0]);
    prefix_apply(position, 2, changes, count, position->sums[1]);
}

static inline void prefix_start(prefix_position *position, const unsigned char *board) {
    int cell, line, offset;
    for (cell = 0; cell < PREFIX_ROWS * PREFIX_COLS; cell++) {
        int32_t packed = 0, place = 1;
        for (line = 0; line < 4; line++, place *= PREFIX_SHAPES) {
            int32_t window = PREFIX_WINDOWS - 1;
            for (offset = -prefix_room(cell, line, -1); offset <= prefix_room(cell, line, 1); offset++) {
                window -= 2 * prefix_powers[PREFIX_REACH + offset];
            }
            position->windows[cell][line][0] = position->windows[cell][line][1] = window;
            packed += prefix_shapes[window] * place;
        }
        position->packed[cell][0] = position->packed[cell][1] = packed;
        position->board[cell] = 0;
    }
    prefix_accumulate(position->board, position->sums[0]);
    prefix_accumulate(position->board, position->sums[1]);
    for (cell = 0; cell < PREFIX_ROWS * PREFIX_COLS; cell++) {
        if (board[cell]) prefix_set(position, cell, board[cell]);
    }
}

static inline float prefix_current(const prefix_position *position, int mover) {
    return prefix_value(position->sums[mover - 1], 0);
}

/* The value for the opponent after `mover` plays in an empty cell, if that does not end the game. It leaves the
 * position as it is, and so is quicker at the leaves of a search than setting the cell and setting it back. */
static inline float prefix_after(const prefix_position *position, int mover, int cell) {
    prefix_change changes[PREFIX_MOST_CHANGES];
    int32_t sums[PREFIX_WIDTH];
    prefix_apply(position, 3 - mover, changes, prefix_changes(position, cell, mover, 0, changes), sums);
    return prefix_value(sums, 0);
}

/* The shape of this rank, strongest first, in a player's combination at a cell. */
static inline int prefix_shape_at(const prefix_position *position, int cell, int player, int rank) {
    return prefix_members[4 * prefix_combinations[position->packed[cell][player]] + rank];
}

/* The weight of a combination that a move loses (`kind` is even) or gains, for the mover (below 2) or the opponent. */
static inline int32_t prefix_effect(const int16_t *weights, int kind, int combination) {
    const unsigned char *shapes = &prefix_members[4 * combination];
    return shapes[0] >= PREFIX_THREE ? weights[(kind * PREFIX_SHAPES + shapes[0]) * PREFIX_SHAPES + shapes[1]] : 0;
}

static inline void prefix_logits(const prefix_position *position, int mover, const int *actions, int count,
                                 float *logits) {
    const int own = mover - 1, other = 2 - mover;
    const int16_t *weights, *pairs, *edges;
    int urgency = 4, cell, player, move, i;
    /* The mover's five is the most pressing, then the opponent's, then each one's open four. */
    for (cell = 0; cell < PREFIX_ROWS * PREFIX_COLS; cell++) {
        for (player = 0; player < 2; player++) {
            const int here = 2 * (PREFIX_SHAPES - 1 - prefix_shape_at(position, cell, player, 0)) + (player != own);
            if (here < urgency) urgency = here;
        }
    }
    weights = &prefix_prior_table[urgency * PREFIX_PER_URGENCY];
    pairs = weights + 2 * PREFIX_COMBINATIONS;
    edges = pairs + PREFIX_SHAPES * PREFIX_SHAPES;
    for (move = 0; move < count; move++) {
        const int at = actions[move];
        const int attack = prefix_shape_at(position, at, own, 0), defence = prefix_shape_at(position, at, other, 0);
        int32_t sum = weights[2 * prefix_combinations[position->packed[at][own]]] +
                      weights[2 * prefix_combinations[position->packed[at][other]] + 1] +
                      pairs[attack * PREFIX_SHAPES + defence] + edges[prefix_edge_distances[at]];
        if (attack >= PREFIX_THREE || defence >= PREFIX_THREE || prefix_shape_at(position, at, own, 1) >= PREFIX_TWO) {
            prefix_change changes[PREFIX_MOST_CHANGES];
            for (i = prefix_changes(position, at, mover, 0, changes) - 1; i >= 0; i--) {
                const int kind = 2 * (changes[i].player != own);
                sum += prefix_effect(edges + PREFIX_EDGE_DISTANCES, kind, changes[i].before);
                sum += prefix_effect(edges + PREFIX_EDGE_DISTANCES, kind + 1, changes[i].after);
            }
        }
        logits[move] = (float)sum * prefix_prior_step[0];
    }
}
