import org.jspecify.annotations.NullMarked;

/** Cuckoo filters. Start at {@link dev.brood.CuckooFilter}. */
@NullMarked
// The server is built after this module, and Kryo has no module descriptor.
@SuppressWarnings({"module", "requires-automatic"})
module dev.brood {
  requires com.dynatrace.hash4j;
  requires static com.esotericsoftware.kryo;
  requires static org.jspecify;

  exports dev.brood;
  exports dev.brood.guard;
  exports dev.brood.exact;
  exports dev.brood.sizing;
  exports dev.brood.io to
      dev.brood.server,
      dev.brood.group;
  exports dev.brood.friend to
      dev.brood.server;
}
