/* The file is a header, sets of term tallies, then buckets of keys. The kernel writes it back when
 * it likes, so only a restart of the machine can lose anything. The header tells the boot in which
 * it was written, and how far the file was last synced. */
#include "index/similar/candidates.h"
#include "base/boot.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC G_GUINT64_CONSTANT (0x3173746e6968776e) /* "nwhints1" */
#define HEADER_SIZE 128
#define SLOTS NEWS_CANDIDATES_FOUND_MAX
#define ITEMS_FOR_KEY 6
#define KEYS_FOR_ITEM 16 /* on average, for sizing */
#define BUCKETS_MIN 1024
#define WAYS 4
#define SETS_MIN 8192
#define SETS_MAX 65536
#define UNSYNCED_MIN 4096

typedef struct
{
  guint64 magic;
  guint64 buckets;
  guint64 used; /* slots */
  guint64 items;
  gint64 last;
  gint64 synced;
  char boot[40];
} Header;

/* Two cache lines. Slots fill from the front, and the newest is the last. */
typedef struct
{
  guint16 count;
  guint16 checks[SLOTS];
  guint32 items[SLOTS];
} Bucket;

G_STATIC_ASSERT (sizeof (Bucket) == 128 && sizeof (Header) <= HEADER_SIZE);

struct NewsCandidates
{
  char *path;
  char boot[40];
  ino_t inode;
  gsize size;
  Header *header; /* the mapping, or NULL */
  NewsTermTally *tallies;
  guint64 sets;
  Bucket *buckets;
};

static guint64
sets_for (guint64 buckets)
{
  return CLAMP (buckets / 8 * 8, SETS_MIN, SETS_MAX);
}

static gsize
size_for (guint64 buckets)
{
  return HEADER_SIZE + sets_for (buckets) * WAYS * sizeof (NewsTermTally)
         + buckets * sizeof (Bucket);
}

NewsCandidates *
news_candidates_new (const char *store_dir)
{
  NewsCandidates *candidates = g_new0 (NewsCandidates, 1);
  candidates->path = g_build_filename (store_dir, "hints", NULL);

  g_autofree char *boot = news_boot_id ();
  g_strlcpy (candidates->boot, boot, sizeof candidates->boot);
  return candidates;
}

static void
unmap (NewsCandidates *candidates)
{
  if (candidates->header != NULL)
    munmap (g_steal_pointer (&candidates->header), candidates->size);
}

void
news_candidates_free (NewsCandidates *candidates)
{
  unmap (candidates);
  g_free (candidates->path);
  g_free (candidates);
}

static gboolean
map (NewsCandidates *candidates, int fd, GError **error)
{
  struct stat status;
  void *start = MAP_FAILED;
  if (fstat (fd, &status) == 0)
    start = mmap (NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (start == MAP_FAILED)
    return news_fail_errno (error, "Cannot map %s", candidates->path);
  madvise (start, status.st_size, MADV_RANDOM);
  candidates->header = start;
  candidates->size = status.st_size;
  candidates->inode = status.st_ino;
  return TRUE;
}

static void
locate_tables (NewsCandidates *candidates)
{
  candidates->sets = sets_for (candidates->header->buckets);
  candidates->tallies = (NewsTermTally *) ((char *) candidates->header + HEADER_SIZE);
  candidates->buckets = (Bucket *) (candidates->tallies + candidates->sets * WAYS);
}

gboolean
news_candidates_reset (NewsCandidates *candidates, guint64 items, GError **error)
{
  guint64 buckets = MAX (items * KEYS_FOR_ITEM * 2 / SLOTS, BUCKETS_MIN);
  unmap (candidates);
  /* A new file, so that no old header can outlive its tables. */
  unlink (candidates->path);
  int fd = open (candidates->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return news_fail_errno (error, "Cannot make %s", candidates->path);

  /* A write to a hole of a full disk would be a SIGBUS. */
  errno = posix_fallocate (fd, 0, size_for (buckets));
  gboolean mapped = errno == 0 ? map (candidates, fd, error)
                               : news_fail_errno (error, "Cannot make %s", candidates->path);
  close (fd);
  if (!mapped)
    return FALSE;
  *candidates->header = (Header){ MAGIC, buckets };
  memcpy (candidates->header->boot, candidates->boot, sizeof candidates->boot);
  locate_tables (candidates);
  return TRUE;
}

/* Leaves nothing mapped if the file is missing or is not whole. */
static void
map_existing (NewsCandidates *candidates)
{
  struct stat status;
  gboolean exists = stat (candidates->path, &status) == 0 && status.st_size >= HEADER_SIZE;
  if (exists && candidates->header != NULL && status.st_ino == candidates->inode
      && (gsize) status.st_size == candidates->size)
    return;

  unmap (candidates);
  int fd = exists ? open (candidates->path, O_RDWR | O_CLOEXEC) : -1;
  if (fd < 0)
    return;
  if (map (candidates, fd, NULL))
    {
      const Header *header = candidates->header;
      if (header->magic == MAGIC && header->buckets - BUCKETS_MIN < G_MAXUINT32
          && size_for (header->buckets) == candidates->size)
        locate_tables (candidates);
      else
        unmap (candidates);
    }
  close (fd);
}

gboolean
news_candidates_attach (NewsCandidates *candidates, gint64 last, GError **error)
{
  map_existing (candidates);
  if (candidates->header == NULL)
    return news_candidates_reset (candidates, last, error);

  Header *header = candidates->header;
  if (memcmp (header->boot, candidates->boot, sizeof candidates->boot) != 0)
    {
      header->last = header->synced;
      memcpy (header->boot, candidates->boot, sizeof candidates->boot);
    }
  /* After a rollback, item numbers are given again. */
  header->last = MIN (header->last, last);
  header->synced = MIN (header->synced, last);

  /* Syncing writes most of the file, so it waits for a fixed share of new items. */
  if (header->last - header->synced > MAX (header->last / 4, UNSYNCED_MIN)
      && msync (header, candidates->size, MS_SYNC) == 0)
    header->synced = header->last;
  return TRUE;
}

gboolean
news_candidates_are_full (const NewsCandidates *candidates)
{
  return candidates->header->used * 4 > candidates->header->buckets * SLOTS * 3
         && candidates->header->items * KEYS_FOR_ITEM * 2
                > candidates->header->buckets * SLOTS * 5 / 4;
}

gint64
news_candidates_last (const NewsCandidates *candidates)
{
  return candidates->header->last;
}

guint64
news_candidates_items (const NewsCandidates *candidates)
{
  return candidates->header->items;
}

void
news_candidates_count_item (NewsCandidates *candidates, gint64 item)
{
  candidates->header->items++;
  candidates->header->last = MAX (candidates->header->last, item);
}

static Bucket *
bucket_of (const NewsCandidates *candidates, guint32 key)
{
  return &candidates->buckets[key * candidates->header->buckets >> 32];
}

static void
vacate (NewsCandidates *candidates, Bucket *bucket, guint slot)
{
  guint after = --bucket->count - slot;
  memmove (bucket->checks + slot, bucket->checks + slot + 1, after * sizeof *bucket->checks);
  memmove (bucket->items + slot, bucket->items + slot + 1, after * sizeof *bucket->items);
  candidates->header->used--;
}

/* The oldest slot of the key that has the most. */
static guint
least_missed (const Bucket *bucket)
{
  guint best = 0, most = 0;
  for (guint slot = 0; slot < SLOTS; slot++)
    {
      guint same = 0;
      for (guint other = 0; other < SLOTS; other++)
        same += bucket->checks[other] == bucket->checks[slot];
      best = same > most ? slot : best;
      most = MAX (most, same);
    }
  return best;
}

void
news_candidates_add (NewsCandidates *candidates, guint32 key, gint64 item)
{
  Bucket *bucket = bucket_of (candidates, key);
  guint same = 0, oldest = 0;
  bucket->count = MIN (bucket->count, SLOTS);
  for (guint slot = bucket->count; slot-- > 0;)
    if (bucket->checks[slot] == (guint16) key)
      {
        if (bucket->items[slot] == item)
          return;
        same++;
        oldest = slot;
      }
  if (same >= ITEMS_FOR_KEY || bucket->count == SLOTS)
    vacate (candidates, bucket, same >= ITEMS_FOR_KEY ? oldest : least_missed (bucket));
  bucket->checks[bucket->count] = key;
  bucket->items[bucket->count++] = item;
  candidates->header->used++;
}

void
news_candidates_prefetch (const NewsCandidates *candidates, guint32 key)
{
  __builtin_prefetch (bucket_of (candidates, key));
}

guint
news_candidates_find (const NewsCandidates *candidates, guint32 key,
                      guint32 items[NEWS_CANDIDATES_FOUND_MAX])
{
  const Bucket *bucket = bucket_of (candidates, key);
  guint count = 0;
  for (guint slot = 0; slot < MIN (bucket->count, SLOTS); slot++)
    if (bucket->checks[slot] == (guint16) key)
      items[count++] = bucket->items[slot];
  return count;
}

static NewsTermTally *
set_of (const NewsCandidates *candidates, guint32 term)
{
  return candidates->tallies + ((guint32) (term * 0x9e3779b1) * candidates->sets >> 32) * WAYS;
}

const NewsTermTally *
news_candidates_term (const NewsCandidates *candidates, guint32 term)
{
  const NewsTermTally *set = set_of (candidates, term);
  for (guint way = 0; way < WAYS; way++)
    if (set[way].check == (guint16) term && set[way].items != 0)
      return &set[way];
  return NULL;
}

void
news_candidates_prefetch_term (const NewsCandidates *candidates, guint32 term)
{
  __builtin_prefetch (set_of (candidates, term));
}

NewsTermTally *
news_candidates_count_term (NewsCandidates *candidates, guint32 term)
{
  NewsTermTally *set = set_of (candidates, term), *least = set;
  for (NewsTermTally *tally = set; tally < set + WAYS; tally++)
    if (tally->check == (guint16) term && tally->items != 0)
      {
        tally->items++;
        return tally;
      }
    else if (tally->items < least->items)
      least = tally;

  if (least->items > 1)
    {
      least->items--;
      return NULL;
    }
  *least = (NewsTermTally){ .items = 1, .check = term };
  return least;
}
