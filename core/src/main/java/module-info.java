import org.jspecify.annotations.NullMarked;

/** Cuckoo filters. Start at {@link dev.brood.CuckooFilter}. */
@NullMarked
module dev.brood {
  requires com.dynatrace.hash4j;
  requires static org.jspecify;

  exports dev.brood;
  exports dev.brood.guard;
  exports dev.brood.exact;
  exports dev.brood.io;
  exports dev.brood.sizing;
}
