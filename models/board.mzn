% Mastermind with lies in MiniZinc. README.md gives the same model as mathematics.
% Run it: minizinc --solver gecode --all-solutions board.mzn mis-scored.dzn

int: pegs;
int: symbols;
int: rows;
int: lies;        % at most this many rows are wrong
bool: repeats;    % whether the secret may repeat a symbol

set of int: Place = 1..pegs;
set of int: Symbol = 1..symbols;
set of int: Row = 1..rows;

array[Row, Place] of 0..symbols: guess;   % 0 is a hole, which matches nothing
array[Row] of int: exact;                 % in both, -1 is a half that is not known
array[Row] of int: misplaced;

array[Place] of var Symbol: code;
array[Row] of var bool: lie;
array[Symbol] of var 0..pegs: held = [sum(i in Place)(code[i] = s) | s in Symbol];

function var int: in_place(Row: r) = sum(i in Place)(code[i] = guess[r, i]);

function var int: shared(Row: r) =
  sum(s in Symbol, k in 1..sum(i in Place)(guess[r, i] = s))(held[s] >= k);

predicate is_true(Row: r) =
  (exact[r] < 0 \/ in_place(r) = exact[r]) /\
  (misplaced[r] < 0 \/ shared(r) - in_place(r) = misplaced[r]);

constraint repeats \/ forall(s in Symbol)(held[s] <= 1);
constraint forall(r in Row)(lie[r] <-> not is_true(r));
constraint sum(r in Row)(lie[r]) <= lies;

solve :: int_search(code, input_order, indomain_min) satisfy;

output ["code = \(code); wrong_rows = \([r | r in Row where fix(lie[r])]);\n"];
