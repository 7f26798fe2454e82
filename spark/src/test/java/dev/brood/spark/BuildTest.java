package dev.brood.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.brood.CuckooFilter;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildTest {
  private final SparkSession spark = Sessions.shared();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2000000 | 1  | id                             | 2000000",
        "2400000 | 24 | id % 100000                    | 100000",
        "1000000 | 7  | if(id % 5 = 0, id DIV 5, 0)    | 200000",
        "400000  | 3  | if(id < 100000, id, NULL)      | 100000"
      })
  @Tag("slow")
  void eachDistinctKeyIsStoredOnceInLittleSpace(long rows, int partitions, String key, int keys) {
    CuckooFilter filter =
        DistributedBuild.run(spark.range(0, rows, 1, partitions), expr(key), 0.001, 1);

    assertThat(filter.size()).isEqualTo(keys);
    assertThat(8.0 * filter.sizeInBytes() / keys).isLessThanOrEqualTo(12.9);
    long[] absent = LongStream.range(-1_000_000, 0).toArray();
    assertThat(filter.mightContainEach(absent, new boolean[absent.length]))
        .isLessThan(
            new BinomialDistribution(absent.length, 0.001).inverseCumulativeProbability(1 - 1e-6));
    assertThat(filter.removeEach(LongStream.range(0, keys).toArray(), new boolean[keys]))
        .isEqualTo(keys);
    assertThat(filter.size()).isZero();
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void theFilterDependsOnlyOnTheSetOfKeys() {
    CuckooFilter plain = DistributedBuild.run(spark.range(0, 5000, 1, 1), col("id"), 0.01, 1);
    CuckooFilter mixed =
        DistributedBuild.run(spark.range(0, 20_000, 1, 5), expr("id * 7 % 5000"), 0.01, 1);
    assertThat(mixed.toByteArray()).isEqualTo(plain.toByteArray());
  }

  @Test
  void noKeysGiveAnEmptyFilterThatCanGrow() {
    Dataset<Long> ids = spark.range(10);
    for (CuckooFilter filter :
        List.of(
            SparkFilters.build(ids.where("false"), col("id"), 0.01),
            SparkFilters.build(ids, expr("NULL"), 0.01))) {
      assertThat(filter.size()).isZero();
      assertThat(filter.falsePositiveRate()).isEqualTo(0.01);
      filter.add(1);
      assertThat(ids.where(SparkFilters.mightContain(filter, col("id"))).collectAsList())
          .contains(1L);
    }
  }

  @Test
  void aBadRateIsRefusedBeforeAnyRowIsRead() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilters.build(spark.range(1), expr("id DIV 0"), 1))
        .withMessageContaining("rate");
  }

  @Test
  void aUnionOfBlocksMatchesAnExactSet() {
    SplittableRandom random = new SplittableRandom(1);
    for (int size = 0; size < 3000; size += 1 + size / 4) {
      long[] pool =
          LongStream.concat(LongStream.of(0, -1, Long.MIN_VALUE), random.longs(size)).toArray();
      long[] hashes = random.ints(size, 0, pool.length).mapToLong(i -> pool[i]).toArray();
      List<long[]> blocks =
          List.of(Arrays.copyOf(hashes, size / 3), Arrays.copyOfRange(hashes, size / 3, size));
      long[] union = HashBlocks.union(blocks.iterator());
      Arrays.sort(union);
      assertThat(union).isEqualTo(Arrays.stream(hashes).distinct().sorted().toArray());
    }
  }
}
