package dev.brood.spark.catalyst;

import static dev.brood.friend.CoreAccess.CORE;
import static java.util.stream.Collectors.joining;

import dev.brood.CuckooFilter;
import dev.brood.KeyHasher;
import dev.brood.KeyKind;
import dev.brood.KeyRules;
import dev.brood.ReadableFilter;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.BinaryType;

/**
 * What a filter's keys are, and so which columns can be looked up in it.
 *
 * <p>The kind alone does not tell dates from timestamps, or decimals from strings, though Spark's
 * {@code =} compares them. So a filter that is built here also notes its parts' types, as in {@code
 * date,text}, followed by {@code ;spaces} if a text among its keys ends in a space.
 *
 * @param parts empty for a filter that was made elsewhere, unless that holds whole numbers
 */
public record FilterKeys(
    long seed,
    boolean ignoreCase,
    boolean trim,
    KeyKind kind,
    List<StoredPart> parts,
    boolean spaces)
    implements Serializable {
  private static final String NOTE = "keyTypes";
  private static final String SPACES = ";spaces";

  public static FilterKeys of(ReadableFilter filter) {
    KeyRules rules = filter.hasher().rules();
    String note = CORE.notes(filter).getOrDefault(NOTE, "");
    return new FilterKeys(
        filter.hasher().seed(),
        rules.ignoreCase(),
        rules.trim(),
        filter.keyKind(),
        parse(note.replace(SPACES, ""), filter.keyKind()),
        note.endsWith(SPACES));
  }

  /** For a new filter. A column that gives no keys is refused when it is hashed. */
  public static FilterKeys of(Dataset<?> rows, Column key, long seed) {
    KeyColumn column = KeyColumn.of(rows, key);
    List<StoredPart> parts = column.stored();
    KeyKind kind = parts.isEmpty() ? KeyKind.UNKNOWN : column.kind();
    return new FilterKeys(
        seed, false, false, kind, kind.equals(KeyKind.NUMBER) ? impliedBy(kind) : parts, false);
  }

  /** For the same filter as it gains a column's keys, which may be wider, or padded. */
  public FilterKeys gaining(Dataset<?> rows, Column key) {
    List<StoredPart> gained = KeyColumn.of(rows, key).stored();
    if (gained.size() != parts.size()) {
      return this;
    }
    List<StoredPart> both =
        IntStream.range(0, parts.size())
            .mapToObj(
                i ->
                    !spaces && is(i, PartType.TEXT) && gained.get(i).type() == PartType.CHAR
                        ? gained.get(i)
                        : parts.get(i).widenedTo(gained.get(i)))
            .toList();
    return new FilterKeys(seed, ignoreCase, trim, kind, both, spaces);
  }

  /** Notes the types in a filter of these keys, to which texts with trailing spaces may be new. */
  public void noteIn(CuckooFilter filter, boolean gainedSpaces) {
    if (!parts.equals(impliedBy(kind))) {
      String types = parts.stream().map(StoredPart::toString).collect(joining(","));
      CORE.setNote(filter, NOTE, types + (spaces || gainedSpaces ? SPACES : ""));
    }
  }

  KeyHasher hasher() {
    return KeyHasher.of(seed, new KeyRules(ignoreCase, trim));
  }

  /** How to read a column's parts. Padding counts only if it does on both sides. */
  List<PartType> reading(List<PartType> given) {
    return IntStream.range(0, given.size())
        .mapToObj(i -> is(i, PartType.CHAR) ? PartType.CHAR : given.get(i))
        .toList();
  }

  /** Why looking the column up could miss a key that Spark finds equal, if so. */
  Optional<String> mismatch(KeyColumn column, List<PartType> given) {
    if (!accepts(column, given)) {
      String built =
          parts.equals(impliedBy(kind))
              ? ""
              : parts.stream()
                  .map(part -> part.type().toString())
                  .collect(joining(", ", " (built from ", ")"));
      return Optional.of(
          "the filter was made for %s%s, not %s (%s)"
              .formatted(kind, built, column.kind(), column));
    }
    return IntStream.range(0, given.size())
        .mapToObj(
            i ->
                parts.isEmpty()
                    ? doubtOfSpelling(column, given.get(i))
                    : doubtOfPart(i, column, given.get(i)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private boolean accepts(KeyColumn column, List<PartType> given) {
    PartType first = given.get(0);
    if (kind.equals(KeyKind.UNKNOWN) && parts.isEmpty()) {
      return true;
    } else if (given.size() != kind.parts()) {
      return false;
    } else if (kind.equals(KeyKind.NUMBER)) {
      return first == PartType.NUMBER
          || (first.isText() && !(column.parts().get(0).declared() instanceof BinaryType));
    } else if (kind.equals(KeyKind.UUID)) {
      return first.isText();
    }
    return IntStream.range(0, parts.size())
        .allMatch(
            i -> is(i, given.get(i)) || (given.get(i).isText() && parts.get(i).type().isText()));
  }

  /**
   * Nothing tells how another program spelled its texts, so the caller must. A struct asks for the
   * texts of {@code KeyEncoder.fields}.
   */
  private Optional<String> doubtOfSpelling(KeyColumn column, PartType given) {
    if (given == PartType.CHAR && !trim && !kind.equals(KeyKind.UUID)) {
      return Optional.of(
          "the filter does not record whether its texts end in spaces, so %s could miss them;"
                  .formatted(column)
              + " pass a plain string: rtrim(key) if they do not, or rpad(key, n) if they are"
              + " padded to n");
    } else if (column.isStruct()) {
      return Optional.empty();
    } else if (given == PartType.NUMBER && kind.equals(KeyKind.TEXT)) {
      return Optional.of(
          "the filter was made for texts, not numbers (%s); struct(key) looks a number up as its"
                  .formatted(column)
              + " plain text, and so misses 007 or 7.50");
    } else if (given == PartType.TIMESTAMP || given == PartType.TIMESTAMP_NTZ) {
      return Optional.of(
          "the filter does not record how its texts spell a %s; struct(key) looks one up as Java"
                  .formatted(column)
              + " writes it, and so misses 2025-03-01 10:00:00");
    }
    return Optional.empty();
  }

  private Optional<String> doubtOfPart(int index, KeyColumn column, PartType given) {
    StoredPart part = parts.get(index);
    if (spaces && part.type() == PartType.TEXT && given == PartType.CHAR) {
      return Optional.of(
          "the filter has texts that end in spaces, which a padded %s would miss;".formatted(column)
              + " build it from rtrim of its strings");
    } else if (part.isRoundedBeside(column.stored().get(index))) {
      return Optional.of(
          "Spark rounds to compare %s with the filter's numbers, as the two types need more than"
                  .formatted(column)
              + " 38 digits together; give both columns one decimal type");
    }
    return Optional.empty();
  }

  private boolean is(int index, PartType type) {
    return index < parts.size() && parts.get(index).type() == type;
  }

  /** The parts of a filter that has no note. */
  private static List<StoredPart> impliedBy(KeyKind kind) {
    return kind.equals(KeyKind.NUMBER) ? List.of(StoredPart.BIGINT) : List.of();
  }

  private static List<StoredPart> parse(String note, KeyKind kind) {
    if (note.isEmpty()) {
      return impliedBy(kind);
    }
    List<StoredPart> parts = Stream.of(note.split(",", -1)).map(StoredPart::parse).toList();
    if (parts.size() != kind.parts()) {
      throw new IllegalArgumentException("the filter holds %s, not %s".formatted(kind, note));
    }
    return parts;
  }
}
