/* The file is a header, sets of term tallies, then buckets of keys. The kernel writes it back when
 * it likes, so only a restart of the machine can lose anything. The header tells the boot in which
 * it was written, and how far the file was last synced.
 *
 * A hash's top bits choose its place, and only its low bits are kept there. Together they give the
 * hash back, so the tables grow without reading the fingerprints again. */
#include "index/similar/candidates.h"
#include "base/boot.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC G_GUINT64_CONSTANT (0x3273746e6968776e) /* "nwhints2" */
#define RECENT_SLOTS 16384
#define HALVING_ITEMS 256
#define HEADER_SIZE (128 + RECENT_SLOTS * 2)
#define SLOTS NEWS_CANDIDATES_FOUND_MAX
#define ITEMS_FOR_KEY 6
#define ITEM_BITS 26  /* a slot has room for these of an item's number, */
#define CHECK_BITS 22 /* and for these of a key */
#define BUCKETS_MIN (1 << (32 - CHECK_BITS))
#define FULL_PERCENT 70
#define TERM_BITS 24
#define WAYS 4
#define SETS_MIN 8192
#define SETS_MAX 65536
#define UNSYNCED_MIN 4096
#define LOW(bits) ((1u << (bits)) - 1)

typedef struct
{
  guint64 magic;
  guint64 buckets;
  guint64 used; /* slots */
  guint64 items;
  gint64 last;
  gint64 synced;
  char boot[40];
  guint16 recent[RECENT_SLOTS]; /* uses of terms, halved now and then */
} Header;

/* Two cache lines. Slots fill from the front, and the newest is the last. */
typedef struct
{
  guint16 count;
  guint16 checks[SLOTS];
  guint32 items[SLOTS]; /* with the rest of the check on top */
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

/* Maps a new, empty file. Nothing may be mapped. */
static gboolean
create (NewsCandidates *candidates, guint64 buckets, GError **error)
{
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

gboolean
news_candidates_reset (NewsCandidates *candidates, GError **error)
{
  unmap (candidates);
  return create (candidates, BUCKETS_MIN, error);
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
    return news_candidates_reset (candidates, error);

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
  if (++candidates->header->items % HALVING_ITEMS == 0)
    for (guint i = 0; i < RECENT_SLOTS; i++)
      candidates->header->recent[i] /= 2;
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

/* Whether a slot is of @key. */
static inline gboolean
holds_key (const Bucket *bucket, guint slot, guint32 key)
{
  return bucket->checks[slot] == (guint16) key
         && bucket->items[slot] >> ITEM_BITS == (key & LOW (CHECK_BITS)) >> 16;
}

void
news_candidates_add (NewsCandidates *candidates, guint32 key, gint64 item)
{
  guint32 entry = key >> 16 << ITEM_BITS | (item & LOW (ITEM_BITS));
  Bucket *bucket = bucket_of (candidates, key);
  guint same = 0, oldest = 0, second = 0;
  bucket->count = MIN (bucket->count, SLOTS);
  for (guint slot = bucket->count; slot-- > 0;)
    if (holds_key (bucket, slot, key))
      {
        if (bucket->items[slot] == entry)
          return;
        same++;
        second = oldest;
        oldest = slot;
      }
  if (same >= ITEMS_FOR_KEY || bucket->count == SLOTS)
    vacate (candidates, bucket, same >= ITEMS_FOR_KEY ? second : least_missed (bucket));
  bucket->checks[bucket->count] = key;
  bucket->items[bucket->count++] = entry;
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
  guint count = 0, last = candidates->header->last;
  /* Of the items with a slot's low bits, the latest is meant. */
  for (guint slot = 0; slot < MIN (bucket->count, SLOTS); slot++)
    if (holds_key (bucket, slot, key))
      items[count++] = last - ((last - bucket->items[slot]) & LOW (ITEM_BITS));
  return count;
}

static NewsTermTally *
set_of (const NewsCandidates *candidates, guint32 term)
{
  return candidates->tallies + (term * candidates->sets >> TERM_BITS) * WAYS;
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
  __builtin_prefetch (&candidates->header->recent[term % RECENT_SLOTS]);
}

float
news_candidates_recent_share (const NewsCandidates *candidates, guint32 term)
{
  const Header *header = candidates->header;
  return (float) header->recent[term % RECENT_SLOTS]
         / (HALVING_ITEMS + header->items % HALVING_ITEMS);
}

NewsTermTally *
news_candidates_count_term (NewsCandidates *candidates, guint32 term)
{
  candidates->header->recent[term % RECENT_SLOTS]++;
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

void
news_candidates_forget_terms (NewsCandidates *candidates)
{
  memset (candidates->tallies, 0, candidates->sets * WAYS * sizeof *candidates->tallies);
  memset (candidates->header->recent, 0, sizeof candidates->header->recent);
  candidates->header->items = 0;
}

/* The hash of @bits bits that has this @check and belongs at @place of @places. */
static guint32
whole_hash (guint bits, guint32 check, guint check_bits, guint64 place, guint64 places)
{
  guint32 least = ((place << bits) + places - 1) / places;
  return (least + ((check - least) & LOW (check_bits))) & (G_MAXUINT32 >> (32 - bits));
}

static void
take_over (NewsCandidates *candidates, const NewsCandidates *old)
{
  for (guint64 i = 0; i < old->sets * WAYS; i++)
    {
      const NewsTermTally *tally = &old->tallies[i];
      guint32 term = whole_hash (TERM_BITS, tally->check, 16, i / WAYS, old->sets);
      NewsTermTally *moved =
          tally->items > 0 ? news_candidates_count_term (candidates, term) : NULL;
      if (moved != NULL)
        *moved = *tally;
    }
  for (guint64 i = 0; i < old->header->buckets; i++)
    for (guint slot = 0; slot < MIN (old->buckets[i].count, SLOTS); slot++)
      {
        guint32 entry = old->buckets[i].items[slot];
        guint32 check = entry >> ITEM_BITS << 16 | old->buckets[i].checks[slot];
        news_candidates_add (candidates,
                             whole_hash (32, check, CHECK_BITS, i, old->header->buckets), entry);
      }
  memcpy (candidates->header->recent, old->header->recent, sizeof old->header->recent);
  candidates->header->items = old->header->items;
  candidates->header->last = old->header->last;
}

gboolean
news_candidates_make_room (NewsCandidates *candidates, GError **error)
{
  guint64 buckets = candidates->header->buckets;
  if (candidates->header->used * 100 <= buckets * SLOTS * FULL_PERCENT)
    return TRUE;
  NewsCandidates old = *candidates;
  candidates->header = NULL;
  gboolean made = create (candidates, buckets * 3 / 2, error);
  if (made)
    take_over (candidates, &old);
  unmap (&old);
  return made;
}
