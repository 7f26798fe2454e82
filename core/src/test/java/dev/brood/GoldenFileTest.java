package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.brood.testing.ChildJvm;
import dev.brood.testing.Rates;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GoldenFileTest {
  @ParameterizedTest
  @EnumSource
  void loadsAnswersAndGoesOnWorking(GoldenFile golden) throws Exception {
    CuckooFilter filter = CuckooFilter.load(golden.path());
    assertAnswers(filter);
    assertAnswers(CuckooFilter.map(golden.path()));
    assertThat(filter.count(7)).isGreaterThan(GoldenFile.REPEATS);

    drain(filter, 800, 900);
    fill(filter, 900, 1_000);

    assertThat(filter.size()).isEqualTo(GoldenFile.SIZE);
    assertFinds(filter, 0, 800);
    assertFinds(filter, 900, 1_000);
  }

  @Test
  void theFilesHaveTheFeaturesThatTheyAreNamedFor() throws Exception {
    assertThat(CuckooFilter.load(GoldenFile.FIXED.path()).maximumKeys()).isEqualTo(1_000);
    assertThat(CuckooFilter.load(GoldenFile.THREE_TIERS.path()).stats().tiers()).isEqualTo(3);
    assertThat(CuckooFilter.load(GoldenFile.KEY_RULES.path()).mightContain(" οδος\t")).isTrue();
    byte[] twoWidths = Files.readAllBytes(GoldenFile.TWO_WIDTHS_TRIMMED.path());
    assertThat(SpecReader.sections(twoWidths).pop().getInt(48)).as("narrow shards").isPositive();
  }

  @ParameterizedTest
  @EnumSource
  void theSpecificationDescribesOldFilesAndNew(GoldenFile golden) throws Exception {
    for (byte[] file : List.of(Files.readAllBytes(golden.path()), bytesOf(golden.build()))) {
      CuckooFilter filter = read(file);
      SpecReader reader = new SpecReader(file);

      assertThat(reader.copies).isEqualTo(GoldenFile.SIZE);
      assertThat(LongStream.range(0, 10_000).filter(key -> reader.count(key) != filter.count(key)))
          .isEmpty();
      for (String text : GoldenFile.TEXTS) {
        String shouted = "\u2003" + text.toUpperCase(Locale.ROOT) + "\n";
        assertThat(reader.count(text)).isPositive();
        assertThat(reader.count(shouted)).isEqualTo(filter.count(shouted));
      }
    }
  }

  @Test
  void anotherProcessWithAnotherLocaleAndCharsetAgrees(@TempDir Path folder) throws Exception {
    ChildJvm.run(
        List.of("-Duser.language=tr", "-Duser.country=TR", "-Dfile.encoding=ISO-8859-9"),
        GoldenFile.class,
        folder.toString());

    assertThat(folder.resolve("key-rules.brood"))
        .hasBinaryContent(bytesOf(GoldenFile.KEY_RULES.build()));
    assertAnswers(CuckooFilter.load(folder.resolve("fixed.brood")));
  }

  private static void assertAnswers(ReadableFilter filter) {
    assertThat(filter.hasher().seed()).isEqualTo(12345);
    assertThat(filter.size()).isEqualTo(GoldenFile.SIZE);
    assertFinds(filter, 0, GoldenFile.NUMBERS);
    assertThat(GoldenFile.TEXTS).allMatch(filter::mightContain);
    assertThat(GoldenFile.highBytes()).allMatch(filter::mightContain);
    Rates.assertHolds(filter::mightContain, 50_000, filter.falsePositiveRate());
  }
}
