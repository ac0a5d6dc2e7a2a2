#include "train/cluster.h"

#include "train/message.h"

#include <sys/wait.h>

static bool was_launched_with_others(void) {
  const char *size = g_getenv("OMPI_COMM_WORLD_SIZE");
  size = size ? size : g_getenv("PMI_SIZE");
  size = size || !g_getenv("PMIX_RANK") ? size : g_getenv("SLURM_STEP_NUM_TASKS");
  return size && g_ascii_strtoull(size, nullptr, 10) > 1;
}

/* The relay finishes with MPI once its input ends, and the launcher must see it do so. */
static void leave(void *object) {
  const Cluster *cluster = object;
  fclose(cluster->to_relay);
  fclose(cluster->from_relay);
  waitpid(cluster->relay, nullptr, 0);
}

Cluster *cluster_join(Arena *arena, Diagnostics *diagnostics) {
  if (!was_launched_with_others())
    return nullptr;
  g_autofree char *program = g_file_read_link("/proc/self/exe", nullptr);
  g_autofree char *path = g_canonicalize_filename("../mla-mpi", program);
  Cluster *cluster = ARENA_NEW(arena, Cluster);
  int input = -1, output = -1;
  if (!g_spawn_async_with_pipes(nullptr, (char *[]){path, nullptr}, nullptr,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, nullptr,
                                nullptr, &cluster->relay, &input, &output, nullptr, nullptr)) {
    diagnose_error(diagnostics, NO_SPAN, "this mla was built without MPI: there is no %s", path);
    return nullptr;
  }
  cluster->to_relay = fdopen(input, "wb");
  cluster->from_relay = fdopen(output, "rb");
  arena_own(arena, cluster, leave);
  int place[2];
  if (fread(place, sizeof place, 1, cluster->from_relay) != 1) {
    diagnose_error(diagnostics, NO_SPAN, "MPI could not be started");
    return nullptr;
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
