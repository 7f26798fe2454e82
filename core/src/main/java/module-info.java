import org.jspecify.annotations.NullMarked;

/** Cuckoo filters. Start at {@link dev.brood.CuckooFilter}. */
@NullMarked
@SuppressWarnings("module") // The server is built after this module.
module dev.brood {
  requires com.dynatrace.hash4j;
  requires static org.jspecify;

  exports dev.brood;
  exports dev.brood.guard;
  exports dev.brood.exact;
  exports dev.brood.sizing;
  exports dev.brood.io to
      dev.brood.server;
}
