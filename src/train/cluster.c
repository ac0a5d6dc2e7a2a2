#include "train/cluster.h"

#include "train/message.h"

#include <sys/wait.h>

static bool was_launched_with_others(void) {
  const char *size = g_getenv("OMPI_COMM_WORLD_SIZE");
  size = size ? size : g_getenv("PMI_SIZE");
  size = size || !g_getenv("PMIX_RANK") ? size : g_getenv("SLURM_STEP_NUM_TASKS");
  return size && g_ascii_strtoull(size, NULL, 10) > 1;
}

/* The relay finishes with MPI once its input ends, and the launcher must see it do so. */
static void leave(void *object) {
  const Cluster *cluster = object;
  fclose(cluster->to_relay);
  fclose(cluster->from_relay);
  waitpid(cluster->relay, NULL, 0);
}

Cluster *cluster_join(Arena *arena, Diagnostics *diagnostics) {
  if (!was_launched_with_others())
    return NULL;
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *path = g_canonicalize_filename("../mla-mpi", program);
  Cluster *cluster = ARENA_NEW(arena, Cluster);
  int input = -1, output = -1;
  if (!g_spawn_async_with_pipes(NULL, (char *[]){path, NULL}, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL,
                                NULL, &cluster->relay, &input, &output, NULL, NULL)) {
    diagnose_error(diagnostics, NO_SPAN, "this mla was built without MPI: there is no %s", path);
    return NULL;
  }
  cluster->to_relay = fdopen(input, "wb");
  cluster->from_relay = fdopen(output, "rb");
  arena_own(arena, cluster, leave);
  int place[2];
  if (fread(place, sizeof place, 1, cluster->from_relay) != 1) {
    diagnose_error(diagnostics, NO_SPAN, "MPI could not be started");
    return NULL;
  }
  cluster->rank = (size_t)place[0];
  cluster->size = (size_t)place[1];
  return cluster;
}

bool cluster_gather(const Cluster *cluster, GByteArray *bytes) {
  bool sent = message_write(cluster->to_relay, bytes->data, bytes->len);
  g_byte_array_set_size(bytes, 0);
  return sent && message_read(cluster->from_relay, bytes);
}
