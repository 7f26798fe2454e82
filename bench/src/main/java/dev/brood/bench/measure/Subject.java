package dev.brood.bench.measure;

import dev.brood.CuckooFilter;
import dev.brood.ReadableFilter;
import dev.brood.bench.contender.BroodContender;
import dev.brood.bench.contender.Contender;
import java.util.concurrent.atomic.AtomicLong;

/** A filter, and the numbers of the keys that it holds. */
final class Subject {
  final Contender contender;

  /** It holds the long keys numbered from {@code oldest} up to {@code next}. */
  final AtomicLong oldest = new AtomicLong();

  final AtomicLong next = new AtomicLong();

  /** It holds the text keys numbered from 0 up to this. */
  final AtomicLong nextText = new AtomicLong();

  /** Counts the keys that were removed and put back, so that each thread takes other ones. */
  final AtomicLong borrowed = new AtomicLong();

  Subject(Contender contender) {
    this.contender = contender;
  }

  /**
   * A subject with the same keys, for removes. Putting keys back would loosen Brood's own tables.
   */
  Subject forRemoves() {
    if (!(contender instanceof BroodContender brood)) {
      return this;
    }
    Subject copy = new Subject(brood.copy());
    copy.oldest.set(oldest.get());
    copy.next.set(next.get());
    return copy;
  }

  Contender.Removing removing() {
    return (Contender.Removing) contender;
  }

  Contender.Deduplicating deduplicating() {
    return (Contender.Deduplicating) contender;
  }

  ReadableFilter readable() {
    return ((Contender.Batching) contender).filter();
  }

  CuckooFilter cuckoo() {
    return ((BroodContender) contender).filter();
  }
}
