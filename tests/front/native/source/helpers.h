#define SQUARE(x) ((x) * (x))
#define NEGATIVE(x) -x
#define WHEN(test, x) ((test) ? (x) : 0)
#define TWICE(statement) statement, statement
