# The baseline for the general parser: Marpa, through its thin interface to the C library.
# It only recognizes the words on its input, one a line, and prints its time.
use strict;
use Marpa::R2;

my $grammar = Marpa::R2::Thin::G->new({if => 1});
$grammar->force_valued();
my %symbol = map { $_ => $grammar->symbol_new() } qw(S a b);
$grammar->start_symbol_set($symbol{S});
$grammar->rule_new($symbol{S}, [@symbol{split //}]) for 'aSa', 'bSb', '';
$grammar->precompute();

my $start = (times)[0];
while (my $word = <STDIN>) {
    chomp $word;
    my $recognizer = Marpa::R2::Thin::R->new($grammar);
    $recognizer->start_input();
    for (split //, $word) {
        $recognizer->alternative($symbol{$_}, 1, 1);
        $recognizer->earleme_complete();
    }
    Marpa::R2::Thin::B->new($recognizer, $recognizer->latest_earley_set()) or die 'no parse';
}
printf "[%f]\n", (times)[0] - $start;
