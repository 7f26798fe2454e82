package dev.brood.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.brood.CuckooFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class UpdateTest {
  private static final Column KEY = col("value");

  private final SparkSession spark = Sessions.shared();

  /** At a rate of 20%, many keys share a stored value, and each must still have its own copy. */
  @Test
  void daysOfChangesLeaveExactlyTheTablesKeys() {
    Random random = new Random(1);
    List<Long> table = new ArrayList<>(random.longs(3000, 0, 4000).boxed().toList());
    CuckooFilter filter = DistributedBuild.run(rows(table), KEY, 0.2, 1);
    for (int day = 0; day < 3; day++) {
      List<Long> added = random.longs(1500, 0, 4000).boxed().toList();
      table.addAll(added);
      Collections.shuffle(table, random);
      List<Long> deleted = List.copyOf(table.subList(0, 1000));
      table.subList(0, 1000).clear();

      filter = SparkFilters.update(filter, rows(table), rows(added), rows(deleted), KEY);

      assertHoldsExactly(filter, new HashSet<>(table));
    }
  }

  @Test
  void uniqueKeysNeedNoTableAndTheOldFilterStays() {
    CuckooFilter old = SparkFilters.build(rows(1L, 2L, 3L), KEY, 1e-12);
    // Row 2 is rewritten, and row 5 comes and goes.
    CuckooFilter updated =
        SparkFilters.updateUnique(old, rows(2L, 4L, 5L, null), rows(1L, 2L, 5L), KEY);
    assertHoldsExactly(updated, Set.of(2L, 3L, 4L));
    assertHoldsExactly(old, Set.of(1L, 2L, 3L));
  }

  @Test
  void contradictionsAreRefused() {
    CuckooFilter filter = SparkFilters.build(rows(1L, 2L), KEY, 1e-12);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.updateUnique(filter, rows(), rows(1L, 3L), KEY))
        .withMessageContaining("applied already");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.updateUnique(filter, rows(3L, 3L), rows(), KEY))
        .withMessageContaining("keys that no rows share");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.updateUnique(filter, rows(), rows(1L, 1L), KEY))
        .withMessageContaining("keys that no rows share");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.update(filter, rows(1L, 2L), rows(3L), rows(), KEY))
        .withMessageContaining("after the changes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.update(filter, rows(1L, 2L, 3L, 3L), rows(3L), rows(), KEY))
        .withMessageContaining("earlier ones were missed");
  }

  @Test
  void aSkippedOrRepeatedDayIsRefused() throws IOException {
    CuckooFilter monday = SparkFilters.build(rows(1L), KEY, 1e-12, "mon");
    CuckooFilter tuesday =
        CuckooFilter.fromByteArray(
            SparkFilters.update(monday, rows(1L, 2L), rows(2L), rows(), KEY, "mon", "tue")
                .toByteArray());
    assertThat(SparkFilters.version(monday)).hasValue("mon");
    assertThat(SparkFilters.version(tuesday)).hasValue("tue");
    assertHoldsExactly(tuesday, Set.of(1L, 2L));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.update(monday, rows(), rows(), rows(), KEY, "tue", "wed"))
        .withMessageContainingAll("at version mon", "from tue to wed");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.updateUnique(tuesday, rows(2L), rows(), KEY, "mon", "tue"))
        .withMessageContaining("applied already");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.updateUnique(tuesday, rows(3L), rows(), KEY))
        .withMessageContaining("must name the versions");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.updateUnique(tuesday, rows(3L), rows(), KEY, "tue", "tue"))
        .withMessageContaining("two different versions");
  }

  @Test
  void aFilterWithoutAVersionGainsOne() {
    CuckooFilter old = SparkFilters.build(rows(1L), KEY, 1e-12);
    assertThat(
            SparkFilters.version(SparkFilters.updateUnique(old, rows(2L), rows(), KEY, "7", "8")))
        .hasValue("8");
  }

  private static void assertHoldsExactly(CuckooFilter filter, Set<Long> keys) {
    CuckooFilter emptied = filter.copy();
    assertThat(keys).allMatch(key -> emptied.remove(key));
    assertThat(emptied.size()).isZero();
  }

  private Dataset<Long> rows(Long... keys) {
    return rows(Arrays.asList(keys));
  }

  private Dataset<Long> rows(List<Long> keys) {
    return spark.createDataset(keys, Encoders.LONG());
  }
}
