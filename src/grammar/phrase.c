#include "grammar/phrase.h"

#include "grammar/precedence.h"

/* A phrase's tokens, where they stand in a listing. */
typedef struct {
  size_t listing;
  ListingPoint start, last, end; /* `last` is the start of its last token */
} PhraseOccurrence;

static bool has_tokens_at(CTokens text, size_t first, CTokens phrase) {
  for (size_t k = 0; k < phrase.count; k++)
    if (!tokens_equal(&text.items[first + k], &phrase.items[k]))
      return false;
  return true;
}

static bool is_strictly_inside(ListingPoint point, ListingPoint start, ListingPoint end) {
  return point_is_before(start, point) && point_is_before(point, end);
}

/* As "i < n" does in "i < n - 1". */
static bool cuts_range(const Listing *listing, PhraseOccurrence found) {
  for (size_t k = 0; k < listing->range_count; k++) {
    SourceRange range = listing->ranges[k];
    if ((point_is_before(range.start, found.start) &&
         is_strictly_inside(range.end, found.start, found.end)) ||
        (point_is_before(found.end, range.end) &&
         is_strictly_inside(range.start, found.start, found.end)))
      return true;
  }
  return false;
}

static bool starts_with_range(const Listing *listing, PhraseOccurrence found) {
  for (size_t k = 0; k < listing->range_count; k++)
    if (points_equal(listing->ranges[k].start, found.start) &&
        !point_is_before(found.end, listing->ranges[k].end))
      return true;
  return false;
}

static bool is_repeated(const Listing *listing, PhraseOccurrence found) {
  for (size_t k = 0; k < listing->range_count; k++)
    if (listing->ranges[k].is_repeated && points_equal(listing->ranges[k].start, found.start))
      return true;
  return false;
}

/* Null if the phrase has no code. */
static const Mark *leftmost_mark(const Grammar *grammar, PhraseOccurrence found) {
  const Mark *leftmost = nullptr;
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++)
    if (mark_is_between(mark, found.listing, found.start, found.last) &&
        (!leftmost || point_is_before(mark_point(mark), mark_point(leftmost))))
      leftmost = mark;
  return leftmost;
}

/* Each copy of a template counts, but not a lambda within the phrase: only the functions that have
 * code at its leftmost place. Marks come in an order in which their code can first run. */
static void flag_marks(const Grammar *grammar, PhraseOccurrence found, const Mark *leftmost,
                       bool *matched) {
  const Mark *leader = nullptr;
  for (const Mark *mark = grammar->marks; mark < grammar->marks + grammar->mark_count; mark++) {
    if (!mark_is_between(mark, found.listing, found.start, found.last))
      continue;
    leader = leader && leader->scope == mark->scope ? leader : mark;
    if (points_equal(mark_point(mark), mark_point(leftmost)))
      matched[leader - grammar->marks] = true;
  }
}

static bool match_in_listing(const Grammar *grammar, size_t index, CTokens phrase, bool *matched,
                             Mark *hidden) {
  g_autoptr(Arena) scratch = arena_new();
  const Listing *listing = &grammar->listings[index];
  CTokens text = tokens_of(scratch, listing->text);
  bool has_match = false;
  for (size_t at = 0; at + phrase.count <= text.count; at++) {
    if (!has_tokens_at(text, at, phrase))
      continue;
    const CToken *first = &text.items[at], *last = first + phrase.count - 1;
    PhraseOccurrence found = {index, first->start, last->start, last->start};
    found.end.column += (uint32_t)last->length;
    if (cuts_range(listing, found) ||
        !(starts_with_range(listing, found) || precedence_is_whole(text, at, phrase)))
      continue;
    const Mark *leftmost = leftmost_mark(grammar, found);
    bool is_parsed = listing->range_count && !first->in_directive;
    if (is_parsed ? leftmost && is_repeated(listing, found)
                  : precedence_is_in_macro(grammar, index, text, at, leftmost != nullptr)) {
      *hidden = (Mark){.listing = index, .line = found.start.line};
    } else if (leftmost) {
      flag_marks(grammar, found, leftmost, matched);
      has_match = true;
    }
  }
  return has_match;
}

bool phrase_match(const Grammar *grammar, const char *phrase, bool *matched, Mark *hidden) {
  g_autoptr(Arena) scratch = arena_new();
  CTokens wanted = tokens_of(scratch, phrase);
  bool has_match = false;
  for (size_t listing = 0; wanted.count && listing < grammar->listing_count; listing++)
    has_match |= match_in_listing(grammar, listing, wanted, matched, hidden);
  return has_match;
}
