package dev.brood.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
  @ParameterizedTest
  @ValueSource(strings = {"0.1%", "0.001", "1e-3", "1E-3", ".1 %"})
  void readsRates(String text) {
    assertThat(new Units.Rate().convert(text)).isEqualTo(0.001);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1", "100%", "NaN", "-0.1", "0,1%", "0,001", "1e-999", "5M", ""})
  void refusesWhatIsNoRate(String text) {
    assertThatThrownBy(() -> new Units.Rate().convert(text)).hasMessageContaining("not a rate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1500000", "1,500,000", "1_500_000", "1500k", "1.5M", "1.5e6"})
  void readsCounts(String text) {
    assertThat(new Units.Count().convert(text)).isEqualTo(1_500_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1.5", "1,5M", "1,500M", "1e19", "10min", "-3"})
  void refusesWhatIsNoCount(String text) {
    assertThatThrownBy(() -> new Units.Count().convert(text)).hasMessageContaining("whole number");
  }

  @ParameterizedTest
  @CsvSource({"4096,4096", "12B,12", "64MB,64000000", "1.5g,1500000000", "192MiB,201326592"})
  void readsSizes(String text, long bytes) {
    assertThat(new Units.Bytes().convert(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"500ms,PT0.5S", "30s,PT30S", "10min,PT10M", "1.5h,PT90M", "1w,P7D"})
  void readsDurations(String text, Duration duration) {
    assertThat(new Units.Time().convert(text)).isEqualTo(duration);
  }

  @Test
  void formatsForPeople() {
    assertThat(Units.formatRate(0.001)).isEqualTo("0.1%");
    assertThat(Units.formatRate(0)).isEqualTo("0%");
    assertThat(Units.formatRate(9.766e-7)).isEqualTo("9.77e-7");
    assertThat(Units.formatCount(663_473, "key")).isEqualTo("663,473 keys");
    assertThat(Units.formatBytes(0)).isEqualTo("0 B");
    assertThat(Units.formatBytes(999_999)).isEqualTo("1 MB");
    assertThat(Units.formatBytes(79_654_321)).isEqualTo("79.7 MB");
  }
}
