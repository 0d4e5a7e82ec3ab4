// A starter for an Othello player on any board, over Plyground's line protocol. Write your own `evaluate`.
//
//     g++ -O2 -o starter examples/othello_minimax.cpp
//     plyground eval --game othello:rows=6,cols=10 --player 'external:protocol=line,cmd="./starter 3"' --player random
//
// The argument is the depth of the search.

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

struct Position {
    int rows = 0, cols = 0;
    // Row by row from the top left: 1 for the player to move, -1 for the opponent, 0 for an empty cell.
    std::vector<int> cells;

    int at(int row, int col) const {
        return row >= 0 && row < rows && col >= 0 && col < cols ? cells[row * cols + col] : 0;
    }

    // The mover's discs less the opponent's.
    int margin() const {
        int sum = 0;
        for (int cell : cells) sum += cell;
        return sum;
    }
};

// How good an unfinished position is for the player to move. Stay within +-WIN.
// Counting discs is a poor guide: try corners, or the number of legal moves.
double evaluate(const Position &position) {
    return position.margin();
}

const double WIN = 1e6;
long long nodes = 0;

// The same board with the other player to move.
Position passed(Position position) {
    for (int &cell : position.cells) cell = -cell;
    return position;
}

struct Move {
    int cell;
    Position after;
};

std::vector<Move> legal_moves(const Position &position) {
    std::vector<Move> moves;
    for (int cell = 0; cell < position.rows * position.cols; cell++) {
        if (position.cells[cell] != 0) continue;
        const int row = cell / position.cols, col = cell % position.cols;
        std::vector<int> flips;
        for (int down = -1; down <= 1; down++) {
            for (int across = -1; across <= 1; across++) {
                int steps = 1;
                while (position.at(row + steps * down, col + steps * across) == -1) steps++;
                if (position.at(row + steps * down, col + steps * across) != 1) continue;
                while (--steps > 0) flips.push_back(cell + steps * (down * position.cols + across));
            }
        }
        if (flips.empty()) continue;
        Position after = position;
        after.cells[cell] = 1;
        for (int flip : flips) after.cells[flip] = 1;
        moves.push_back({cell, passed(after)});
    }
    return moves;
}

// The position's value for the player to move. What one side gains the other loses, so a sign does the minimising.
double minimax(const Position &position, int depth) {
    nodes++;
    const std::vector<Move> moves = legal_moves(position);
    if (moves.empty() && legal_moves(passed(position)).empty()) return WIN * position.margin();
    if (depth == 0) return evaluate(position);
    if (moves.empty()) return -minimax(passed(position), depth);
    double best = -1e30;
    for (const Move &move : moves) best = std::max(best, -minimax(move.after, depth - 1));
    return best;
}

// From text like "----/-OX-/-XO-/---- X".
Position read_position(std::istream &text) {
    std::string board;
    char mover = 'X';
    text >> board >> mover;
    Position position;
    for (char symbol : board) {
        if (symbol != '/') position.cells.push_back(symbol == '-' ? 0 : symbol == mover ? 1 : -1);
    }
    position.rows = 1 + static_cast<int>(std::count(board.begin(), board.end(), '/'));
    position.cols = static_cast<int>(position.cells.size()) / position.rows;
    return position;
}

int main(int argc, char **argv) {
    const int depth = std::max(argc > 1 ? std::atoi(argv[1]) : 3, 1);
    Position position;
    for (std::string line, word; std::getline(std::cin, line);) {
        std::istringstream words(line);
        words >> word;
        if (word == "position") position = read_position(words);
        if (word != "go") continue;
        nodes = 0;
        int best_cell = 0;
        double best = -1e30;
        for (const Move &move : legal_moves(position)) {
            const double value = -minimax(move.after, depth - 1);
            if (value > best) best = value, best_cell = move.cell;
        }
        // std::endl flushes the answer. For output of your own, use std::cerr.
        const char column = static_cast<char>('a' + best_cell % position.cols);
        std::cout << column << best_cell / position.cols + 1 << ' ' << best << ' ' << nodes << std::endl;
    }
}
