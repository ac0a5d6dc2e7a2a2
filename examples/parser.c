/* Evaluates a formula such as "2*(3 + 4)" by recursive descent, modulo 2^64. */

unsigned long evaluate(const char *text);

static const char *at;

static char peek(void) {
  while (*at == ' ')
    at++;
  return *at;
}

static unsigned long sum(void);

static unsigned long factor(void) {
  unsigned long value = 0;
  if (peek() == '(') {
    at++;
    value = sum();
    at += peek() == ')';
    return value;
  }
  while (*at >= '0' && *at <= '9')
    value = 10 * value + (unsigned long)(*at++ - '0');
  return value;
}

static unsigned long product(void) {
  unsigned long value = factor();
  while (peek() == '*') {
    at++;
    value *= factor();
  }
  return value;
}

static unsigned long sum(void) {
  unsigned long value = product();
  while (peek() == '+' || peek() == '-')
    value += *at++ == '+' ? product() : -product();
  return value;
}

unsigned long evaluate(const char *text) {
  at = text;
  return sum();
}
