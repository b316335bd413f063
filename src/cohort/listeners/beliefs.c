#include "cohort/listeners/beliefs.h"

/* Words this far under the leader add less to the total than its rounding does. */
static const double NEGLIGIBLE = -30;
static const Contest NO_CONTEST = {
    .leader = NO_WORD, .strength = -INFINITY, .top_scorer = NO_WORD, .top_score = -INFINITY};

static void enter(Contest *contest, int word, double score, double strength) {
  if (score > contest->top_score) {
    contest->top_scorer = word;
    contest->top_score = score;
  }
  if (strength <= contest->strength) return;
  contest->leader = word;
  contest->strength = strength;
}

static void add_term(Contest *contest, double strength) {
  const double exponent = strength - contest->strength;
  if (!(exponent > NEGLIGIBLE)) return;
  const double term = expf((float)exponent);
  contest->total += term;
  contest->spread += term * exponent;
}

Belief belief_form(const Candidates *candidates, const double *scores, int phones_heard) {
  Belief self = {.all = NO_CONTEST, .whole = NO_CONTEST};
  for (int i = 0; i < candidates->count; i++) {
    const double strength = scores[i] + candidates->priors[i];
    enter(&self.all, candidates->words[i], scores[i], strength);
    if (candidates->lengths[i] == phones_heard)
      enter(&self.whole, candidates->words[i], scores[i], strength);
  }
  for (int i = 0; i < candidates->count; i++) {
    const double strength = scores[i] + candidates->priors[i];
    add_term(&self.all, strength);
    if (candidates->lengths[i] == phones_heard) add_term(&self.whole, strength);
  }
  return self;
}

static Contest joined(Contest earlier, Contest later) {
  Contest best = later.strength > earlier.strength ? later : earlier;
  const Contest other = later.strength > earlier.strength ? earlier : later;
  if (other.leader == NO_WORD) return best;
  const double gap = other.strength - best.strength;
  best.total += exp(gap) * other.total;
  best.spread += exp(gap) * (other.spread + gap * other.total);
  const Contest *top = later.top_score > earlier.top_score ? &later : &earlier;
  best.top_scorer = top->top_scorer;
  best.top_score = top->top_score;
  return best;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void join_contests(void *earlier, void *later, int *count,
                          MPI_Datatype *type G_GNUC_UNUSED) {
  const Contest *from = earlier;
  Contest *into = later;
  for (int i = 0; i < *count; i++) into[i] = joined(from[i], into[i]);
}

void beliefs_join(MPI_Comm comm, Belief *beliefs, int count) {
  MPI_Datatype contest = MPI_DATATYPE_NULL;
  MPI_Op join = MPI_OP_NULL;
  MPI_Type_contiguous(sizeof(Contest), MPI_BYTE, &contest);
  MPI_Type_commit(&contest);
  MPI_Op_create(join_contests, false, &join);
  MPI_Allreduce(MPI_IN_PLACE, beliefs, 2 * count, contest, join, comm);
  MPI_Op_free(&join);
  MPI_Type_free(&contest);
}
