/* mla-mpi: the part of a rank that speaks MPI. It writes its rank and the job's size, and then
 * answers each message with those of all ranks. */
#include "train/message.h"

#include <mpi.h>
#include <unistd.h>

constexpr int PAUSE_US = 500;

/* MPI's own wait would spin, on the core that the rank's worker needs. */
static void wait_for(MPI_Request *request) {
  for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
    g_usleep(PAUSE_US);
}

static bool answer(FILE *out, const GByteArray *own, int ranks) {
  g_autofree int *sizes = g_new(int, (size_t)ranks);
  g_autofree int *offsets = g_new(int, (size_t)ranks);
  int size = (int)own->len, total = 0;
  MPI_Request request;
  MPI_Iallgather(&size, 1, MPI_INT, sizes, 1, MPI_INT, MPI_COMM_WORLD, &request);
  wait_for(&request);
  for (int rank = 0; rank < ranks; total += sizes[rank++]) {
    if (sizes[rank] > G_MAXINT - total)
      return false;
    offsets[rank] = total;
  }
  g_autofree char *all = g_malloc((size_t)total + 1);
  MPI_Allgatherv(own->data, size, MPI_BYTE, all, sizes, offsets, MPI_BYTE, MPI_COMM_WORLD);
  return message_write(out, all, (guint)total);
}

int main(int count, char **arguments) {
  if (isatty(STDIN_FILENO)) {
    fputs("mla starts this program itself; use: mpirun -n RANKS mla run SPEC\n", stderr);
    return 2;
  }
  /* What the library prints must not pass for an answer. */
  int answers = dup(STDOUT_FILENO);
  FILE *out = answers < 0 ? nullptr : fdopen(answers, "wb");
  if (!out)
    return 2;
  dup2(STDERR_FILENO, STDOUT_FILENO);
  int place[2];
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &place[0]);
  MPI_Comm_size(MPI_COMM_WORLD, &place[1]);
  g_autoptr(GByteArray) own = g_byte_array_new();
  bool sound = fwrite(place, sizeof place, 1, out) == 1 && fflush(out) == 0;
  while (sound && message_read(stdin, g_byte_array_set_size(own, 0)))
    sound = answer(out, own, place[1]);
  fclose(out);
  MPI_Finalize();
  return 0;
}
