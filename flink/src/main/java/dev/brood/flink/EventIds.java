package dev.brood.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Turns an event into its id's text, and into one of 65,536 buckets, the stream's key. Both are
 * part of the state format, so neither depends on a serializer or an identity hash.
 *
 * <p>Flink spreads the buckets over its key groups. They exist so that {@link StoredIds} can delete
 * expired ids a small map at a time, with no timer for each.
 *
 * <p>The bucket is computed on both sides of the shuffle, which gives a {@link Row} the names or
 * the positions that it lacked. So a row's bucket depends on neither, only on its values.
 */
record EventIds<T>(KeySelector<T, ?> selector) implements KeySelector<T, Integer> {
  @Override
  public Integer getKey(T event) throws Exception {
    return (textOf(selector.getKey(event), true).hashCode() * 0x9E3779B9) >>> 16;
  }

  String idOf(T event) throws Exception {
    return textOf(selector.getKey(event), false);
  }

  private static String textOf(@Nullable Object id, boolean forBucket) {
    if (id instanceof String text) {
      return text;
    }
    if (id instanceof Long
        || id instanceof Integer
        || id instanceof UUID
        || id instanceof CharSequence) {
      return id.toString();
    }
    if (id instanceof byte[] bytes) {
      return new String(bytes, ISO_8859_1);
    }
    if (id instanceof Tuple tuple) {
      List<String> fields = new ArrayList<>(tuple.getArity());
      for (int i = 0; i < tuple.getArity(); i++) {
        fields.add(textOf(tuple.getField(i), forBucket));
      }
      return joined(fields);
    }
    if (id instanceof Row row) {
      return textOfRow(row, forBucket);
    }
    throw new IllegalArgumentException(
        "an id must be a CharSequence, Long, Integer, UUID, byte[], or a Tuple or Row of these,"
            + " not "
            + (id == null ? "null" : id.getClass().getName()));
  }

  private static String textOfRow(Row row, boolean forBucket) {
    List<String> fields = new ArrayList<>(row.getArity());
    Set<String> names = row.getFieldNames(false);
    if (names == null) {
      for (int i = 0; i < row.getArity(); i++) {
        fields.add(textOf(row.getField(i), forBucket));
      }
    } else {
      for (String name : new TreeSet<>(names)) {
        if (!forBucket) {
          fields.add(name);
        }
        fields.add(textOf(row.getField(name), forBucket));
      }
    }
    if (forBucket) {
      fields.sort(null);
    }
    return joined(fields);
  }

  private static String joined(List<String> fields) {
    StringBuilder text = new StringBuilder();
    for (String field : fields) {
      text.append(field.length()).append(':').append(field);
    }
    return text.toString();
  }
}
