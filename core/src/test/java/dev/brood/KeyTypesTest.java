package dev.brood;

import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.CharBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every call takes every type of key, and they all mean the same key. */
class KeyTypesTest {
  private static final String TEXT = "Zoë";
  private static final byte[] BYTES = TEXT.getBytes(UTF_8);
  private static final byte[] PADDED = ("<" + TEXT + ">").getBytes(UTF_8);
  private static final Account USER = new Account(TEXT);
  private static final KeyEncoder<Account> BY_NAME = user -> user.name().getBytes(UTF_8);

  private final CuckooFilter filter = seeded(1e-9).expectedKeys(2).fixedSize().build();

  private record Account(String name) {}

  @Test
  void addCountAndRemove() {
    filter.add(TEXT);
    filter.add(BYTES);
    filter.add(PADDED, 1, 4);
    filter.add(USER, BY_NAME);

    assertThat(
            List.of(
                filter.count(TEXT),
                filter.count(BYTES),
                filter.count(PADDED, 1, 4),
                filter.count(USER, BY_NAME)))
        .containsOnly(4L);
    assertThat(lookUpEachWay()).containsOnly(true);
    assertThat(removeEachWay()).containsOnly(true);
    assertThat(lookUpEachWay()).containsOnly(false);
    assertThat(removeEachWay()).containsOnly(false);
  }

  @Test
  void tryAdd() {
    assertThat(tryAddEachWay()).containsOnly(true);
    assertThat(filter.count(TEXT)).isEqualTo(4);

    filter.clear();
    fill(filter, 0, 2);
    assertThat(tryAddEachWay()).containsOnly(false);
  }

  @Test
  void addIfAbsent() {
    for (Supplier<Boolean> call :
        List.<Supplier<Boolean>>of(
            () -> filter.addIfAbsent(TEXT),
            () -> filter.addIfAbsent(BYTES),
            () -> filter.addIfAbsent(PADDED, 1, 4),
            () -> filter.addIfAbsent(USER, BY_NAME))) {
      assertThat(List.of(call.get(), call.get())).containsExactly(true, false);
      assertThat(filter.remove(TEXT)).isTrue();
    }
  }

  @Test
  void theEmptyKeyAndZeroAreKeysLikeAnyOther() {
    assertThat(filter.mightContain("") || filter.mightContain(0)).isFalse();
    filter.add("");
    filter.add(0);

    assertThat(filter.mightContain(new byte[0]) && filter.mightContain(0)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -1, 1, Long.MIN_VALUE, Long.MAX_VALUE})
  void extremeHashesAreStored(long hash) {
    filter.addHash(hash);

    assertThat(filter.mightContainHash(hash)).isTrue();
    assertThat(filter.removeHash(hash)).isTrue();
  }

  private List<Boolean> lookUpEachWay() {
    return List.of(
        filter.mightContain(CharBuffer.wrap(TEXT)),
        filter.mightContain(BYTES),
        filter.mightContain(PADDED, 1, 4),
        filter.mightContain(USER, BY_NAME));
  }

  private List<Boolean> removeEachWay() {
    return List.of(
        filter.remove(TEXT),
        filter.remove(BYTES),
        filter.remove(PADDED, 1, 4),
        filter.remove(USER, BY_NAME));
  }

  private List<Boolean> tryAddEachWay() {
    return List.of(
        filter.tryAdd(TEXT),
        filter.tryAdd(BYTES),
        filter.tryAdd(PADDED, 1, 4),
        filter.tryAdd(USER, BY_NAME));
  }
}
