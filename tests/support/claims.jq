# What the claims in .expected files can use, beside jq's own functions.

def within($value; $margin):
  (. - $value | fabs) <= $margin or error("\(.) is not within \($margin) of \($value)");
def near($value; $share): within($value; $share * ($value | fabs));
def H($n): reduce range(1; $n + 1) as $k (0; . + 1 / $k);
# jq gives null for a missing key too.
def has_null($key): has($key) and .[$key] == null;

# For the runner: prints nothing if the claim gives one or more values, and all are true.
def check($line; claim):
  (try [claim] catch [.]) | select(length == 0 or any(. != true))
  | "the claim on line \($line) gave \(.)";
