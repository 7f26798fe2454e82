package dev.brood.bench.measure;

import dev.brood.CuckooFilter;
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

  Subject(Contender contender) {
    this.contender = contender;
  }

  Contender.Removing removing() {
    return (Contender.Removing) contender;
  }

  BroodContender brood() {
    return (BroodContender) contender;
  }

  CuckooFilter broodFilter() {
    return brood().filter();
  }
}
