package dev.brood.internal.multiset;

import dev.brood.internal.table.Table;
import org.jspecify.annotations.Nullable;

/** What one shard holds, apart from any filter: as it is created, copied, saved and loaded. */
record ShardImage(Table table, @Nullable RepeatCounts repeats) {
  long copies() {
    return table.count() + (repeats == null ? 0 : repeats.total());
  }
}
