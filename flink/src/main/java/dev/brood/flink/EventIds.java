package dev.brood.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.UUID;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Turns an event into its id's text, and that into one of 65,536 buckets, the stream's key. Both
 * steps are part of the state format, so neither depends on a serializer or an identity hash.
 *
 * <p>Flink spreads the buckets over its key groups. They exist so that exact mode can delete
 * expired ids a small map at a time, with no timer for each.
 */
record EventIds<T>(KeySelector<T, ?> selector) implements KeySelector<T, Integer> {
  @Override
  public Integer getKey(T event) throws Exception {
    return (idOf(event).hashCode() * 0x9E3779B9) >>> 16;
  }

  String idOf(T event) throws Exception {
    return textOf(selector.getKey(event));
  }

  private static String textOf(@Nullable Object id) {
    if (id instanceof String || id instanceof Long || id instanceof Integer || id instanceof UUID) {
      return id.toString();
    }
    if (id instanceof byte[] bytes) {
      return new String(bytes, ISO_8859_1);
    }
    if (id instanceof Tuple tuple) {
      StringBuilder joined = new StringBuilder();
      for (int i = 0; i < tuple.getArity(); i++) {
        String field = textOf(tuple.getField(i));
        joined.append(field.length()).append(':').append(field);
      }
      return joined.toString();
    }
    throw new IllegalArgumentException(
        "an id must be a String, Long, Integer, UUID, byte[] or a Tuple of these, not "
            + (id == null ? "null" : id.getClass().getName()));
  }
}
